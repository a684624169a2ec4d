"""What an evaluation found."""

from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    BLOCKED = "blocked"
    """Could not be run here, which is neither of the others."""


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
        }
