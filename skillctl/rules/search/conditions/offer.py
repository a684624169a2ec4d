"""Gathers the guards on offer for a draft."""

from collections.abc import Iterator, Sequence

from skillctl.rules.search.conditions.condition import Condition
from skillctl.rules.search.conditions.contexts import companions, exceptions, named_neighbour, neighbours
from skillctl.rules.search.conditions.precautions import already_present, precautions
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
    yield from precautions(draft.rule)
    yield from named_neighbour(good, named)
    if bad:
        yield from already_present(draft)
        yield from neighbours(good, named)
        yield from companions(draft.rule, good[0], named)
        yield from exceptions(draft.rule, good, bad, named)
