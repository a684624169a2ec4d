"""What `skillctl mine` finds in real histories, and how often taking a fix ends in a proven skill.

Usage: python benchmarks/mine_quality.py CLONE... [--families FILE] [--distill N]
Prints each top 10, for labelling noise. Work is done in throwaway clones.

FILE is a JSON list of known fixes: {id, repo, commit, train, holdout}, the last two being paths that the commit
fixed. Its `repo`, OWNER/NAME, is the clone in a directory OWNER+NAME. A fix is found when one entry of the listing has
its commit and at least half of its paths.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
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


def brief(text: str) -> str:
    return " ".join(text.split())[:60]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--families", type=Path, metavar="FILE")
    parser.add_argument("--distill", type=int, default=0, metavar="N", help="take and distill the first N of each")
    args = parser.parse_args()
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
            proven = [ends_proven(project, fix) for fix in fixes[: args.distill]]
        outcomes += proven
        print(f"\n{clone}: {sum(proven)} of {len(proven)} proven")
        for place, fix in enumerate(fixes[:10]):
            verdict = "" if place >= len(proven) else "proven" if proven[place] else "unproven"
            print(f"{fix.id} {verdict:8} {brief(fix.summary)} | {brief(fix.before)} | {brief(fix.after)}")
        own = [family for family in families if family["repo"].replace("/", "+") in clone.parts]
        places |= {family["id"]: place_of(family, fixes) for family in own}
        sys.stdout.flush()
    found = {limit: sum(place is not None and place <= limit for place in places.values()) for limit in LIMITS}
    print(json.dumps({"places": places, "found_by_limit": found, "proven": sum(outcomes), "distilled": len(outcomes)}))


if __name__ == "__main__":
    main()
