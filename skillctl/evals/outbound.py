"""Screening all that a suite would show to a model or an agent, before any of it is sent."""

from collections.abc import Iterator
from functools import cache

from skillctl._core.errors import refuse_errors
from skillctl._core.findings import Exit
from skillctl.checks.screen.run import screen_files
from skillctl.evals.executors import ModelExecutor, reference_texts
from skillctl.evals.harness import Harness, OpenHarness
from skillctl.evals.suite import Suite
from skillctl.model.client import require_local_model
from skillctl.skills.skill import SKILL_MD, Skill


def screened(open_harness: OpenHarness, suite: Suite, skill: Skill, base: Skill | None) -> OpenHarness:
    @cache
    def open_and_screen() -> Harness:
        harness = open_harness()
        screen_suite(harness, suite, skill, base)
        return harness

    return open_and_screen


def screen_suite(harness: Harness, suite: Suite, skill: Skill, base: Skill | None = None) -> None:
    """Screen the skill, its base and its cases before they are sent.

    Raises `Refused`, naming the file. A holdout that is only flagged as private is refused too.
    """
    if not suite.needs_executor(skill):
        return
    findings = screen_files(suite.sent, harness.settings)
    refuse_errors([finding for finding in findings if finding.code in (Exit.SENSITIVE, Exit.PRIVATE)])
    for name, text in _case_texts(suite):
        if harness.model:
            harness.model.screen(text, f"the holdout {name}")
    for version in (skill, base) if base and suite.prompts else (skill,):
        screen_skill(harness, version)


def screen_skill(harness: Harness, skill: Skill) -> None:
    """Screen a skill before a model gets it. An agent's trials do that for themselves."""
    model = harness.executor.model if isinstance(harness.executor, ModelExecutor) else None
    require_local_model(skill, model)
    if model:
        for path, text in {SKILL_MD: skill.text(SKILL_MD), **reference_texts(skill)}.items():
            model.screen(text, skill.path_of(path))


def _case_texts(suite: Suite) -> Iterator[tuple[str, str]]:
    """Yield each case's name and text.

    These include the cases of evals.json and of the base branch, which have no file among the holdouts.
    """
    for case in suite.prompts:
        yield case.id, "\n".join([case.prompt, *case.files.values(), *(rubric.criterion for rubric in case.rubrics)])
    yield from ((trigger.id, trigger.prompt) for trigger in suite.triggers)
