"""The paths, commands and symbols of the repository that a page names are still there."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from skillctl._core.findings import Severity
from skillctl.checks.lint.rule import LintEdit, LintRule, Problem
from skillctl.checks.lint.rules.references import MISSING
from skillctl.checks.lint.scope import LintScope
from skillctl.checks.lint.stale.definitions import Subject
from skillctl.checks.lint.target import LintTarget

if TYPE_CHECKING:
    from skillctl.checks.lint.stale.search import StaleReference

STALE_REFERENCE = LintRule(
    "stale-reference",
    Severity.ERROR,
    "A skill or instruction file names something that the repository no longer has",
    "Agents will look for it. Say what to use now, or remove the passage.",
)
RULES = (STALE_REFERENCE,)


def check(scope: LintScope, skills: Mapping[str, LintTarget]) -> Iterator[Problem]:
    reported = set()
    for stale in scope.stale_references():
        skill = skills.get(stale.page.skill) if stale.page.skill is not None else None
        is_learned = skill is not None and skill.is_drawn_from_evidence
        # A learned fix shows the code that it does away with.
        if skill and is_learned and stale.removal.subject is Subject.SYMBOL and skill.has_fix:
            continue
        mention, key = stale.mention, (stale.page.path, stale.mention.subject, stale.mention.name, stale.is_certain)
        if stale.successor or key not in reported:  # each place that can be fixed is a finding of its own
            reported.add(key)
            yield STALE_REFERENCE.at(
                stale.page.path,
                stale.line,
                _message(stale),
                remedy="Write the new name; `skillctl check --fix` does that." if stale.successor else "",
                fix=LintEdit(mention.start, mention.end, stale.successor) if stale.successor else None,
                doubtful=is_learned or not stale.is_certain,
                identity=mention.name,
            )


def without_repeats(problems: Sequence[Problem]) -> list[Problem]:
    """Where `missing-reference` finds the same path, keep the graver problem, or else the one that knows the cause."""

    def subject(problem: Problem) -> tuple[str, str]:
        return problem.path, problem.identity

    stale = {subject(problem): problem.doubtful for problem in problems if problem.rule is STALE_REFERENCE}
    errors = {subject(problem) for problem in problems if problem.rule is MISSING and not problem.doubtful}
    graver = {key for key, is_doubtful in stale.items() if is_doubtful and key in errors}
    dropped = {(STALE_REFERENCE if key in graver else MISSING, key) for key in stale}
    return [problem for problem in problems if (problem.rule, subject(problem)) not in dropped]


def _message(stale: "StaleReference") -> str:
    removal, name = stale.removal, stale.mention.name
    when = f"in commit {stale.commit}" if stale.commit else "by this change"
    verb = "was" if stale.commit else "is"
    if removal.subject is Subject.PATH:
        what, gone = f"`{name}`", "deleted"
        what += "" if name.strip("/") == removal.file else f" ({removal.file})"
    else:
        what, gone = f"the {removal.subject} `{name}`", f"removed from {removal.file}"
    return f"{what} {verb} {f'renamed to `{stale.successor}`' if stale.successor else gone} {when}"
