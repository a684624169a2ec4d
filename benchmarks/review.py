"""Count what `review` reports as behaviour in real edits of skills.

    python benchmarks/review.py REPOSITORY [--show COMMIT] [--library LIBRARY]

For each commit that modifies a SKILL.md, it prints how many lines of Markdown git sees as changed in those skills, and
how many changes of behaviour `review` finds there. In each skill of a LIBRARY it also turns the first "Never" or
"Do not" that opens a sentence into "Always", and counts how often `review` reports that as a reversal. It then
replaces one word, drawn at random from the whole file, and counts how often the review shows the new word.
"""

import argparse
import posixpath
import random
import re
from collections import Counter
from pathlib import Path

from skillctl._core.filetree import DiskTree
from skillctl._core.git import Git
from skillctl.proposals.review.compare import compare_skill
from skillctl.proposals.review.extract import read_clauses
from skillctl.proposals.review.instructions import InstructionChange, compare_clauses
from skillctl.proposals.review.skill_markdown import render_skill
from skillctl.skills.markdown import parse
from skillctl.skills.skill import SKILL_MD, read_skill

BAN = re.compile(r"(?:^|[.-] |\*\*)((?:Never|NEVER|Do not|Do NOT|DO NOT|Don't) )", re.MULTILINE)


def edited_skills(git: Git, commit: str) -> list[str]:
    paths = git.fields("diff", "--name-only", "--diff-filter=M", "-z", f"{commit}^", commit)
    return [posixpath.dirname(path) for path in paths if path.endswith("/SKILL.md")]


def changes_in(git: Git, commit: str, directory: str) -> list[InstructionChange]:
    before, after = (read_skill(git.at(revision), directory) for revision in (f"{commit}^", commit))
    return compare_clauses(read_clauses(before), read_clauses(after))


def lines_changed(git: Git, commit: str, directories: list[str]) -> int:
    rows = [
        row.split("\t") for row in git.text("diff", "--numstat", f"{commit}^", commit, "--", *directories).splitlines()
    ]
    return sum(int(added) + int(removed) for added, removed, path in rows if path.endswith(".md"))


def show(git: Git, commit: str) -> None:
    for directory in edited_skills(git, commit):
        for change in changes_in(git, commit, directory):
            if change.is_behaviour:
                texts = [repr(clause.text[:160]) for clause in (change.before, change.after) if clause]
                print(f"{posixpath.basename(directory)}: {change.kind} {change.verb}: {' -> '.join(texts)}")


def count(git: Git) -> None:
    print("commit   skills  flagged   lines  behaviour  subject")
    for entry in git.text("log", "--no-merges", "--diff-filter=M", "--format=%h %s").splitlines():
        commit, subject = entry.split(" ", 1)
        if directories := edited_skills(git, commit):
            found = [
                sum(change.is_behaviour for change in changes_in(git, commit, directory)) for directory in directories
            ]
            flagged, lines = sum(map(bool, found)), lines_changed(git, commit, directories)
            print(f"{commit:<9}{len(directories):>6}{flagged:>9}{lines:>8}{sum(found):>11}  {subject[:70]}")


def reverse_prohibitions(library: Path) -> None:
    outcomes: Counter[str] = Counter()
    seen = set()
    for file in sorted(library.rglob(SKILL_MD)):
        skill = read_skill(DiskTree(library), file.parent.relative_to(library).as_posix())
        text = skill.text(SKILL_MD) if skill else ""
        prose = (block for block in parse(text).blocks if block.kind in ("paragraph", "list", "quote"))
        found = next(filter(None, (BAN.search(text, block.start, block.end) for block in prose)), None)
        # Skills made from one template would count one sentence hundreds of times.
        if skill and found and (opening := text[found.start(1) : found.end() + 30]) not in seen:
            seen.add(opening)
            edited = skill.with_files({SKILL_MD: f"{text[: found.start(1)]}Always {text[found.end() :]}"})
            verbs = {c.verb for c in compare_clauses(read_clauses(skill), read_clauses(edited)) if c.is_behaviour}
            outcome = "reversed" if "reversed" in verbs else "another change" if verbs else "missed"
            outcomes[outcome] += 1
    print(f"{outcomes.total()} prohibitions reversed:", ", ".join(f"{n} {what}" for what, n in outcomes.most_common()))


def replace_words(library: Path) -> None:
    chance, shown = random.Random(0), []
    for file in sorted(library.rglob(SKILL_MD)):
        skill = read_skill(DiskTree(library), file.parent.relative_to(library).as_posix())
        if skill and (words := list(re.finditer(r"[^\W\d_]+", skill.text(SKILL_MD)))):
            word = chance.choice(words)
            edited = skill.with_files({SKILL_MD: f"{word.string[: word.start()]}quagga{word.string[word.end() :]}"})
            shown.append("quagga" in render_skill(compare_skill(skill, edited)))
    print(f"{len(shown)} words replaced: {sum(shown)} shown")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--show", metavar="COMMIT", help="list one commit's changes of behaviour")
    parser.add_argument("--library", type=Path, help="a directory of skills in which to make edits")
    arguments = parser.parse_args()
    git = Git(arguments.repository)
    if arguments.show:
        show(git, arguments.show)
    else:
        count(git)
    if arguments.library:
        reverse_prohibitions(arguments.library)
        replace_words(arguments.library)


if __name__ == "__main__":
    main()
