"""What an evaluation found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    BLOCKED = "blocked"
    """Could not be run here, which is neither of the others."""
    SKIPPED = "skipped"
    """Not run: no result could have proven the skill, or the case is advisory and there is no model."""


class Verdict(StrEnum):
    PROVEN = "proven"
    NOT_PROVEN = "not-proven"
    BLOCKED = "blocked"
    UNEVALUATED = "unevaluated"


@dataclass(frozen=True)
class CaseResult:
    id: str
    outcome: Outcome
    detail: str = ""
    """A diff or a cause, for a case that didn't pass."""


@dataclass(frozen=True)
class Evaluation:
    name: str
    verdict: Verdict
    summary: str
    """What was shown, and no more."""
    cases: tuple[CaseResult, ...] = ()
    gaps: tuple[str, ...] = ()
    """What stands between these results and proof."""
    notes: tuple[str, ...] = ()
    comparison: Mapping[str, object] | None = None
    """The paired test over the prompt cases, as JSON."""

    @property
    def passed(self) -> int:
        return sum(case.outcome is Outcome.PASS for case in self.cases)

    def as_json(self) -> dict[str, object]:
        return {
            "name": self.name,
            "verdict": self.verdict.value,
            "summary": self.summary,
            "passed": self.passed,
            "total": len(self.cases),
            "cases": [{"id": case.id, "outcome": case.outcome.value, "detail": case.detail} for case in self.cases],
            "gaps": list(self.gaps),
            "notes": list(self.notes),
            "comparison": self.comparison,
        }


def combined(name: str, parts: Sequence[Evaluation]) -> Evaluation:
    """Merge the evaluations of each kind of case. A failure outranks a case that couldn't run."""
    verdicts = {part.verdict for part in parts}
    ranked = (Verdict.NOT_PROVEN, Verdict.BLOCKED, Verdict.PROVEN)
    return Evaluation(
        name=name,
        verdict=next((verdict for verdict in ranked if verdict in verdicts), Verdict.UNEVALUATED),
        summary="; ".join(part.summary for part in parts) or "no holdouts",
        cases=tuple(case for part in parts for case in part.cases),
        gaps=tuple(dict.fromkeys(gap for part in parts for gap in part.gaps)),
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        comparison=next((part.comparison for part in parts if part.comparison), None),
    )
