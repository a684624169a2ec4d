"""Gathers the guards on offer for a draft."""

from collections.abc import Iterator, Sequence

from skillctl.rules.search.conditions.condition import Condition
from skillctl.rules.search.conditions.contexts import companions, exceptions, neighbours
from skillctl.rules.search.conditions.precautions import already_present, whole_gap, whole_key, whole_number
from skillctl.rules.search.conditions.scopes import parents, path_scopes, regions
from skillctl.rules.search.drafts import Draft
from skillctl.rules.search.tokens import stems
from skillctl.rules.search.trials import Site


def conditions(draft: Draft, good: Sequence[Site], bad: Sequence[Site]) -> Iterator[Condition]:
    """Candidates only: the caller tests each against every site."""
    hint = " ".join(dict.fromkeys(site.case.hint for site in good))
    named = stems(hint)
    yield from regions(draft, good[0])
    yield from path_scopes(draft, good, bad, hint)
    yield from parents(good[0], named)
    yield from whole_key(draft.rule)
    yield from whole_gap(draft.rule)
    yield from whole_number(draft.rule)
    if bad:
        yield from already_present(draft)
        yield from neighbours(good, named)
        yield from companions(draft.rule, good[0], named)
        yield from exceptions(bad, named)
