"""Pairing each clause of a skill with its earlier version, wherever it stands."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import chain

from skillctl.proposals.review.clauses import Clause
from skillctl.skills.similarity import dice_coefficient

_RELATED = 0.5
# A term in more clauses than this tells none apart, and following it up would take quadratic time.
_COMMON = 60
_MAX_COMPARED = 8


def match_clauses(before: Sequence[Clause], after: Sequence[Clause]) -> dict[int, int]:
    """Map indexes of `before` to those of `after`, one to one: equal clauses, then like ones, then by place."""
    pairs = dict(_equal(before, after))
    taken = set(pairs.values())
    old = [index for index in range(len(before)) if index not in pairs]
    new = [index for index in range(len(after)) if index not in taken]
    for _, _, i, j in sorted(_alike(before, after, old, new)):
        if i not in pairs and j not in taken:
            pairs[i] = j
            taken.add(j)
    edges = {-1: -1, len(before): len(after), **pairs}
    for i in old:
        j = edges.get(i - 1, len(after)) + 1
        is_between = i not in pairs and j not in taken and edges.get(i + 1) == j + 1 <= len(after)
        if is_between and _form(before[i]) == _form(after[j]):
            pairs[i] = j
    return dict(sorted(pairs.items()))


def _equal(before: Sequence[Clause], after: Sequence[Clause]) -> Iterator[tuple[int, int]]:
    """Pair equal clauses. Repeats are told apart by their headings and their neighbours."""
    old, new = dict.fromkeys(range(len(before))), dict.fromkeys(range(len(after)))
    for by_title, neighbour in ((True, -1), (True, 1), (True, 0), (False, -1), (False, 1), (False, 0)):
        waiting: dict[object, deque[int]] = defaultdict(deque)
        for j in new:
            waiting[_surroundings(after, j, neighbour, by_title)].append(j)
        for i in list(old):
            if found := waiting.get(_surroundings(before, i, neighbour, by_title)):
                j = found.popleft()
                del old[i], new[j]
                yield i, j


def _surroundings(clauses: Sequence[Clause], index: int, neighbour: int, by_title: bool) -> object:
    clause = clauses[index]
    beside = clauses[(index + neighbour) % len(clauses)]
    return clause.is_code, clause.identity, beside.identity, by_title and clause.title


def _alike(
    before: Sequence[Clause], after: Sequence[Clause], old: Sequence[int], new: Sequence[int]
) -> Iterator[tuple[float, bool, int, int]]:
    """Yield pairs that share many terms, behind keys that sort the likeliest first."""
    holders = defaultdict(list)
    for j in new:
        for term in after[j].terms:
            holders[_form(after[j]), term].append(j)
    for i in old:
        lists = (holders[_form(before[i]), term] for term in sorted(before[i].terms))
        rare = chain.from_iterable(found for found in lists if len(found) <= _COMMON)
        for j, _ in Counter(rare).most_common(_MAX_COMPARED):
            if (shared := dice_coefficient(before[i].terms, after[j].terms)) >= _RELATED:
                yield -shared, before[i].title != after[j].title, i, j


def _form(clause: Clause) -> tuple[bool, bool]:
    return clause.is_code, clause.is_heading
