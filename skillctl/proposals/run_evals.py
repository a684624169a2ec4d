"""Running a docket, and what its results mean for the command's exit code."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

from skillctl._core.findings import Exit
from skillctl._core.progress import Progress
from skillctl._core.repository import Project
from skillctl.evals.results import Evaluation, Verdict
from skillctl.evals.run import Only, library_of, run_suite
from skillctl.proposals.eval_plan import EvalPlan, EvalTarget

if TYPE_CHECKING:
    from skillctl.evals.harness import EvalOptions, Harness, OpenHarness
    from skillctl.model.budget import Budget


@dataclass(frozen=True)
class EvalRun:
    evaluations: list[Evaluation]
    budget: "Budget | None" = None
    """What was spent, if a model was used."""


def judge_in_hook(docket: EvalPlan, only: Only | None) -> EvalRun:
    """Hooks never call a model, nor start an agent."""

    def left_to_the_gate() -> "Harness":
        from skillctl.model.config import read_config
        from skillctl.model.failures import ModelBlocked, NoModel

        # Without a model anywhere, file cases that no script can run fail here as they would there.
        kind = ModelBlocked if read_config(docket.settings) else NoModel
        raise kind("hooks never call a model")

    return EvalRun(_run(docket, left_to_the_gate, only))


def judge(
    project: Project,
    docket: EvalPlan,
    only: Only | None,
    choices: "EvalOptions",
    progress: Progress,
    announce: Callable[[str], None],
) -> EvalRun:
    """One harness serves every skill, so that one budget covers the command."""
    opened: list[Harness] = []

    @cache
    def harness() -> "Harness":
        from skillctl.evals.harness import open_harness
        from skillctl.evals.outbound import screen_suite

        opened.append(open_harness(project, "eval", choices, docket.settings, progress, announce))
        for subject in docket.subjects:  # all now, or one skill would be sent before the next is refused
            screen_suite(opened[0], subject.suite, subject.skill, subject.base)
        return opened[0]

    evaluations = _run(docket, harness, only)
    return EvalRun(evaluations, opened[0].model.budget if opened and opened[0].model else None)


def exit_code(evaluations: Sequence[Evaluation], *, in_hook: bool) -> Exit:
    verdicts = {evaluation.verdict for evaluation in evaluations}
    if Verdict.NOT_PROVEN in verdicts:
        return Exit.NOT_PROVEN
    return Exit.BLOCKED if Verdict.BLOCKED in verdicts and not in_hook else Exit.OK


def _run(docket: EvalPlan, harness: "OpenHarness", only: Only | None) -> list[Evaluation]:
    @cache
    def library() -> dict[str, str]:
        judged = {subject.skill.name: subject.skill.description for subject in docket.subjects}
        return library_of(docket.tree, docket.settings.skills_dir) | {
            name: text for name, text in judged.items() if text
        }

    evaluations = [
        (subject, run_suite(subject.suite, subject.skill, subject.base, harness, library, only))
        for subject in docket.subjects
    ]
    # A skill whose cases all belong to the other half of the gate is that half's to report.
    return [_required(docket, subject, result) for subject, result in evaluations if result.cases or not subject.suite]


def _required(docket: EvalPlan, subject: EvalTarget, evaluation: Evaluation) -> Evaluation:
    if subject.suite.files or subject.suite.prompts or not docket.settings.section("eval").get("require_holdouts"):
        return evaluation
    gap = f"eval.require_holdouts is set; `skillctl eval {evaluation.name} --draft` proposes some"
    return replace(evaluation, verdict=Verdict.NOT_PROVEN, gaps=(*evaluation.gaps, gap))
