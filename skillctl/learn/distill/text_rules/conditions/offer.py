"""Gathers the guards on offer for a draft."""

from collections.abc import Iterator, Sequence

from skillctl.learn.distill.text_rules.conditions.condition import Condition
from skillctl.learn.distill.text_rules.conditions.contexts import companions, exceptions, neighbours, whole_name
from skillctl.learn.distill.text_rules.conditions.precautions import already_present, whole_gap, whole_key, whole_number
from skillctl.learn.distill.text_rules.conditions.scopes import parents, path_scopes, regions
from skillctl.learn.distill.text_rules.drafts import TextDraft
from skillctl.learn.distill.text_rules.tokens import stems
from skillctl.learn.distill.text_rules.trials import MatchSite


def conditions(draft: TextDraft, good: Sequence[MatchSite], bad: Sequence[MatchSite]) -> Iterator[Condition]:
    """List the guards worth trying. The caller tests each against every site."""
    hint = " ".join(dict.fromkeys(site.case.hint for site in good))
    named = stems(hint)
    yield from regions(draft, good[0])
    yield from path_scopes(draft, good, bad, hint)
    yield from parents(good[0], named)
    yield from whole_key(draft.rule)
    yield from whole_name(good)
    yield from whole_gap(draft.rule)
    yield from whole_number(draft.rule)
    if bad:
        yield from already_present(draft)
        yield from neighbours(good, named)
        yield from companions(draft.rule, good[0], named)
        yield from exceptions(bad, named)
