"""An operation that changes state is followed by a way to tell that it worked."""

from collections.abc import Iterator

from skillctl._core.findings import Severity
from skillctl.checks.lint.rule import LintRule, Problem
from skillctl.checks.lint.target import LintTarget
from skillctl.skills.sections.contracts import state_change

UNVERIFIED = LintRule(
    "unverified-change",
    Severity.WARNING,
    "An operation changes state, and nothing verifies the result",
    "Add a step that says how to tell that it worked.",
)
RULES = (UNVERIFIED,)


def check(skill: LintTarget) -> Iterator[Problem]:
    """Report a skill's first unverified operation. One verifier at the end often serves them all."""
    if not state_change(
        skill.text
    ):  # true of most skills, which then need no sections, nor the time to load their cues
        return
    from skillctl.skills.sections.edges import unverified
    from skillctl.skills.sections.split import split_sections

    sections = unverified(tuple(split_sections(skill.document)))
    for section in sections[:1]:
        words = section.state_change or ""
        line = section.lines[0] + section.text.count("\n", 0, max(section.text.find(words), 0))
        more = f", nor {len(sections) - 1} more" if sections[1:] else ""
        message = f"`{words.replace('`', '')}` changes state, and no step verifies it{more}"
        yield UNVERIFIED.at(skill.path(), line, message, identity=words)
