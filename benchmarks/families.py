"""Scores the learner, in this process, on repeated fixes from real git histories.

A family names a commit and four lists of files: `train` and `counter` to learn from, `holdout` that the rules must
edit as the commit did, layout aside, and `noop` that they must leave alone.
All rules edit here, as with `apply --unsafe`. CLONES holds each repository under OWNER+NAME.
"""

import argparse
import json
import subprocess
import time
from collections import Counter
from difflib import unified_diff
from pathlib import Path
from typing import Any

from skillctl.learn.distill.learner import learn
from skillctl.skills.fix.describe import describe
from skillctl.skills.fix.replay import Example, Grade, Replay, replay

COLUMNS = ("solved", "right", "partial", "missed", "wrong", "kept", "damaged")


def find_clone(clones: Path, repository: str) -> Path:
    directory = clones / repository.replace("/", "+")
    return directory / "repo" if (directory / "repo").is_dir() else directory


def read_examples(family: dict[str, Any], clone: Path, *groups: str) -> list[Example]:
    def show(revision: str, path: str) -> str:
        return subprocess.check_output(["git", "-C", clone, "show", f"{revision}:{path}"]).decode()

    commit, paths = family["commit"], [path for group in groups for path in family[group]]
    return [Example(path, path, show(f"{commit}^", path), show(commit, path), family["correction"]) for path in paths]


def judge(done: Replay, explain: bool) -> str:
    example = done.example
    if not example.is_fix:
        verdict = "damaged" if done.is_mis_edit else "kept"
    else:
        verdict = "wrong" if done.is_mis_edit else done.grade.value
    if explain and done.grade is not Grade.RIGHT:
        difference = unified_diff(done.result.text.splitlines(), example.after.splitlines(), n=0, lineterm="")
        print(f"  {verdict} {example.path} {done.result.problem}", *list(difference)[3:9], sep="\n    ")
    return verdict


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("families", type=Path)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--only", nargs="+", metavar="ID", help="score these families")
    parser.add_argument("--explain", action="store_true", help="show the rules, and what each failed file still needs")
    arguments = parser.parse_args()
    total: Counter[str] = Counter()
    for family in json.loads(arguments.families.read_bytes()):
        if arguments.only and family["id"] not in arguments.only:
            continue
        clone = find_clone(arguments.clones, family["repo"])
        training = read_examples(family, clone, "train", "counter")
        started = time.process_time()
        rules = learn(training)
        seconds = time.process_time() - started
        if arguments.explain:
            print(*map(describe, rules), sep="\n")
        tests = read_examples(family, clone, "holdout", "noop")
        tally = Counter(judge(done, arguments.explain) for done in replay(rules, tests))
        tally["solved"] = int(tally["right"] + tally["kept"] == len(tests))
        total.update(tally, families=1)
        print(f"{family['id']:28}", *(f"{name}={tally[name]}" for name in COLUMNS), f"{seconds:.1f}s", flush=True)
    print(json.dumps({name: total[name] for name in ("families", *COLUMNS)}))


if __name__ == "__main__":
    main()
