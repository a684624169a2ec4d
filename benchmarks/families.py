"""Scores the learner, in this process, on repeated fixes from real git histories.

A family names a commit and four lists of files: `train` and `counter` to learn from, `holdout` that the rules must
edit as the commit did, and `noop` that they must leave alone. CLONES holds each repository under OWNER+NAME.
"""

import argparse
import json
import subprocess
import time
from collections import Counter
from difflib import unified_diff
from pathlib import Path
from typing import Any

from skillctl.rules.apply import apply_rules
from skillctl.rules.examples import Example
from skillctl.skills.fix.text.storage import Rule, dump_rules
from skillctl.rules.learn import learn

COLUMNS = ("solved", "exact", "missed", "wrong", "kept", "damaged")


def find_clone(clones: Path, repository: str) -> Path:
    folder = clones / repository.replace("/", "+")
    return folder / "repo" if (folder / "repo").is_dir() else folder


def read_examples(family: dict[str, Any], clone: Path, *groups: str) -> list[Example]:
    def show(revision: str, path: str) -> str:
        return subprocess.check_output(["git", "-C", clone, "show", f"{revision}:{path}"]).decode()

    commit, paths = family["commit"], [path for group in groups for path in family[group]]
    return [Example(path, path, show(f"{commit}^", path), show(commit, path), family["correction"]) for path in paths]


def judge(rules: tuple[Rule, ...], example: Example, explain: bool) -> str:
    result = apply_rules(rules, example.path, example.before).text
    if example.before == example.after:
        verdict = "kept" if result == example.before else "damaged"
    else:
        verdict = "exact" if result == example.after else "missed" if result == example.before else "wrong"
    if explain and result != example.after:
        difference = unified_diff(result.splitlines(), example.after.splitlines(), n=0, lineterm="")
        print(f"  {verdict} {example.path}", *list(difference)[3:9], sep="\n    ")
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
        rules = learn(training).rules
        seconds = time.process_time() - started
        if arguments.explain:
            print(dump_rules(rules).decode())
        tests = read_examples(family, clone, "holdout", "noop")
        tally = Counter(judge(rules, example, arguments.explain) for example in tests)
        tally["solved"] = int(tally["exact"] + tally["kept"] == len(tests))
        total.update(tally, families=1)
        print(f"{family['id']:28}", *(f"{name}={tally[name]}" for name in COLUMNS), f"{seconds:.1f}s", flush=True)
    print(json.dumps({name: total[name] for name in ("families", *COLUMNS)}))


if __name__ == "__main__":
    main()
