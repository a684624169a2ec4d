"""Who answers and who judges, and the controls that show they work before anything is scored."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from skillctl._core.filetree import File
from skillctl._core.progress import Item, Progress, silent
from skillctl._core.repository import Project
from skillctl._core.settings import Settings
from skillctl.evals.executors import Executor, ModelExecutor
from skillctl.evals.judge import ControlFailed, broken_assertions
from skillctl.model.client import Model, prompt
from skillctl.model.connect import open_model, why_no_model
from skillctl.model.failures import NoModel
from skillctl.model.parallel import Result, in_parallel
from skillctl.skills.evidence.prompts import Assertion, PromptCase
from skillctl.skills.skill import SKILL_MD, Skill

_AGENTS_AT_ONCE = 4
_CONTROL_TRIES = 3
"""Answers are sampled, so one miss doesn't show a broken harness; and the answer can't be guessed."""
_CONTROL = PromptCase("control", "What is the team's mascot?", assertions=(Assertion("contains", "walrus"),))


@dataclass(frozen=True)
class Harness:
    executor: Executor
    model: Model | None
    """An agent needs none for cases that have only assertions."""
    runs: int = 1
    progress: Progress = silent
    announce: Callable[[str], None] = lambda _: None
    """Told what is about to be spent."""
    even_if_small: bool = False
    """Run a suite that has too few cases to prove anything."""
    settings: Settings = field(default_factory=Settings)

    @classmethod
    def of(
        cls, model: Model, runs: int = 1, progress: Progress = silent, announce: Callable[[str], None] = lambda _: None
    ) -> "Harness":
        return cls(ModelExecutor(model), model, runs, progress, announce, settings=model.settings)

    def require_model(self) -> Model:
        if self.model is None:
            raise NoModel("rubrics and trigger cases need a model, and none is set", "Set SKILLCTL_MODEL and its key.")
        return self.model

    def map(self, work: Callable[[Item], Result], items: Iterable[Item], label: str) -> list[Result]:
        is_model = isinstance(self.executor, ModelExecutor)
        workers = self.require_model().config.limits.concurrency if is_model else _AGENTS_AT_ONCE
        return in_parallel(work, items, workers, label, self.progress)

    def check_executor(self) -> None:
        """Run the positive control: a question that can be answered only from a skill."""
        skill = Skill("team-mascot", {SKILL_MD: File(prompt(__package__, "control-skill").encode())})
        answers = (self.executor.answer(skill, _CONTROL, run) for run in range(_CONTROL_TRIES))
        if any(not broken_assertions(_CONTROL.assertions, answer) for answer in answers):
            return
        for run in range(_CONTROL_TRIES):
            self.executor.forget(skill, _CONTROL, run)
        error = ControlFailed(
            f"{self.executor.name} didn't use a control skill that gave it the answer, so nothing was scored",
            "Use a stronger model, or an agent command that loads skills and prints its answer.",
        )
        raise self.model.recorded(error) if self.model else error


OpenHarness = Callable[[], Harness]
"""Called only when a case needs a harness. Raises `Blocked` with the reason if there is none."""


@dataclass(frozen=True)
class EvalOptions:
    """What the user asked for on the command line."""

    agent: str = ""
    model: str = ""
    runs: int | None = None
    even_if_small: bool = False


def open_harness(
    project: Project,
    command: str,
    options: EvalOptions | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
    announce: Callable[[str], None] = lambda _: None,
) -> Harness:
    """Set up the executor and the judge. Raises `NoModel` where nothing can execute a case."""
    settings, options = settings or project.settings, options or EvalOptions()
    agent = options.agent or ("" if options.model else os.environ.get("SKILLCTL_AGENT", "")).strip()
    executor: Executor
    if agent:
        from skillctl.evals.agent import agent_executor

        executor = agent_executor(agent, project)
        model = None if why_no_model(settings) else open_model(project, command, settings)
    else:
        model = open_model(project, command, settings, executor=options.model)
        executor = ModelExecutor(model)
    runs = options.runs or settings.section("eval").get("runs", 1)
    return Harness(executor, model, runs, progress, announce, options.even_if_small, settings)
