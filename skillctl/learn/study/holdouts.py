"""The fresh tasks that prove a studied skill. They are written only once the skill is fixed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, zip_longest

from skillctl._core.documents.passages import Part
from skillctl._core.findings import Finding, Severity
from skillctl._core.repository import Project
from skillctl.evals.draft import can_be_holdout
from skillctl.evals.tasks import write_tasks
from skillctl.learn.study.selfplay import Game
from skillctl.model.client import Model
from skillctl.skills.evidence.cases import is_file_case
from skillctl.skills.evidence.prompts import PromptCase, parse_prompt_case, prompt_digest
from skillctl.skills.evidence.store import holdout_files, parse_records
from skillctl.skills.skill import Skill


def existing_holdouts(project: Project, name: str) -> dict[str, PromptCase]:
    """Read the holdouts, by path. They stay holdouts for good, however the documents change."""
    records = (record for record in parse_records(holdout_files(project.tree, name)) if not is_file_case(record))
    cases = {record.path: parse_prompt_case(record) for record in records}
    return {path: case for path, case in cases.items() if isinstance(case, PromptCase)}


def outdated(holdouts: dict[str, PromptCase], documents: Part) -> Iterator[Finding]:
    for path, case in holdouts.items():
        if case.id.startswith("study-") and not _rests_on(case, documents):
            message = "this holdout cites a passage that the documents no longer have"
            yield Finding("outdated-holdout", Severity.WARNING, path, 1, message, "Correct it, or delete it.")


def fresh_holdouts(
    project: Project, model: Model, skill: Skill, games: Sequence[Game], existing: Sequence[PromptCase], wanted: int
) -> list[PromptCase]:
    """Write enough holdouts to make `wanted` with those that still hold, spread evenly over the parts."""
    documents = Part(tuple(excerpt for game in games for excerpt in game.part.excerpts))
    missing = wanted - sum(_rests_on(case, documents) for case in existing)
    if missing <= 0:
        return []
    trained_on = {prompt_digest(task.prompt) for game in games for task in game.tasks}

    def write(index: int) -> list[PromptCase]:
        # The full share, whatever is missing: the request then equals that of an interrupted run, and is cached.
        share = (index + 1) * wanted // len(games) - index * wanted // len(games)
        seen = [task.prompt for task in games[index].tasks]
        accept = partial(can_be_holdout, project, skill)
        return write_tasks(model, games[index].part, share, purpose="holdouts", seen=seen, accept=accept)

    shares = model.map(write, range(len(games)))
    taken = trained_on | {prompt_digest(case.prompt) for case in existing}
    fresh: dict[str, PromptCase] = {}
    for task in filter(None, chain.from_iterable(zip_longest(*shares))):
        key = prompt_digest(task.prompt)
        # A holdout whose prompt was edited still has the file that the same task would be written to.
        if key not in taken and not any(case.id == f"study-{key[:10]}" for case in existing):
            fresh.setdefault(key, replace(task, id=f"study-{key[:10]}", source=f"model-written from {task.source}"))
    return list(fresh.values())[:missing]


def _rests_on(case: PromptCase, documents: Part) -> bool:
    return bool(case.rubrics) and all(documents.holds(rubric.quote) for rubric in case.rubrics)
