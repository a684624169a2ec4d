"""Measure what self-play teaches a real model, on invented documents whose rules it can't know.

    SKILLCTL_MODEL=... OPENAI_BASE_URL=... python -m benchmarks.study_gain [--rounds N] [--tasks N]

Each document is studied with --closed-book, so the skill holds only what self-play put there. Fixed questions, which
self-play never sees, are then answered with no skill, with the skill, and with the whole document as a ceiling. A regex
judges each answer. Replies are cached in --work, so a run can be interrupted.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from benchmarks.intervals import difference, rate
from skillctl._core.filetree import File
from skillctl._core.repository import open_project
from skillctl._core.settings import Settings
from skillctl.evals.executors import ModelExecutor
from skillctl.model.cache import ReplyCache
from skillctl.model.client import Model
from skillctl.model.config import read_config
from skillctl.proposals.candidates import require_skill
from skillctl.skills.evidence.prompts import PromptCase
from skillctl.skills.skill import SKILL_MD, Skill

DATA = Path(__file__).parent / "data" / "invented"
CONDITIONS = ("no skill", "studied skill", "whole document")


def study(name: str, work: Path, rounds: int, tasks: int) -> Skill:
    repository = work / name
    shutil.rmtree(repository, ignore_errors=True)
    subprocess.run(["git", "init", "--quiet", repository], check=True)
    document = shutil.copy(DATA / f"{name}.md", repository)
    sizes = ["--rounds", str(rounds), "--tasks", str(tasks), "--holdouts", "5"]
    command = [sys.executable, "-m", "skillctl", "study", name, document, "--closed-book", *sizes]
    environment = os.environ | {"SKILLCTL_MODEL_CACHE": str(work / "replies")}
    # Its own verdict doesn't matter here, only that it left a candidate.
    subprocess.run(command, cwd=repository, env=environment, stdout=sys.stderr, check=False)
    return require_skill(open_project(repository), name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--tasks", type=int, default=3)
    parser.add_argument("--only", metavar="DOCUMENT")
    parser.add_argument("--work", type=Path, default=Path(".tools/study-gain"))
    arguments = parser.parse_args()
    work = arguments.work.absolute()
    config = read_config(Settings())
    if config is None:
        sys.exit("Set SKILLCTL_MODEL.")
    executor = ModelExecutor(Model(config, ReplyCache(work / "replies"), Settings()))

    results: dict[str, list[bool]] = {condition: [] for condition in CONDITIONS}
    for name, questions in yaml.safe_load((DATA / "questions.yaml").read_bytes()).items():
        if arguments.only not in (None, name):
            continue
        whole = Skill(name, {SKILL_MD: File((DATA / f"{name}.md").read_bytes())})
        skills = (None, study(name, work, arguments.rounds, arguments.tasks), whole)
        for condition, skill in zip(CONDITIONS, skills, strict=True):
            answers = [
                executor.answer(skill, PromptCase(name, f"{question} Answer in one short sentence.", ()), 0)
                for question in questions
            ]
            pairs = zip(questions.values(), answers, strict=True)
            right = [bool(re.search(key, answer, re.IGNORECASE)) for key, answer in pairs]
            (work / f"{name}, {condition}.json").write_text(json.dumps(answers, indent=1))
            print(f"{name}, {condition}: {sum(right)} of {len(right)}", flush=True)
            results[condition] += right

    for condition, right in results.items():
        print(f"{condition:<15} {rate(right)}")
    # Both questions on a rule stand or fall together, so the rule is the unit.
    rules = [number // 2 for number in range(len(results["no skill"]))]
    print(f"gain            {difference(results['no skill'], results['studied skill'], rules)}")


if __name__ == "__main__":
    main()
