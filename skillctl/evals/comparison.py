"""Prompt cases with a skill, against the same cases without it or with its base version."""

from collections.abc import Sequence
from dataclasses import dataclass

from skillctl._core.errors import Blocked, Refused
from skillctl._core.text import counted
from skillctl.evals import statistics
from skillctl.evals.executors import ModelExecutor
from skillctl.evals.harness import Harness
from skillctl.evals.judge import broken_assertions, check_judge, rubrics_met
from skillctl.evals.results import CaseResult, Outcome
from skillctl.evals.statistics import MIN_CASES, Effect
from skillctl.model.budget import TYPICAL_REPLY_TOKENS, estimate_tokens
from skillctl.model.failures import BudgetSpent
from skillctl.skills.evidence.prompts import PromptCase
from skillctl.skills.skill import Skill


@dataclass(frozen=True)
class Trial:
    flaws: tuple[str, ...] = ()
    error: str = ""
    """Why there is no grade. Such a trial is neither passed nor failed."""


@dataclass(frozen=True)
class PairedCase:
    id: str
    runs: int
    """Those in which both sides were graded."""
    passed: int
    baseline_passed: int
    errors: tuple[str, ...] = ()
    flaws: tuple[str, ...] = ()

    @property
    def result(self) -> CaseResult:
        if not self.runs:
            return CaseResult(self.id, Outcome.BLOCKED, self.errors[0])
        if 2 * self.passed > self.runs:
            return CaseResult(self.id, Outcome.PASS)
        return CaseResult(self.id, Outcome.FAIL, "\n".join(self.flaws))


@dataclass(frozen=True)
class Comparison:
    cases: tuple[PairedCase, ...]
    is_revision: bool
    executor: str

    @property
    def sample(self) -> int:
        return sum(case.runs > 0 for case in self.cases)

    @property
    def wins(self) -> int:
        return sum(case.passed > case.baseline_passed for case in self.cases)

    @property
    def losses(self) -> int:
        return sum(case.passed < case.baseline_passed for case in self.cases)

    @property
    def errors(self) -> int:
        return sum(len(case.errors) for case in self.cases)

    @property
    def verdict(self) -> Effect:
        return statistics.effect(self.wins, self.losses)

    @property
    def p_value(self) -> float:
        """For the direction in which the cases lean."""
        return statistics.p_value(max(self.wins, self.losses), min(self.wins, self.losses))

    @property
    def is_complete(self) -> bool:
        return self.sample == len(self.cases)

    @property
    def gap(self) -> str:
        """What stands between this and proof; empty if nothing does."""
        if not self.is_revision:
            return "" if self.verdict is Effect.BETTER else "it is not shown to be better than no skill"
        if self.verdict is Effect.WORSE:
            return "it is worse than the base version"
        if self.sample < MIN_CASES and self.losses > self.wins:
            return f"it lost more cases than it won, and it takes {MIN_CASES} cases to tell whether that is chance"
        return ""

    @property
    def proven(self) -> bool:
        return self.is_complete and not self.gap

    @property
    def tally(self) -> str:
        return f"won {self.wins} and lost {self.losses} of {counted(self.sample, 'case')}, p = {self.p_value:.2g}"

    @property
    def summary(self) -> str:
        if not self.is_complete:
            return f"{len(self.cases) - self.sample} of {counted(len(self.cases), 'prompt case')} could not run"
        against = "the base version" if self.is_revision else "no skill"
        finding = "inconclusive against" if self.verdict is Effect.INCONCLUSIVE else f"{self.verdict} than"
        left_out = f"; {counted(self.errors, 'trial')} met an error, counted for neither side" if self.errors else ""
        return f"{finding} {against} on {self.executor}: {self.tally}{left_out}"

    def as_json(self) -> dict[str, object]:
        return {
            "verdict": self.verdict.value if self.is_complete else "blocked",
            "against": "base" if self.is_revision else "none",
            "executor": self.executor,
            "sample": self.sample,
            "wins": self.wins,
            "losses": self.losses,
            "errors": self.errors,
            "p_value": self.p_value,
            "cases": [
                {"id": case.id, "runs": case.runs, "passed": case.passed, "baseline_passed": case.baseline_passed}
                for case in self.cases
            ],
        }


def compare_skill(harness: Harness, cases: Sequence[PromptCase], skill: Skill, base: Skill | None = None) -> Comparison:
    """Run the cases with the skill and with its base, and compare them.

    Raises `Blocked` if a control fails or the budget runs out; any other error costs only its own trial.
    """
    _announce_cost(harness, cases, (skill, base))
    if any(case.rubrics for case in cases):
        check_judge(harness.require_model())
    harness.check_executor()
    plan = [(side, case, run) for case in cases for run in range(harness.runs) for side in (skill, base)]
    # One goes ahead, so that a model that can't answer within the limit costs one reply, and not one for each trial.
    trials = [_trial(harness, *planned) for planned in plan[:1] if isinstance(harness.executor, ModelExecutor)]
    trials += harness.map(lambda planned: _trial(harness, *planned), plan[len(trials) :], f"Evaluating {skill.name}")
    pairs = iter(zip(trials[::2], trials[1::2], strict=True))
    paired = tuple(_pair_up(case, [next(pairs) for _ in range(harness.runs)]) for case in cases)
    return Comparison(paired, base is not None, harness.executor.name)


def _trial(harness: Harness, skill: Skill | None, case: PromptCase, run: int) -> Trial:
    try:
        answer = harness.executor.answer(skill, case, run)
        if (broken := broken_assertions(case.assertions, answer)) or not case.rubrics:
            return Trial(tuple(broken))
        try:
            met = rubrics_met(harness.require_model(), case, answer)
        except Refused:
            return Trial(error="the agent's answer can't be sent to the judge: the privacy filter stopped it")
    except BudgetSpent:
        raise
    except Blocked as error:
        return Trial(error=f"{error.message}\n{error.remedy}".strip())
    return Trial(tuple(f"not met: {rubric.criterion}" for rubric, ok in zip(case.rubrics, met, strict=True) if not ok))


def _pair_up(case: PromptCase, pairs: Sequence[tuple[Trial, Trial]]) -> PairedCase:
    """Pair the runs of both sides.

    An error takes its partner out too, so that both sides are scored on the same runs.
    """
    graded = [(ours, theirs) for ours, theirs in pairs if not ours.error and not theirs.error]
    return PairedCase(
        id=case.id,
        runs=len(graded),
        passed=sum(not ours.flaws for ours, _ in graded),
        baseline_passed=sum(not theirs.flaws for _, theirs in graded),
        errors=tuple(trial.error for pair in pairs for trial in pair if trial.error),
        flaws=next((ours.flaws for ours, _ in graded if ours.flaws), ()),
    )


def _announce_cost(harness: Harness, cases: Sequence[PromptCase], sides: Sequence[Skill | None]) -> None:
    executor, trials = harness.executor, harness.runs * len(sides)
    calls = trials * sum(bool(case.rubrics) for case in cases)
    tokens = calls * 2 * TYPICAL_REPLY_TOKENS
    if isinstance(executor, ModelExecutor):
        calls += trials * len(cases)
        one_case = sum(estimate_tokens(executor.instructions(side, "")) + TYPICAL_REPLY_TOKENS for side in sides)
        tokens += harness.runs * len(cases) * one_case
    else:
        harness.announce(f"Running {executor.name} {counted(trials * len(cases) + 1, 'time')}.")
    if harness.model and calls:
        harness.announce(harness.model.budget.forecast(calls, tokens))
