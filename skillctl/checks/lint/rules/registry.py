"""Every rule. A new one is a file under rules/, a line here, an entry in the settings' schema and a row in the docs."""

from skillctl._core.errors import BadInput
from skillctl.checks.lint.rule import MakeExecutable, Problem, Regenerate
from skillctl.checks.lint.rules import (
    contradiction,
    duplicates,
    fields,
    frontmatter,
    host_quirks,
    invisible_character,
    listing_budget,
    not_executable,
    on_load,
    overlap,
    package,
    placement,
    references,
    skill_file,
    stale_reference,
)
from skillctl.checks.lint.target import LintTarget

_SKILL_CHECKS = (
    skill_file.check,
    frontmatter.check,
    fields.check,
    references.check,
    placement.check,
    invisible_character.check,
    on_load.check,
    host_quirks.check,
    not_executable.check,
    overlap.check,
    package.check,
)
"""The checks that look at one skill alone."""

RULES = (
    *skill_file.RULES,
    *frontmatter.RULES,
    *fields.RULES,
    *references.RULES,
    *placement.RULES,
    *invisible_character.RULES,
    *on_load.RULES,
    *package.RULES,
    *stale_reference.RULES,
    *host_quirks.RULES,
    *not_executable.RULES,
    *contradiction.RULES,
    *overlap.RULES,
    *duplicates.RULES,
    *listing_budget.RULES,
)


def problems_of(skill: LintTarget) -> list[Problem]:
    """Return what the rules find in one skill alone."""
    problems: list[Problem] = []
    for check in _SKILL_CHECKS:
        try:
            problems += check(skill)
        except BadInput as error:
            problems.append(skill_file.unreadable(error))
        except OSError as error:
            problems.append(skill_file.UNREADABLE.at(skill.path(), 1, f"a file can't be read: {error.strerror}"))
    skill.forget_document()
    return [_at_the_source(skill, problem) for problem in problems] if skill.is_package else problems


def _at_the_source(skill: LintTarget, problem: Problem) -> Problem:
    if problem.path != skill.path() or isinstance(problem.fix, Regenerate | MakeExecutable):
        return problem
    remedy = f"{problem.remedy} This file is generated: edit work.md, persona.md or meta.json."
    return problem._replace(remedy=remedy, fix=None)
