"""Finds fresh families for `families.py`: commits that made one kind of edit in many files.

It shares no code with the learner, and doesn't ask whether an edit can be learned. Files belong together when
the tokens that their diffs remove and add overlap. The commit's subject stands in for the correction.
"""

import argparse
import hashlib
import json
import re
import subprocess
from collections import Counter
from pathlib import Path, PurePosixPath
from typing import Any

NOISE = re.compile(r"bump|release|version|upgrade|update dep|copyright|year|typo|format|prettier|revert|\d\.\d", re.I)
SKIPPED_FILES = re.compile(r"lock|\.sum$|\.snap$|\.svg$|\.min\.|CHANGELOG|vendor/|Chart\.yaml")
TOKEN = re.compile(r"\w+|[^\w\s]")
TRAIN, COUNTER, HOLDOUT, NOOP = 3, 2, 8, 4
FEWEST_FILES = 7


def git(clone: Path, *arguments: str) -> str:
    output = subprocess.run(["git", "-C", clone, *arguments], capture_output=True, check=False).stdout
    return output.decode(errors="replace")


def shuffled(items: list[str]) -> list[str]:
    return sorted(items, key=lambda item: hashlib.sha256(item.encode()).digest())


def hunk_signatures(clone: Path, commit: str) -> dict[str, list[frozenset[str]]]:
    """For each modified file, the tokens that each hunk removes (-) and adds (+)."""
    files = {}
    for diff in git(clone, "diff", "-U0", "--diff-filter=M", f"{commit}^", commit).split("\ndiff --git "):
        header, *hunks = re.split(r"\n@@ .*", diff)
        path = re.search(r"^\+\+\+ b/(\S+)$", header, re.MULTILINE)
        if path and len(diff) < 20_000 and "\ufffd" not in diff and not SKIPPED_FILES.search(path[1]):
            files[path[1]] = [signature(hunk) for hunk in hunks]
    return files


def signature(hunk: str) -> frozenset[str]:
    old, new = (Counter(TOKEN.findall("\n".join(re.findall(f"^[{sign}](.*)", hunk, re.MULTILINE)))) for sign in "-+")
    return frozenset({f"-{token}" for token in old - new} | {f"+{token}" for token in new - old})


def alike(one: frozenset[str], other: frozenset[str]) -> bool:
    return bool(one) and 2 * len(one & other) >= len(one | other)


def largest_cluster(files: dict[str, list[frozenset[str]]]) -> list[str]:
    """The most files whose every hunk is like one seed hunk."""
    seeds = [files[path][0] for path in shuffled(list(files))[:30] if files[path]]
    clusters = [[path for path, hunks in files.items() if all(alike(seed, h) for h in hunks)] for seed in seeds]
    return max(clusters, key=len, default=[])


def near_misses(clone: Path, commit: str, members: list[str]) -> list[str]:
    """Untouched files of the same type that hold the most words from in and around the edit."""
    diff = git(clone, "diff", "-U1", f"{commit}^", commit, "--", *members[:TRAIN])
    nearby = Counter(re.findall(r"[A-Za-z_]{3,}", "\n".join(re.findall(r"^[- ](?!-- )(.*)", diff, re.MULTILINE))))
    glob = "*" + PurePosixPath(members[0]).suffix
    hits: Counter[str] = Counter()
    for word, count in nearby.most_common(6):
        for line in git(clone, "grep", "-lIwF", word, f"{commit}^", "--", glob).splitlines():
            hits[line.partition(":")[2]] += count
    touched = set(git(clone, "diff", "--name-only", "--no-renames", f"{commit}^", commit).splitlines())
    untouched = shuffled([path for path in hits if path not in touched and not SKIPPED_FILES.search(path)])
    nearest = sorted(untouched, key=lambda path: -hits[path])[: 2 * (COUNTER + NOOP)]
    return shuffled([path for path in nearest if "\ufffd" not in git(clone, "show", f"{commit}:{path}")])


def mine(clone: Path, repository: str, most: int) -> list[dict[str, Any]]:
    families: list[dict[str, Any]] = []
    log = git(clone, "log", "--no-merges", "-6000", "--no-renames", "--name-only", "--format=%x00%H %s")
    for entry in shuffled(log.split("\0")[1:]):
        heading, *paths = entry.strip().split("\n")
        commit, _, subject = heading.partition(" ")
        if not FEWEST_FILES < len(paths) < 400 or NOISE.search(subject) or len(families) == most:
            continue
        files = hunk_signatures(clone, commit)
        members = shuffled(largest_cluster(files))
        if len(members) < max(FEWEST_FILES, len(files) / 2):
            continue
        untouched = near_misses(clone, commit, members)
        family = {"id": f"{repository.partition('/')[2]}-{commit[:6]}", "repo": repository, "commit": commit}
        groups = {"train": members[:TRAIN], "holdout": members[TRAIN:][:HOLDOUT]}
        groups |= {"counter": untouched[:COUNTER], "noop": untouched[COUNTER:][:NOOP]}
        families.append(family | {"kind": "unlabelled", "correction": subject} | groups)
    return families


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path, help="holds each repository under OWNER+NAME")
    parser.add_argument("repositories", nargs="+", metavar="OWNER/NAME")
    parser.add_argument("--most", type=int, default=10, help="families from each repository")
    arguments = parser.parse_args()
    families = []
    for repository in arguments.repositories:
        directory = arguments.clones / repository.replace("/", "+")
        families += mine(directory / "repo" if (directory / "repo").is_dir() else directory, repository, arguments.most)
    print(json.dumps(families, indent=1))


if __name__ == "__main__":
    main()
