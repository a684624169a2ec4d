"""Have the top 10 of `mine --reviews` judged blind, on the repositories that the classifier was not fitted on.

sheet COMMENTS SHEET KEY
    COMMENTS is what review_comments.py wrote. The sheet is shuffled, and shows no repository or rank.
score KEY LABELS...
    Count each top 10 by the majority of the judges, with one file of labels for each.
"""

import argparse
import json
import random
import subprocess
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.fit_checklist import HELD_OUT, rows_of
from skillctl._core.escape import table

LABELS = ("good", "vague", "one-change", "unsupported")
MOST_COMMENTS, LONGEST_COMMENT = 8, 450
INSTRUCTIONS = """\
A tool read the review comments of open-source repositories, and listed conventions that a coding agent should follow
there. Each entry has a convention, and the start of the comments that the tool cites for it. Judge each by reading, as
a demanding maintainer would, and write a line such as `17 good`.

- **good**: a specific convention that its comments support. Specific: someone writing new code would know what to do,
  and a reviewer could tell whether it was followed. Supported: at least two of the comments, and at least half of those
  shown, ask for this point or for a plain case of it. A question or a suggested change can ask.
- **vague**: supported, but too vague to act on, like "write readable code".
- **one-change**: supported, but only an instruction for one particular change, and no rule for later code.
- **unsupported**: too few of the comments make the point. They may only share its topic or its words, or ask for the
  opposite.
"""


def held_out(directory: Path) -> list[Path]:
    labelled = {int(comment) for comment, _ in rows_of("labels.tsv.gz")}
    files = sorted(directory.resolve().glob("*+*.json"))
    counts = Counter({file: sum(one["id"] in labelled for one in json.loads(file.read_bytes())) for file in files})
    return [file for file, _ in counts.most_common(HELD_OUT)]


def top_ten(repository: str, file: Path) -> list[dict]:
    options = ["--reviews", "--no-model", "--from", str(file), "--limit", "10", "--format", "json"]
    done = subprocess.run(
        [sys.executable, "-m", "skillctl", "mine", *options], cwd=repository, capture_output=True, check=True
    )
    by_link = {comment["html_url"]: comment for comment in json.loads(file.read_bytes())}
    return [
        found | {"repository": file.stem, "comments": [by_link[link] for link in found["links"]]}
        for found in json.loads(done.stdout)["conventions"]
    ]


def write_sheet(args: argparse.Namespace) -> None:
    with TemporaryDirectory() as empty, ThreadPoolExecutor(2) as pool:
        subprocess.run(["git", "init", "--quiet", empty], check=True)
        entries = [entry for own in pool.map(partial(top_ten, empty), held_out(args.comments)) for entry in own]
    entries = random.Random(0).sample(entries, len(entries))
    args.key.write_text(json.dumps([[entry["repository"], entry["unsure"]] for entry in entries]), encoding="utf-8")
    chance, lines = random.Random(0), [INSTRUCTIONS]
    for number, entry in enumerate(entries, 1):
        lines.append(f"\n## {number}: {entry['text']}")
        for comment in chance.sample(entry["comments"], min(len(entry["comments"]), MOST_COMMENTS)):
            pull = comment["pull_request_url"].rpartition("/")[2]
            lines.append(f"- (PR {pull}) {' '.join(comment['body'].split())[:LONGEST_COMMENT]}")
    args.sheet.write_text("\n".join(lines) + "\n", encoding="utf-8")


def score(args: argparse.Namespace) -> None:
    key = json.loads(args.key.read_bytes())
    judges = [dict(map(str.split, file.read_text(encoding="utf-8").splitlines())) for file in args.labels]
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    sureness: dict[bool, list[bool]] = defaultdict(list)
    for number, (repository, is_unsure) in enumerate(key, 1):
        votes = Counter(judge[str(number)] for judge in judges)
        label = max(reversed(LABELS), key=votes.__getitem__)  # a tie goes against the entry
        counts[repository][label] += 1
        sureness[is_unsure].append(label == "good")
    rows = [[repository, *(str(own[label]) for label in LABELS)] for repository, own in sorted(counts.items())]
    means = [f"{sum(own[label] for own in counts.values()) / HELD_OUT:.1f}" for label in LABELS]
    print(table(["Repository", *LABELS], [*rows, ["Mean", *means]]))
    print("Each judge's mean:", *(f"{list(judge.values()).count('good') / HELD_OUT:.1f}" for judge in judges))
    for is_unsure, are_good in sorted(sureness.items()):
        print(f"Good, of those listed as {'unsure' if is_unsure else 'sure'}: {sum(are_good)} of {len(are_good)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    sheet, scoring = commands.add_parser("sheet"), commands.add_parser("score")
    for name in ("comments", "sheet", "key"):
        sheet.add_argument(name, type=Path)
    scoring.add_argument("key", type=Path)
    scoring.add_argument("labels", type=Path, nargs="+")
    sheet.set_defaults(run=write_sheet)
    scoring.set_defaults(run=score)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
