"""First cases for a skill that has none, for a person to review."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from skillctl._core import layout
from skillctl._core.atomic import write_file
from skillctl._core.documents.passages import whole
from skillctl._core.documents.read import Document
from skillctl._core.errors import SkillctlError
from skillctl._core.findings import exit_code
from skillctl._core.repository import Project
from skillctl._core.text import counted, plain
from skillctl.checks.screen.run import screen_files
from skillctl.evals.model_cases import is_worked_example
from skillctl.evals.statistics import MIN_CASES
from skillctl.evals.suite import load_suite
from skillctl.evals.tasks import BATCH, write_tasks
from skillctl.model.budget import TYPICAL_REPLY_TOKENS, estimate_tokens
from skillctl.model.client import Model, Request, prompt, quoted, require_local_model
from skillctl.model.config import Role
from skillctl.model.failures import BadReply
from skillctl.model.replies import TEXT, list_of, object_of
from skillctl.skills.evidence.prompts import PromptCase, TriggerCase, dump_prompt_case, prompt_digest
from skillctl.skills.skill import SKILL_MD, Skill

PROMPT_CASES = 10
TRIGGERS_EACH_WAY = 3


def draft_cases(project: Project, model: Model, skill: Skill, announce: Callable[[str], None]) -> list[str]:
    """Have a model write cases among the holdouts, and return their paths."""
    if load_suite(skill, project.tree):
        raise SkillctlError(f"{skill.name} has cases already", f"Add more in {layout.HOLDOUTS}/{skill.name}.")
    require_local_model(skill, model)
    text = plain(skill.text(SKILL_MD))
    model.screen(text, skill.path_of(SKILL_MD))
    calls = PROMPT_CASES // BATCH + 1
    announce(model.budget.forecast(calls, calls * (estimate_tokens(text) + 2 * TYPICAL_REPLY_TOKENS)))
    part = whole([Document(f"{skill.name}/{SKILL_MD}", text)])
    tasks = write_tasks(model, part, PROMPT_CASES, purpose="draft", accept=partial(can_be_holdout, project, skill))
    if not tasks:
        raise model.recorded(BadReply("the model set no task that could be a holdout", "Name a stronger model."))
    if len(tasks) < MIN_CASES:
        announce(f"warning: the model set only {counted(len(tasks), 'usable task')}; proof takes {MIN_CASES}.")
    drafted = [replace(task, source=f"model-drafted from {task.source}") for task in tasks]
    triggers = [case for case in _triggers(model, skill) if can_be_holdout(project, skill, case)]
    files = holdout_records(skill.name, [*drafted, *triggers])
    write_holdouts(project, files)
    return list(files)


def can_be_holdout(project: Project, skill: Skill, case: PromptCase | TriggerCase) -> bool:
    """Whether a model's case passes the screen for evidence.

    Evidence is screened more strictly than a model's reply: a made-up name or address is enough to stop it.
    """
    if isinstance(case, PromptCase) and is_worked_example(skill, case):
        return False
    return not exit_code(screen_files(holdout_records(skill.name, [case]), project.settings))


def holdout_records(name: str, cases: Sequence[PromptCase | TriggerCase]) -> dict[str, bytes]:
    return {f"{layout.HOLDOUTS}/{name}/{case.id}.yaml": dump_prompt_case(case) for case in cases}


def write_holdouts(project: Project, files: dict[str, bytes]) -> None:
    with project.locked():
        for path, data in files.items():
            write_file(layout.inside(project.root, path), data)


def _triggers(model: Model, skill: Skill) -> list[TriggerCase]:
    requests = list_of(TEXT, 1, TRIGGERS_EACH_WAY)
    request = Request(Role.CHALLENGER, prompt(__package__, "draft-triggers"), quoted(skill.text(SKILL_MD)))
    reply = model.json(request, object_of(should_select=requests, near_misses=requests), dict)
    both_ways = set(map(prompt_digest, reply["should_select"])) & set(map(prompt_digest, reply["near_misses"]))
    return [
        TriggerCase(f"trigger-{prompt_digest(text)[:10]}", text.strip(), key == "should_select", "model-drafted")
        for key, texts in reply.items()
        for text in texts
        if text.strip() and prompt_digest(text) not in both_ways
    ]
