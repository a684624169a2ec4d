"""Exit codes, and the findings that lead to them."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, StrEnum


class Exit(IntEnum):
    """The exit codes of every command."""

    OK = 0
    FAILED = 1
    USAGE = 2
    BLOCKED = 3
    EVIDENCE_POOR = 51
    SENSITIVE = 52
    PRIVATE = 53
    NOT_PROVEN = 54


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"


@dataclass(frozen=True)
class Finding:
    """One problem in a file: where it is, what it is, and what to do next."""

    rule: str
    severity: Severity
    path: str
    line: int
    message: str
    remedy: str = ""
    code: Exit = Exit.FAILED
    """What the command exits with, if this is an error."""
    fingerprint: str = ""
    """Names this finding in a waiver or a baseline, where it can be waived."""

    def __str__(self) -> str:
        head = f"{self.path}:{self.line}: {self.severity} {self.rule}: {self.message}"
        return f"{head}\n  {self.remedy}" if self.remedy else head

    def as_json(self) -> dict[str, object]:
        return {
            "rule": self.rule,
            "severity": self.severity.value,
            "path": self.path,
            "line": self.line,
            "message": self.message,
            "remedy": self.remedy,
            "fingerprint": self.fingerprint,
        }


def exit_code(findings: Iterable[Finding]) -> Exit:
    """Return the code of the most severe error: 53 beats 52 beats 51 beats 1."""
    return max((finding.code for finding in findings if finding.severity is Severity.ERROR), default=Exit.OK)
