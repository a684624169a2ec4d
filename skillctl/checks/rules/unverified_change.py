"""An operation that changes state is followed by a way to tell that it worked."""

from collections.abc import Iterator

from skillctl.base.findings import Severity
from skillctl.checks.rule import Problem, Rule
from skillctl.checks.subject import Subject
from skillctl.sections.graph import unverified

UNVERIFIED = Rule(
    "unverified-change",
    Severity.WARNING,
    "An operation changes state, and nothing verifies the result",
    "Add a step that says how to tell that it worked.",
)
RULES = (UNVERIFIED,)


def check(skill: Subject) -> Iterator[Problem]:
    for section in unverified(skill.graph):
        words = section.state_change or ""
        line = section.lines[0] + section.text.count("\n", 0, max(section.text.find(words), 0))
        yield UNVERIFIED.at(skill.path(), line, f"`{words.replace('`', '')}` changes state, and no step verifies it")
