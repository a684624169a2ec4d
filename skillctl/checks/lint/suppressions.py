"""The team's say on a problem: its severity by the settings, and the paths and comments that silence it."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from skillctl._core.errors import SkillctlError
from skillctl._core.findings import Finding, Severity
from skillctl._core.globs import path_matcher
from skillctl._core.text import digest
from skillctl.checks.lint.context import LintContext
from skillctl.checks.lint.rule import Problem

_COMMENT = re.compile(r"(?:<!--|#) *skillctl-ignore(-file)?: *([a-z][a-z, -]*[a-z])")
_WHOLE_FILE = 0


@dataclass(frozen=True)
class Suppressions:
    context: LintContext
    texts: Mapping[str, str] = field(default_factory=dict)
    """Files that have been read already, by path."""
    _comments: dict[str, set[tuple[str, int]]] = field(default_factory=dict)

    def apply(self, problem: Problem) -> Finding | None:
        rule = problem.rule
        chosen = self._severities.get(rule.id, rule.severity)
        if chosen in ("off", False):  # YAML reads a bare `off` as false
            return None
        severity = Severity.WARNING if problem.doubtful and rule.severity is Severity.ERROR else Severity(chosen)
        path = problem.path.removeprefix(f"{self.context.home}/")
        if self._ignores and any(matches(path) for rules, matches in self._ignores if not rules or rule.id in rules):
            return None
        # A comment travels with the pull request that it excuses, so errors answer to the settings alone.
        if severity is Severity.WARNING and self._is_silenced(problem):
            return None
        fingerprint = digest(os.fsencode(f"{rule.id}\n{path}\n{problem.identity}"))[:12]
        shown = self.context.shown(problem.path)
        return Finding(rule.id, severity, shown, problem.line, problem.message, problem.remedy, fingerprint=fingerprint)

    @cached_property
    def _severities(self) -> Mapping[str, str]:
        return self.context.settings.section("check").get("rules") or {}

    @cached_property
    def _ignores(self) -> list[tuple[list[str], Callable[[str], bool]]]:
        entries = self.context.settings.section("check").get("ignore") or ()
        return [(entry.get("rules", []), path_matcher(entry["paths"], "check.ignore")) for entry in entries]

    def _is_silenced(self, problem: Problem) -> bool:
        if problem.path not in self._comments:
            self._comments[problem.path] = self._read_comments(problem.path)
        silenced = self._comments[problem.path]
        return (problem.rule.id, problem.line) in silenced or (problem.rule.id, _WHOLE_FILE) in silenced

    def _read_comments(self, path: str) -> set[tuple[str, int]]:
        """Read which rules a file's comments suppress, and on which lines.

        A comment covers its own line and the next that has text, or all of a code block that starts there.
        """
        try:
            text = self.texts.get(path) or self.context.tree.read(path).decode(errors="replace")
        except (OSError, SkillctlError):
            return set()
        lines = text.split("\n") if "skillctl-ignore" in text else []
        silenced = set()
        for number, line in enumerate(lines, 1):
            if comment := _COMMENT.search(line):
                covered = [_WHOLE_FILE] if comment[1] else range(number, _last_covered(lines, number) + 1)
                silenced |= {(rule, at) for rule in comment[2].replace(",", " ").split() for at in covered}
        return silenced


def _last_covered(lines: list[str], comment_line: int) -> int:
    later = ((index + 1, lines[index].strip()) for index in range(comment_line, len(lines)) if lines[index].strip())
    number, text = next(later, (comment_line, ""))
    if text.startswith(("```", "~~~")):
        return next((closing for closing, line in later if line.startswith(text[:3])), number)
    return number
