"""Score the section graph against model-labelled roles and links.

    python benchmarks/roles.py LIBRARY

LIBRARY is the 2,035-skill corpus as directories. The labels in roles/ point into it by skill, digest and lines.
"""

import argparse
import csv
import hashlib
import statistics
import time
from collections import Counter
from functools import cache
from pathlib import Path

from skillctl.skills.markdown import parse
from skillctl.skills.sections.graph import SectionGraph, build_graph, closure
from skillctl.skills.sections.section import ROLES, Section

LABELS = Path(__file__).parent / "roles"


def read_labels(name: str) -> list[dict[str, str]]:
    with (LABELS / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@cache
def load(library: Path, skill: str, digest: str) -> SectionGraph:
    data = (library / skill / "SKILL.md").read_bytes()
    if not hashlib.sha256(data).hexdigest().startswith(digest):
        raise SystemExit(f"{skill} is not the version that was labelled")
    return build_graph(data.decode())


def section_at(graph: SectionGraph, lines: str) -> Section:
    """The section that overlaps these lines most, so that labels outlive a change in where sections are cut."""
    first, last = map(int, lines.split("-"))
    return max(graph.sections, key=lambda section: min(section.lines[1], last) - max(section.lines[0], first))


def score_roles(library: Path, name: str) -> None:
    rows = read_labels(name)
    inferred = [section_at(load(library, row["skill"], row["digest"]), row["lines"]).role for row in rows]
    labelled = Counter(row["role"] for row in rows)
    right = Counter(role for role, row in zip(inferred, rows, strict=True) if role == row["role"])
    scores = {role: 200 * right[role] / (labelled[role] + inferred.count(role)) for role in ROLES}
    macro = statistics.mean(scores.values())
    print(f"{name}: {len(rows)} sections, macro-F1 {macro:.1f}, accuracy {right.total() / len(rows):.1%}")
    for role in ROLES:
        print(f"  {role:<13}{labelled[role]:>4} labelled  F1 {scores[role]:.0f}")


def score_links(library: Path, name: str) -> None:
    rows = read_labels(name)
    graphs = {row["skill"]: load(library, row["skill"], row["digest"]) for row in rows}
    labelled: Counter[str] = Counter()
    found: Counter[str] = Counter()
    for row in rows:
        if row["kind"] != "none":
            graph = graphs[row["skill"]]
            operation, other = (section_at(graph, row[column]).index for column in ("operation", "lines"))
            labelled[row["kind"]] += 1
            found[row["kind"]] += other == operation or other in graph.needs[operation]
    extracted = sum(len(needed) for graph in graphs.values() for needed in graph.needs)
    print(f"{name}: {len(graphs)} skills, {found.total() / labelled.total():.1%} of {labelled.total()} links found")
    for kind in labelled:
        print(f"  {kind:<13}{found[kind]} of {labelled[kind]}")
    print(f"  {extracted} dependency and verifier edges extracted in all")


def measure_cost(library: Path) -> None:
    texts = [path.read_bytes().decode() for path in sorted(library.rglob("SKILL.md"))]
    seconds = []
    for work in (parse, build_graph, lambda text: build_graph(text).edges):
        start = time.process_time()
        for text in texts:
            work(text)
        seconds.append(time.process_time() - start)
    each = ", ".join(f"{1000 * total / len(texts):.2f}" for total in seconds)
    print(f"{len(texts)} skills, CPU ms each for the parse, with sections, with edges: {each}")
    sizes = [
        sum(len(other.text) for other in closure(graph, section)) - len(section.text)
        for graph in map(build_graph, texts)
        for section in graph.sections
        if section.role == "operation"
    ]
    deciles = statistics.quantiles(sizes, n=10)
    print(f"a closure adds {deciles[4]:.0f} characters at the median, {deciles[8]:.0f} at the 90th percentile")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("library", type=Path)
    library = parser.parse_args().library
    score_roles(library, "tuning.tsv")
    score_roles(library, "test.tsv")
    for path in sorted(LABELS.glob("links-*.tsv"), reverse=True):
        score_links(library, path.name)
    measure_cost(library)


if __name__ == "__main__":
    main()
