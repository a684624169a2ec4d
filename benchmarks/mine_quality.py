"""What `skillctl mine` finds in real histories: lasting conventions, known fixes, and proven skills.

sheet CLONE... --against PROGRAM --sheet FILE --key FILE
    Pool the top 10 of this checkout and of another build of skillctl. The sheet is shuffled, and shows no source,
    rank or count. Label it without opening the key, as lines such as `17 lasting`.
score --key FILE --labels FILE
    Count the lasting conventions in each top 10.
recall CLONE... [--families FILE] [--distill N]
    Find known fixes in the listing, and distill its first N. FILE is a JSON list of {id, repo, commit, train,
    holdout}, the last two being paths that the commit fixed. Its `repo`, OWNER/NAME, is the clone in a directory
    OWNER+NAME. A fix is found when one entry has its commit and at least half of its paths.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path
from statistics import fmean
from typing import Any

from skillctl._core.errors import Refused
from skillctl._core.progress import silent
from skillctl._core.repository import Project
from skillctl.evals.results import Verdict
from skillctl.learn.distill.run import distill
from skillctl.learn.mine.fixes import Fix, best_fixes
from skillctl.learn.mine.record import RecordOptions
from skillctl.learn.mine.run import mine_history, scope_of
from skillctl.learn.mine.take import take

LIMITS = (10, 20, 30, 50, 100)
LABELS = ("lasting", "migration", "noise")
INSTRUCTIONS = """\
Each entry is an edit that a repository's history made in several files. Give it one label, by the edit alone.

- **lasting**: a rule for writing this project's code, tests or docs. All three hold: (1) it can be said as "write Y,
  not X" for code that doesn't exist yet; (2) X still works, and someone new to the project, or a coding agent, could
  well write it today; (3) a reviewer who knows the rule would ask for Y. Idioms, a preferred API or helper where
  the other still exists, test style, required annotations, house terms and their capitals all count.
- **migration**: a change that is over once it is made. X was renamed, moved or removed, and so fails at once, or it
  belongs to a language version, tool, address or layout that nobody would write for today.
- **noise**: no rule. A choice made case by case, a plain misspelling, a version or date, layout, or a fragment of
  some other change, such as an import alone.

In doubt, don't choose lasting.
"""


def place_of(family: dict[str, Any], fixes: list[Fix]) -> int | None:
    paths = {*family["train"], *family["holdout"]}
    for place, fix in enumerate(fixes, 1):
        if family["commit"] in fix.commits and 2 * len(paths.intersection(fix.paths)) >= len(paths):
            return place
    return None


def ends_proven(project: Project, fix: Fix) -> bool:
    """What `mine --take` and `distill` do, without reading the history again for each fix."""
    try:
        take(project, fix.cluster, RecordOptions(fix.name))
        return distill(project, fix.name).evaluation.verdict is Verdict.PROVEN
    except Refused:
        return False


def top_ten(program: list[str], clone: Path) -> list[dict[str, Any]]:
    command = [*program, "mine", "--limit", "10", "--format", "json"]
    return list(json.loads(subprocess.run(command, cwd=clone, capture_output=True, check=True).stdout)["fixes"])


def as_entry(number: int, history: str, fix: dict[str, Any]) -> str:
    sides = [textwrap.indent(textwrap.dedent(fix[side]), sign) for side, sign in (("before", "- "), ("after", "+ "))]
    edit = "\n".join(line[:160] for side in sides for line in side.splitlines())
    return f"## {number}. {history}: {fix['summary']}\n\nAs in {fix['paths'][0]}\n\n````diff\n{edit}\n````\n"


def write_sheet(args: argparse.Namespace) -> None:
    programs = {"this": [sys.executable, "-m", "skillctl"], "other": [args.against]}
    entries: list[str] = []
    key = {}
    for clone in args.clones:
        tops = {source: top_ten(program, clone) for source, program in programs.items()}
        pool = {fix["id"]: fix for top in tops.values() for fix in top}
        shuffled = random.Random(clone.name).sample(sorted(pool), len(pool))
        numbers = {fix_id: number for number, fix_id in enumerate(shuffled, len(entries) + 1)}
        entries += [as_entry(number, clone.name, pool[fix_id]) for fix_id, number in numbers.items()]
        key[clone.name] = {source: [numbers[fix["id"]] for fix in top] for source, top in tops.items()}
    args.sheet.write_text("\n".join([INSTRUCTIONS, *entries]), encoding="utf-8")
    args.key.write_text(json.dumps(key), encoding="utf-8")


def score(args: argparse.Namespace) -> None:
    key = json.loads(args.key.read_bytes())
    words = args.labels.read_text(encoding="utf-8-sig").split()
    labels = dict(zip(words[::2], words[1::2], strict=False))
    numbers = {number for tops in key.values() for top in tops.values() for number in top}
    if missing := sorted(number for number in numbers if labels.get(str(number)) not in LABELS):
        sys.exit(f"Label these entries as one of {', '.join(LABELS)}: {missing}")
    print(f"| History | Build | {' | '.join(LABELS)} |\n|---|---|---|---|---|")
    for source in ("other", "this"):
        rows = {
            history: [sum(labels[str(number)] == label for number in tops[source]) for label in LABELS]
            for history, tops in key.items()
        }
        means = [round(fmean(column), 1) for column in zip(*rows.values(), strict=True)]
        for history, counts in {**rows, "Mean": means}.items():
            print(f"| {history} | {source} | {' | '.join(map(str, counts))} |")


def recall(args: argparse.Namespace) -> None:
    families = json.loads(args.families.read_bytes()) if args.families else []
    places: dict[str, int | None] = {}
    outcomes: list[bool] = []
    for clone in args.clones:
        with tempfile.TemporaryDirectory() as scratch:
            directory = Path(scratch)
            subprocess.run(["git", "clone", "--quiet", "--shared", clone, directory], check=True)
            project = Project(directory.resolve())
            mined = mine_history(project, scope_of(project, None, ()), silent)
            fixes = best_fixes(project, mined, max(LIMITS), silent)
            outcomes += [ends_proven(project, fix) for fix in fixes[: args.distill]]
        own = [family for family in families if family["repo"].replace("/", "+") in clone.parts]
        places |= {family["id"]: place_of(family, fixes) for family in own}
    found = {limit: sum(place is not None and place <= limit for place in places.values()) for limit in LIMITS}
    print(json.dumps({"places": places, "found_by_limit": found, "proven": sum(outcomes), "distilled": len(outcomes)}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    pooling, scoring, finding = (commands.add_parser(name) for name in ("sheet", "score", "recall"))
    for command, run in ((pooling, write_sheet), (scoring, score), (finding, recall)):
        command.set_defaults(run=run)
    for command in (pooling, finding):
        command.add_argument("clones", nargs="+", type=Path)
    for command, option in ((pooling, "--sheet"), (pooling, "--key"), (scoring, "--key"), (scoring, "--labels")):
        command.add_argument(option, type=Path, required=True, metavar="FILE")
    pooling.add_argument("--against", required=True, metavar="PROGRAM")
    finding.add_argument("--families", type=Path, metavar="FILE")
    finding.add_argument("--distill", type=int, default=0, metavar="N")
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
