"""A rule, the problems that it finds, and the edits that repair them."""

from dataclasses import dataclass
from typing import NamedTuple

from skillctl._core.findings import Severity


class LintEdit(NamedTuple):
    """Replaces `text[start:end]` in the file of the problem."""

    start: int
    end: int
    replacement: str


@dataclass(frozen=True)
class Rename:
    to: str


@dataclass(frozen=True)
class MakeExecutable:
    path: str


@dataclass(frozen=True)
class Regenerate:
    """Writes a package's derived files again."""


Fix = LintEdit | Rename | MakeExecutable | Regenerate


class LintRule(NamedTuple):
    id: str
    severity: Severity
    summary: str
    remedy: str

    def at(
        self,
        path: str,
        line: int,
        message: str,
        *,
        remedy: str = "",
        fix: Fix | None = None,
        doubtful: bool = False,
        identity: str | None = None,
    ) -> "Problem":
        return Problem(
            self, path, line, message, remedy or self.remedy, fix, doubtful, message if identity is None else identity
        )


class Problem(NamedTuple):
    """What a rule found, before the settings and the baseline have had their say."""

    rule: LintRule
    path: str
    line: int
    message: str
    remedy: str
    fix: Fix | None
    doubtful: bool
    """It may be meant, or harm no host that the team uses. So it is a warning, even for a rule of errors."""
    identity: str
    """What a baseline knows it by: the message, unless that holds figures that drift."""
