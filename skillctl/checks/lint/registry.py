"""Every rule. A new one is a file under rules/, a line here, an entry in the settings' schema and a row in the docs."""

from skillctl.checks.lint.rules import (
    duplicates,
    fields,
    frontmatter,
    invisible_character,
    listing_budget,
    on_load,
    package,
    placement,
    references,
    skill_file,
    unverified_change,
)

SKILL_CHECKS = (
    skill_file.check,
    frontmatter.check,
    fields.check,
    references.check,
    placement.check,
    invisible_character.check,
    on_load.check,
    package.check,
    unverified_change.check,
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
    *unverified_change.RULES,
    *duplicates.RULES,
    *listing_budget.RULES,
)
