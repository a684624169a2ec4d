"""Score a model on CL-bench's JSONL, with and without the rules that self-play learns from each context.

    SKILLCTL_MODEL=... OPENAI_API_KEY=... python benchmarks/clbench.py CL-bench.jsonl [--contexts N]

As in the paper, both sides see the whole conversation, and one is also given the rules. Self-play sees the system and
user turns that a context's tasks share, and never a rubric. A task counts only if every rubric passes. The judge's
prompt is skillctl's and tasks that meet an error are left out, so the rates are not comparable with the leaderboard.
"""

import argparse
import json
import sys
from collections import defaultdict
from dataclasses import dataclass
from os.path import commonprefix
from pathlib import Path

from skillctl._core.documents.read import Document
from skillctl._core.errors import SkillctlError
from skillctl._core.settings import Settings
from skillctl.evals.harness import Harness
from skillctl.evals.judge import check_judge, rubrics_met
from skillctl.evals.statistics import effect, p_value
from skillctl.learn.study.plan import StudyPlan
from skillctl.learn.study.run import play_all
from skillctl.model.cache import ReplyCache
from skillctl.model.client import Model, Request
from skillctl.model.config import Role, read_config
from skillctl.model.failures import BudgetSpent
from skillctl.skills.evidence.prompts import PromptCase, Rubric


@dataclass(frozen=True)
class Task:
    id: str
    category: str
    system: str
    turns: tuple[tuple[str, str], ...]
    rubrics: tuple[Rubric, ...]


@dataclass(frozen=True)
class Result:
    category: str
    without: bool
    with_rules: bool


def read_contexts(path: Path) -> list[list[Task]]:
    contexts = defaultdict(list)
    with path.open(encoding="utf-8-sig") as lines:
        for number, line in enumerate(filter(str.strip, lines), 1):
            entry = json.loads(line)
            metadata = entry.get("metadata", {})
            messages = [(message["role"], message["content"]) for message in entry["messages"]]
            task = Task(
                id=str(metadata.get("task_id", number)),
                category=metadata.get("context_category", "uncategorised"),
                system="\n\n".join(text for role, text in messages if role == "system"),
                turns=tuple(message for message in messages if message[0] != "system"),
                rubrics=tuple(
                    Rubric(each if isinstance(each, str) else each["rubric_criteria"]) for each in entry["rubrics"]
                ),
            )
            contexts[metadata.get("context_id") or (task.system, task.turns[0][1][:2_000])].append(task)
    return list(contexts.values())


def context_of(tasks: list[Task]) -> str:
    """Where a first turn holds both the context and its question, and no other task differs, the question stays in."""
    shared = commonprefix([task.turns[0][1] for task in tasks])  # noqa: RUF071 - these are texts, not paths
    return f"{tasks[0].system}\n\n{shared}"


def is_solved(model: Model, task: Task, rules: str) -> bool:
    *history, (_, message) = task.turns
    instructions = f"{task.system}\n\nRules learned from this context:\n{rules}" if rules else task.system
    answer = model.text(Request(Role.EXECUTOR, instructions, message, history=history))
    # CL-bench's judge sees the rubrics and the answer only.
    return all(rubrics_met(model, PromptCase(task.id, "(not shown)", task.rubrics), answer))


def run_context(model: Model, tasks: list[Task], plan: StudyPlan) -> list[Result]:
    try:
        games = play_all(Harness.of(model), [Document("context", context_of(tasks))], plan)
        rules = "\n".join(f"- {rule.text}" for game in games for rule in game.rules)
        return model.map(
            lambda task: Result(task.category, is_solved(model, task, ""), is_solved(model, task, rules)), tasks
        )
    except BudgetSpent:
        raise
    except SkillctlError as error:
        print(f"Left out the context of {tasks[0].id}: {error}", file=sys.stderr)
        return []


def summary(label: str, results: list[Result]) -> str:
    without, with_rules = sum(each.without for each in results), sum(each.with_rules for each in results)
    wins = sum(each.with_rules > each.without for each in results)
    losses = sum(each.with_rules < each.without for each in results)
    rates = f"{without / len(results):.1%} without, {with_rules / len(results):.1%} with"
    test = f"{effect(wins, losses)} (won {wins}, lost {losses}, p = {p_value(wins, losses):.2g})"
    return f"{label}: {len(results)} tasks, {rates}; {test}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("--contexts", type=int, help="take only the first N")
    parser.add_argument("--rounds", type=int, default=StudyPlan.rounds)
    parser.add_argument("--cache", type=Path, default=Path(".tools/clbench-cache"))
    arguments = parser.parse_args()
    config = read_config(Settings())
    if config is None or config.lacks_key:
        sys.exit("Set SKILLCTL_MODEL and OPENAI_API_KEY.")
    model = Model(config, ReplyCache(arguments.cache), Settings())
    contexts = read_contexts(arguments.tasks)[: arguments.contexts]
    try:
        check_judge(model)
        runs = model.map(lambda tasks: run_context(model, tasks, StudyPlan(arguments.rounds)), contexts)
    except SkillctlError as error:
        sys.exit(f"{error}\n{error.remedy}")
    results = [result for run in runs for result in run]
    if not results:
        sys.exit("No task could be scored.")
    for category in sorted({result.category for result in results}):
        print(summary(category, [result for result in results if result.category == category]))
    print(summary("All", results))
    print(f"Left out: {sum(map(len, contexts)) - len(results)} tasks. {model.budget.summary()}")


if __name__ == "__main__":
    main()
