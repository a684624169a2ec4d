"""Replays a repository's history, and lists the stale references that `check` would have reported on the way.

python benchmarks/check_replay.py REPOSITORY... [--step N] [--labels FILE]

It starts where the first skill or instruction file was added, and judges each N first-parent commits as one change, as
`check --staged --base` does. A REPOSITORY may be bare, and is only read. Each row has the line of the page, to be
labelled. With --labels it prints the tallies instead. check-replay-labels.tsv has model-made labels for --step 25, and
docs/benchmarks.md has the commits that those replays end at.
"""

import argparse
import csv
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from skillctl._core.errors import SkillctlError
from skillctl._core.repository import Project
from skillctl.checks.lint.paths import find_skills
from skillctl.checks.lint.rules import stale_reference
from skillctl.checks.lint.scope import change_scope

PAGES = ("*SKILL.md", "*AGENTS.md", "*CLAUDE.md")


def git(directory: Path, *arguments: str) -> str:
    return subprocess.run(["git", *arguments], cwd=directory, check=True, capture_output=True, text=True).stdout


def replay(repository: Path, step: int) -> Iterator[tuple[str, ...]]:
    commits = git(repository, "rev-list", "--first-parent", "--reverse", "HEAD").split()
    first = git(repository, "rev-list", "--first-parent", "--reverse", "HEAD", "--", *PAGES).split()[0]
    stops = [*commits[commits.index(first) : -1 : step], commits[-1]]
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch)
        git(clone, "clone", "--shared", "--no-checkout", str(repository), ".")
        for base, commit in pairwise(stops):
            git(clone, "update-ref", "--no-deref", "HEAD", commit)
            git(clone, "read-tree", commit)
            try:
                yield from findings(Project(clone), base, commit)
            except SkillctlError as error:
                print(f"# {commit[:10]} was skipped: {error}")


def findings(project: Project, base: str, commit: str) -> Iterator[tuple[str, ...]]:
    if scope := change_scope(project, staged=True, base=base):
        for problem in stale_reference.check(scope, find_skills(scope.context, scope.roots).skills):
            line = scope.context.tree.read(problem.path).decode(errors="replace").split("\n")[problem.line - 1]
            severity = "warning" if problem.doubtful else "error"
            place = f"{problem.path}:{problem.line}"
            yield commit[:10], place, problem.identity, severity, problem.message, " ".join(line.split())[:400]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--step", type=int, default=1)
    parser.add_argument("--labels", type=Path)
    options = parser.parse_args()
    rows = options.labels.read_text(encoding="utf-8").splitlines() if options.labels else []
    labels = {(row["commit"], row["place"], row["name"]): row["label"] for row in csv.DictReader(rows, delimiter="\t")}
    for repository in options.repositories:
        found = replay(repository.resolve(), options.step)
        if options.labels:
            print(repository, dict(Counter(f"{row[3]} {labels.get(row[:3], 'unlabelled')}" for row in found)))
        else:
            for row in found:
                print(*row, sep="\t", flush=True)


if __name__ == "__main__":
    main()
