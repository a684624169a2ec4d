"""Measure `context` among thousands of skills, on terse prompts that were written without sight of them.

    python -m benchmarks.everyday_tasks SKILLS [--tuning]

SKILLS is the corpus. The labels cover the skills that were near the top for each prompt, so any other counts as wrong.
"""

import argparse
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from benchmarks.eval_prompts import DATA, needless_prompts
from skillctl.library.library import Library
from skillctl.library.store import Store


def grade(skill: str, labels: dict[str, list[str]]) -> str:
    return next((name for name, skills in labels.items() if skill in skills), "wrong")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("skills", type=Path)
    parser.add_argument("--tuning", action="store_true", help="the prompts that may be tuned on, not those held out")
    args = parser.parse_args()
    tasks = list(yaml.safe_load((DATA / "everyday-tasks.yaml").read_bytes()).items())[not args.tuning :: 2]
    needless = [prompt for kind in ("everyday", "chat") for prompt in needless_prompts(kind, tuning=args.tuning)]
    first, others = Counter(), Counter()
    with TemporaryDirectory() as scratch:
        library = Library(Store(Path(scratch, "store")), args.skills.resolve())
        library.refresh()
        for prompt, labels in tasks:
            served = dict.fromkeys(section.skill for section in library.context(prompt).sections)
            grades = [grade(skill, labels) for skill in served] or ["none"]
            first["A good skill exists" if "good" in labels else "No good skill exists", grades[0]] += 1
            others.update(grades[1:])
        answered = sum(bool(library.context(prompt).sections) for prompt in needless)
    for (case, outcome), count in sorted(first.items()):
        print(f"{case}, and the first is {outcome}: {count}")
    print(f"Further skills: {dict(others)}\nPrompts that need no skill and get one: {answered} of {len(needless)}")


if __name__ == "__main__":
    main()
