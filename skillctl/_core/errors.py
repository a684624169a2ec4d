"""The expected failures. The command line turns each into a message and an exit code."""

from collections.abc import Sequence

from skillctl._core.findings import Exit, Finding, Severity, exit_code


class SkillctlError(Exception):
    """A failure with a message for the user, a remedy, and an exit code."""

    code = Exit.FAILED
    findings: Sequence[Finding] = ()

    def __init__(self, message: str, remedy: str = "") -> None:
        super().__init__(message, remedy)
        self.message = message
        self.remedy = remedy

    def __str__(self) -> str:
        return self.message


class BadInput(SkillctlError):
    """A file that can't be read as what it should be."""

    def __init__(self, path: str, line: int, message: str, remedy: str = "") -> None:
        super().__init__(f"{path}:{line}: {message}", remedy)
        self.args = (path, line, message, remedy)  # lets the error cross a process boundary
        self.finding = Finding("unreadable", Severity.ERROR, path, line, message, remedy)
        self.findings = (self.finding,)


class WrongUsage(SkillctlError):
    """Arguments or options that are invalid, or don't go together."""

    code = Exit.USAGE


class Blocked(SkillctlError):
    """Something outside failed: the model, GitHub, git or the sandbox. Never a pass, never a failed case."""

    code = Exit.BLOCKED


class NotProven(SkillctlError):
    """A skill whose holdouts failed, or are missing."""

    code = Exit.NOT_PROVEN


class Refused(SkillctlError):
    """Findings that stop a command before it writes or sends anything."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        super().__init__("refused; nothing was written or sent")
        self.args = (findings,)
        self.findings = findings
        self.code = exit_code(findings)


def refuse_errors(findings: Sequence[Finding]) -> None:
    """Raise Refused if any finding is an error."""
    if exit_code(findings):
        raise Refused(findings)
