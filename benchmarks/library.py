"""Ranking, contexts and compression on a library with labelled tasks, beside BM25 baselines and ablations.

    python benchmarks/library.py SKILLS TASKS... [--subset DIR]

A tasks file is JSON lines, gzipped or not: {"query": TEXT, "relevant": [SKILL DIRECTORY, ...]}. Needs bm25s.
"""

import argparse
import gzip
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import bm25s
import networkx as nx

from skillctl._core.escape import table
from skillctl.library import sources
from skillctl.library.compress.expand import expand_all
from skillctl.library.database import Database
from skillctl.library.library import Library
from skillctl.library.search.context import Context
from skillctl.library.search.select import Method
from skillctl.library.store import Store
from skillctl.skills import frontmatter
from skillctl.skills.sections.graph import SectionGraph, build_graph
from skillctl.skills.tokens import count_tokens

METHODS = {
    "skillctl": Method(),
    "without sections": Method(sections=False),
    "without macros": Method(macros=False),
    "without closure": Method(closure=False),
    "without adaptive levels": Method(adaptive_levels=False),
}
KINDS = ("dependency", "verifier")


@dataclass(frozen=True)
class Task:
    query: str
    relevant: frozenset[str]


def read_tasks(path: Path) -> list[Task]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [Task(row["query"], frozenset(row["relevant"])) for row in map(json.loads, data.splitlines())]


def macro_tasks(database: Database) -> list[Task]:
    """Labelled tasks seldom touch a macro. These do: each is the description of a skill that uses one."""
    users = dict.fromkeys(database.users(macro)[0] for macro in database.macro_ids())
    return [
        Task(database.skill(directory).description or directory, frozenset([directory]))
        for directory in list(users)[:30]
    ]


@cache
def graph_of(path: Path) -> SectionGraph:
    return build_graph(sources.decode(path.read_bytes())[0])


def graphs_in(root: Path) -> dict[str, SectionGraph]:
    return {directory: graph_of(root / directory / "SKILL.md") for directory in sorted(sources.scan(root).stamps)}


def text_of(graph: SectionGraph) -> str:
    return graph.documents["SKILL.md"].text


def baselines(graphs: dict[str, SectionGraph], tasks: Sequence[Task]) -> dict[str, list[list[str]]]:
    fields = {directory: frontmatter.read(text_of(graph)) for directory, graph in graphs.items()}
    corpora = {
        "BM25, name and description": [(f, f"{v.get('name')} {v.get('description')}") for f, v in fields.items()],
        "BM25, whole text": [(directory, text_of(graph)) for directory, graph in graphs.items()],
        "BM25, best section": [(directory, s.text) for directory, graph in graphs.items() for s in graph.sections],
    }
    queries = bm25s.tokenize([task.query for task in tasks], show_progress=False)
    rankings = {}
    for label, documents in corpora.items():
        engine = bm25s.BM25()
        engine.index(bm25s.tokenize([text for _, text in documents], show_progress=False), show_progress=False)
        found, _ = engine.retrieve(queries, k=min(500, len(documents)), show_progress=False)
        rankings[label] = [list(dict.fromkeys(documents[number][0] for number in row))[:10] for row in found]
    return rankings


def percent(values: Iterable[float]) -> str:
    return f"{100 * fmean(values):.0f}"


def retrieval(tasks: Sequence[Task], rankings: Sequence[Sequence[str]]) -> list[str]:
    ranks = [
        next((rank for rank, skill in enumerate(ranking, 1) if skill in task.relevant), float("inf"))
        for task, ranking in zip(tasks, rankings, strict=True)
    ]
    return [percent(r == 1 for r in ranks), percent(r <= 5 for r in ranks), percent(1 / r for r in ranks)]


def needs(graph: SectionGraph) -> nx.MultiDiGraph:
    """From the raw edges, so that this checks the closure that `context` uses instead of repeating it."""
    needed = nx.MultiDiGraph()
    needed.add_nodes_from(range(len(graph.sections)))
    needed.add_edges_from((target, source, kind) for kind, source, target in graph.edges if kind == "dependency")
    needed.add_edges_from((source, target, kind) for kind, source, target in graph.edges if kind == "verifier")
    return needed


def measure(graphs: dict[str, SectionGraph], task: Task, context: Context) -> Counter[str]:
    counts = Counter(tokens=context.tokens, relevant=len(task.relevant))
    for skill in {section.skill for section in context.sections}:
        lines = {section.lines for section in context.sections if section.skill == skill}
        given = [s for s in graphs[skill].sections if s.lines in lines and s.text.strip() in context.text]
        indexes, needed = {section.index for section in given}, needs(graphs[skill])
        size = sum(count_tokens(section.text) for section in given)
        counts["cited"] += size
        if skill in task.relevant:
            counts["useful"] += size
            operations = (section.index for section in given if section.role == "operation")
            counts["represented"] += any(nx.descendants(needed, index) <= indexes for index in operations)
        for _, other, kind in needed.out_edges(indexes, keys=True):
            counts[kind] += 1
            counts[f"{kind} kept"] += other in indexes
    return counts


def quality(graphs: dict[str, SectionGraph], tasks: Sequence[Task], contexts: Sequence[Context]) -> list[str]:
    each = [measure(graphs, task, context) for task, context in zip(tasks, contexts, strict=True)]
    total = sum(each, Counter())

    def share(part: str, whole: str) -> str:
        return f"{100 * total[part] / total[whole]:.0f} ({percent(c[part] / (c[whole] or 1) for c in each)})"

    edges = [f"{total[f'{kind} kept']} of {total[kind]}" for kind in KINDS]
    return [f"{total['tokens'] / len(tasks):,.0f}", share("useful", "cited"), share("represented", "relevant"), *edges]


def print_tasks(library: Library, graphs: dict[str, SectionGraph], label: str, tasks: Sequence[Task]) -> None:
    rows = []
    for name, rankings in baselines(graphs, tasks).items():
        whole = fmean(sum(count_tokens(text_of(graphs[skill])) for skill in ranking[:5]) for ranking in rankings)
        rows.append([f"{name}; five whole skills", *retrieval(tasks, rankings), f"{whole:,.0f}", "", "", "", ""])
    for name, method in METHODS.items():
        contexts = [library.context(task.query, method=method) for task in tasks]
        rows.append([name, *retrieval(tasks, [c.ranking for c in contexts]), *quality(graphs, tasks, contexts)])
    shares = ["Tokens from relevant skills", "Relevant skills represented"]
    header = ["Method", "Ret@1", "Ret@5", "MRR", "Tokens", *shares, "Dependencies kept", "Verifiers kept"]
    print(f"\n{label}: {len(tasks)} tasks. Shares are pooled, with the mean over tasks in brackets.\n")
    print(table(header, rows))


def compression(root: Path, scratch: Path) -> tuple[Library, list[str]]:
    library = Library(Store(scratch / "store"), root)
    library.refresh()
    totals = library.read(Database.totals)
    expand_all(library.store, scratch / "out")
    graphs, expanded = graphs_in(root), graphs_in(scratch / "out")
    same = sum((root / f / "SKILL.md").read_bytes() == (scratch / "out" / f / "SKILL.md").read_bytes() for f in graphs)
    blocks = [text_of(g)[b.start : b.end] for g in graphs.values() for b in g.documents["SKILL.md"].blocks]
    exact = sum(map(count_tokens, blocks)) / sum(map(count_tokens, set(blocks)))
    edges = Counter(edge.kind for graph in graphs.values() for edge in graph.edges)
    kept = Counter(
        edge.kind for directory, g in graphs.items() for edge in set(g.edges) & set(expanded[directory].edges)
    )
    sizes = [f"{number:,}" for number in (totals.skills, totals.macros, totals.tokens_before, totals.tokens_after)]
    edge_cells = [f"{kept[kind]:,} of {edges[kind]:,}" for kind in KINDS]
    return library, [root.name, *sizes, f"{totals.ratio:.2f}", f"{exact:.2f}", f"{same:,}", *edge_cells]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("skills", type=Path)
    parser.add_argument("tasks", type=Path, nargs="+")
    parser.add_argument("--subset", action="append", default=[], help="a directory of SKILLS to compress by itself too")
    args = parser.parse_args()
    root = args.skills.resolve()
    with TemporaryDirectory() as scratch:
        library, row = compression(root, Path(scratch, "all"))
        rows = [row, *(compression(root / name, Path(scratch, str(n)))[1] for n, name in enumerate(args.subset))]
        header = ["Library", "Skills", "Macros", "Tokens before", "Tokens after", "Ratio", "Exact blocks"]
        print(table([*header, "Files identical", "Dependencies kept", "Verifiers kept"], rows))
        for path in args.tasks:
            print_tasks(library, graphs_in(root), path.name, read_tasks(path))
        if tasks := library.read(macro_tasks):
            print_tasks(library, graphs_in(root), "Descriptions of skills that share macros", tasks)


if __name__ == "__main__":
    main()
