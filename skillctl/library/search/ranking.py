"""Ranking skills for a task: the engine's score, and how much of a skill's name the task has."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

from skillctl.library.search.index import BODY, HEADINGS, REFERENCES, SUMMARY, Index
from skillctl.library.search.query import WeightedQuery, weight
from skillctl.library.search.terms import terms

_FIELDS = {SUMMARY: 1.0, HEADINGS: 0.3, BODY: 1.0, REFERENCES: 0.15}
_NAME = 0.3
"""What a whole name is worth, where the engine's best score is 1."""
_POOL = 20
_K1, _B = 1.2, 0.75  # BM25's usual constants

Matches = dict[str, float]
"""For each of the task's terms in a text, BM25's saturated frequency."""


@dataclass(frozen=True)
class SearchHit:
    directory: str
    score: float
    """From 0 to 1, where the best skill has 1."""
    named: float
    """The share of its name that the task has."""


def rank(query: WeightedQuery, index: Index) -> list[SearchHit]:
    found = index.search(query.boosts, _FIELDS, _POOL)
    best = max((one.score for one in found), default=0) or 1
    weigh = cache(partial(weight, index))  # candidates often have words of their names in common
    scored = []
    for one in found:
        name = {term: weigh(term) for term in terms(one.name)}
        named = sum(value for term, value in name.items() if term in query.weights) / (sum(name.values()) or 1)
        scored.append((one.score / best + _NAME * named, named, one))
    # Even ties are broken by content.
    scored.sort(key=lambda row: (-round(row[0], 5), row[2].checksum, row[2].directory))
    return [SearchHit(one.directory, total / scored[0][0], named) for total, named, one in scored]


def matches_in(words: Sequence[str], wanted: Mapping[str, object], typical_length: int) -> Matches:
    counts = Counter(filter(wanted.__contains__, words))
    norm = _K1 * (1 - _B + _B * len(words) / typical_length)
    return {term: count * (_K1 + 1) / (count + norm) for term, count in counts.items()}


def score(matches: Matches, weights: Mapping[str, float]) -> float:
    return sum(weights[term] * value for term, value in matches.items())
