"""Finds the cheapest template that writes every window's new text from literal text and sources."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from math import inf
from operator import add, contains, getitem
from typing import NamedTuple

from skillctl.learn.distill.text_rules.budget import SearchBudget
from skillctl.learn.distill.text_rules.sources import ValueSource
from skillctl.learn.distill.text_rules.tokens import is_word, tokenize_finely
from skillctl.skills.fix.text.clock import Meter
from skillctl.skills.fix.text.syntax import ListValue, Lookup, escape

MOST_STATES = 3000

Positions = tuple[int, ...]


class ReplacementTemplate(NamedTuple):
    """`cost` is that of the sources used; literal text is free once it has been chosen."""

    source: str = ""
    values: tuple[Lookup | ListValue, ...] = ()
    cost: float = 0.0


def write_template(
    news: tuple[str, ...], sources: Iterable[ValueSource], budget: SearchBudget
) -> ReplacementTemplate | None:
    """Find the shortest template for all the new texts at once. Copying beats spelling out, so it generalises."""
    useful = (source for source in sources if any(source.texts) and all(map(contains, news, source.texts)))
    return budget.memoized(_shortest, news, tuple(useful), budget)


def _shortest(news: tuple[str, ...], useful: tuple[ValueSource, ...], meter: Meter) -> ReplacementTemplate | None:
    sources, steps = _without_dearer_twins(useful), 2 + len(useful) // 4
    tokens = [_tokens_by_offset(new) for new in news]
    goal = tuple(map(len, news))
    start: Positions = (0,) * len(news)
    queue, seen, pushed = [(0.0, 0, start, ReplacementTemplate())], set[Positions](), 0
    while queue and len(seen) < MOST_STATES:
        price, _, positions, template = heapq.heappop(queue)
        if positions == goal:
            return template
        if positions in seen:
            continue
        seen.add(positions)
        meter.tick(steps)
        for step_price, texts, longer in _steps(template, positions, news, tokens, sources):
            reached = tuple(map(add, positions, map(len, texts)))
            if all(map(contains, tokens, reached)):
                pushed += 1
                heapq.heappush(queue, (price + step_price, pushed, reached, longer))
    return None


def _without_dearer_twins(sources: Iterable[ValueSource]) -> list[ValueSource]:
    """Drop each source that an earlier one, which needs no value defined, always beats. Most conversions do nothing."""
    kept, cheapest = [], dict[tuple[str, ...], float]()
    for source in sources:
        if source.cost < cheapest.get(source.texts, inf):
            kept.append(source)
            cheapest |= {} if source.value else {source.texts: source.cost}
    return kept


@lru_cache(maxsize=1024)
def _tokens_by_offset(text: str) -> dict[int, str]:
    tokens = tokenize_finely(text)
    return dict(zip([0, *accumulate(map(len, tokens))], [*tokens, ""], strict=True))


def _steps(
    template: ReplacementTemplate,
    positions: Positions,
    news: tuple[str, ...],
    tokens: Sequence[dict[int, str]],
    sources: Sequence[ValueSource],
) -> Iterator[tuple[float, tuple[str, ...], ReplacementTemplate]]:
    upcoming = tuple(map(getitem, tokens, positions))
    if upcoming[0] and len(set(upcoming)) == 1:
        longer = ReplacementTemplate(template.source + escape(upcoming[0]), template.values, template.cost)
        yield (2.0 if is_word(upcoming[0]) else 0.05), upcoming, longer
    first, position = news[0], positions[0]
    for source in sources:
        if first.startswith(source.texts[0], position) and all(map(str.startswith, news, source.texts, positions)):
            others = [value for value in template.values if value != source.value]
            if source.value and any(value.name == source.value.name for value in others):
                continue
            values = (*others, source.value) if source.value else template.values
            yield (
                source.cost,
                source.texts,
                ReplacementTemplate(f"{template.source}«{source.slot}»", values, template.cost + source.cost),
            )
