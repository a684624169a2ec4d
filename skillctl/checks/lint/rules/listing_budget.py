"""All descriptions together fit the list that each host shows its model."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import replace

from skillctl._core import layout
from skillctl._core.findings import Severity
from skillctl.checks.lint.listing import ListingCost, ListingEntry, entry_of, listing_costs
from skillctl.checks.lint.paths import find_skills
from skillctl.checks.lint.rule import LintRule, Problem
from skillctl.checks.lint.target import LintTarget
from skillctl.skills.skill import SKILL_MD

LISTING_BUDGET = LintRule(
    "listing-budget",
    Severity.WARNING,
    "Names and descriptions together exceed a host's listing budget",
    "Past its budget a host cuts descriptions or leaves skills out. Shorten the longest, or retire unused skills.",
)
RULES = (LISTING_BUDGET,)


def check(chosen: Sequence[LintTarget], others: Sequence[LintTarget]) -> Iterator[Problem]:
    """Report a listing over a host's budget, for one skills directory. A change must add to the cost."""
    context = chosen[0].context
    entries = {skill: entry_of(skill.frontmatter) for skill in chosen}
    growth = _growth(chosen, list(entries.values()), others) if context.before else None
    if growth is not None and growth <= 0:
        return
    everything = [*entries.values(), *(entry_of(skill.frontmatter) for skill in others)]
    over = [cost for cost in listing_costs(everything, context.settings) if cost.is_over]
    if over:
        longest = max(chosen, key=lambda skill: len(entries[skill].description))
        change = f"; this change adds {growth:,}" if growth else ""
        message = (
            f"listing {len(everything):,} skills takes {max(cost.characters for cost in over):,} characters, "
            f"over the budget of {', '.join(map(_budget, over))}{change}"
        )
        yield LISTING_BUDGET.at(longest.path(), longest.frontmatter.line("description"), message, identity="")


def _budget(cost: ListingCost) -> str:
    count = f" or {cost.most_skills} skills" if cost.most_skills else ""
    return f"{cost.host.title} ({cost.budget:,}{count})"


def _growth(chosen: Sequence[LintTarget], entries: list[ListingEntry], others: Sequence[LintTarget]) -> int:
    context = chosen[0].context
    assert context.before is not None
    lost = [posixpath.dirname(path) for path in context.absent if posixpath.basename(path) == SKILL_MD]
    touched = [
        *(skill.directory for skill in chosen),
        *(path for path in lost if layout.is_under(path, chosen[0].skills_dir)),
    ]
    earlier = find_skills(replace(context, tree=context.before, before=None, absent={}), touched)
    untouched = {skill.directory for skill in others}
    replaced = [
        entry_of(skill.frontmatter) for directory, skill in earlier.skills.items() if directory not in untouched
    ]
    return sum(map(_size, entries)) - sum(map(_size, replaced))


def _size(entry: ListingEntry) -> int:
    return len(entry.name) + len(entry.description) + len(entry.when_to_use)
