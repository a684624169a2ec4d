"""Running a docket, and what its results mean for the command's exit code."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

from skillctl._core.findings import Exit
from skillctl._core.progress import Progress
from skillctl._core.repository import Project
from skillctl.evals.results import Evaluation, Verdict
from skillctl.evals.run import CaseFilter, run_suite, skill_descriptions
from skillctl.proposals.eval_plan import EvalPlan, EvalTarget

if TYPE_CHECKING:
    from skillctl.evals.harness import EvalOptions, Harness, OpenHarness
    from skillctl.model.budget import Budget


@dataclass(frozen=True)
class EvalRun:
    evaluations: list[Evaluation]
    budget: "Budget | None" = None
    """What was spent, if a model was used."""


def run_plan_in_hook(plan: EvalPlan, only: CaseFilter | None) -> EvalRun:
    """Run a plan without a model or an agent, as hooks must."""

    def left_to_the_gate() -> "Harness":
        from skillctl.model.config import read_config
        from skillctl.model.failures import ModelBlocked, NoModel

        # Without a model anywhere, file cases that no script can run fail here as they would there.
        kind = ModelBlocked if read_config(plan.settings) else NoModel
        raise kind("hooks never call a model")

    return EvalRun(_run(plan, left_to_the_gate, only))


def run_plan(
    project: Project,
    plan: EvalPlan,
    only: CaseFilter | None,
    options: "EvalOptions",
    progress: Progress,
    announce: Callable[[str], None],
) -> EvalRun:
    """Run a plan. One harness serves every skill, so that one budget covers the command."""
    opened: list[Harness] = []
    if options.agent:  # but SKILLCTL_AGENT alone spends nothing on what a script can run
        plan = replace(plan, targets=[replace(target, suite=target.suite.for_an_agent()) for target in plan.targets])

    @cache
    def harness() -> "Harness":
        from skillctl.evals.harness import open_harness
        from skillctl.evals.outbound import screen_suite

        opened.append(open_harness(project, "eval", options, plan.settings, progress, announce))
        for target in plan.targets:  # all now, or one skill would be sent before the next is refused
            screen_suite(opened[0], target.suite, target.skill, target.base)
        return opened[0]

    evaluations = _run(plan, harness, only)
    return EvalRun(evaluations, opened[0].model.budget if opened and opened[0].model else None)


def exit_code(evaluations: Sequence[Evaluation], *, in_hook: bool) -> Exit:
    verdicts = {evaluation.verdict for evaluation in evaluations}
    if Verdict.NOT_PROVEN in verdicts:
        return Exit.NOT_PROVEN
    return Exit.BLOCKED if Verdict.BLOCKED in verdicts and not in_hook else Exit.OK


def _run(plan: EvalPlan, harness: "OpenHarness", only: CaseFilter | None) -> list[Evaluation]:
    @cache
    def library() -> dict[str, str]:
        judged = {target.skill.name: target.skill.description for target in plan.targets}
        return skill_descriptions(plan.tree, plan.settings.skills_dir) | {
            name: text for name, text in judged.items() if text
        }

    evaluations = [
        (target, run_suite(target.suite, target.skill, target.base, harness, library, only)) for target in plan.targets
    ]
    # A skill whose cases all belong to the other half of the gate is that half's to report.
    return [
        _require_holdouts(plan, target, result) for target, result in evaluations if result.cases or not target.suite
    ]


def _require_holdouts(plan: EvalPlan, target: EvalTarget, evaluation: Evaluation) -> Evaluation:
    if target.suite.files or target.suite.prompts or not plan.settings.section("eval").get("require_holdouts"):
        return evaluation
    gap = f"eval.require_holdouts is set; `skillctl eval {evaluation.name} --draft` proposes some"
    return replace(evaluation, verdict=Verdict.NOT_PROVEN, gaps=(*evaluation.gaps, gap))
