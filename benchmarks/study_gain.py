"""Measure what self-play teaches a real model, on invented documents whose rules it can't know.

    SKILLCTL_MODEL=... OPENAI_BASE_URL=... python -m benchmarks.study_gain [--rounds N] [--tasks N]

Each document is studied with --closed-book, so the skill holds only what self-play put there. Fixed questions, which
self-play never sees, are then answered with no skill, with the skill, and with the whole document as a ceiling. A regex
judges each answer. Replies are cached in --work, so a run can be interrupted.
"""

import argparse
import json
import re
import sys
from functools import partial
from pathlib import Path

import yaml

from benchmarks.intervals import difference, rate
from skillctl._core.documents.read import Document
from skillctl._core.filetree import File
from skillctl._core.settings import Settings
from skillctl.evals.executors import ModelExecutor
from skillctl.evals.harness import Harness
from skillctl.learn.study.assemble import SelfPlayResult, assemble
from skillctl.learn.study.plan import StudyPlan
from skillctl.learn.study.run import play_all
from skillctl.model.cache import ReplyCache
from skillctl.model.client import Model
from skillctl.model.config import read_config
from skillctl.skills.evidence.prompts import PromptCase
from skillctl.skills.skill import SKILL_MD, Skill

DATA = Path(__file__).parent / "data" / "invented"
CONDITIONS = ("no skill", "studied skill", "whole document")


def study(model: Model, name: str, text: str, plan: StudyPlan) -> Skill:
    """Do what `skillctl study` does, short of its own holdouts."""
    harness = Harness.of(model, announce=partial(print, flush=True))
    games = play_all(harness, [Document(f"{name}.md", text)], plan)
    return assemble(name, None, SelfPlayResult(games, f"Use when asked about {name}.", "", "", plan.closed_book))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=2)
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
        text = (DATA / f"{name}.md").read_text(encoding="utf-8")
        studied = study(executor.model, name, text, StudyPlan(arguments.rounds, arguments.tasks, closed_book=True))
        (work / f"{name}.md").write_text(studied.text(SKILL_MD), encoding="utf-8")
        skills = (None, studied, Skill(name, {SKILL_MD: File(text.encode())}))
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
