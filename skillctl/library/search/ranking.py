"""Ranking skills for a task: the engine's score for the whole skill, fused with what its sections and name add."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import pairwise
from operator import mul
from typing import NamedTuple

from skillctl.library.database import Database, StoredSkill
from skillctl.library.search.index import BODY, HEADINGS, SUMMARY, Index
from skillctl.library.search.query import WeightedQuery, weight
from skillctl.library.search.terms import terms

_FIELDS = {SUMMARY: 1.0, HEADINGS: 0.3, BODY: 1.0}
# Each signal is scaled so that the best candidate has 1.
_SIGNALS = {"skill": 2.0, "section": 1.0, "phrases": 0.5, "name": 0.75}
_POOL = 20
_K1, _B = 1.2, 0.75  # BM25's usual constants
_TYPICAL_SECTION_TERMS = 50
_TYPICAL_SKILL_TERMS = 800

Matches = dict[str, float]
"""For each of the task's terms in a section, BM25's saturated frequency."""


@dataclass(frozen=True)
class SearchHit:
    skill: StoredSkill
    score: float
    """From 0 to 1, where the best skill has 1."""
    sections: tuple[Matches, ...]

    @property
    def terms(self) -> set[str]:
        return {term for matches in self.sections for term in matches}


class _SectionScore(NamedTuple):
    """A section, as it bears on the task."""

    matches: Matches
    score: float
    phrases: set[tuple[str, str]]
    length: int


def rank(query: WeightedQuery, index: Index, database: Database, *, sections: bool = True) -> list[SearchHit]:
    # Candidates often have sections and words of their names in common.
    read, weigh = cache(partial(_read, query)), cache(partial(weight, index))
    hits, measures = [], []
    for directory, whole in index.search(query.boosts, _FIELDS, _POOL).items():
        skill = database.skill(directory)
        readings = [read(skill.text[start:end]) for start, end in pairwise((0, *skill.ends))]
        name = {term: weigh(term) for term in terms(skill.name)}
        hits.append(SearchHit(skill, 0, tuple(reading.matches for reading in readings)))
        measures.append({"skill": whole} | _measure(query, readings, name))
    totals = _fuse(measures, _SIGNALS if sections else _SIGNALS | {"section": 0})
    hits = [replace(hit, score=total / max(totals)) for hit, total in zip(hits, totals, strict=True)]
    # Even ties are broken by content.
    return sorted(hits, key=lambda hit: (-round(hit.score, 5), hit.skill.checksum, hit.skill.directory))


def score(matches: Matches, weights: Mapping[str, float]) -> float:
    return float(sum(map(mul, map(weights.__getitem__, matches), matches.values())))


def _read(query: WeightedQuery, text: str) -> _SectionScore:
    words = terms(text)
    counts = Counter(filter(query.weights.__contains__, words))
    matches = {term: _saturated(count, len(words) / _TYPICAL_SECTION_TERMS) for term, count in counts.items()}
    return _SectionScore(matches, score(matches, query.weights), query.phrases.keys() & pairwise(words), len(words))


def _measure(query: WeightedQuery, readings: Sequence[_SectionScore], name: Mapping[str, float]) -> dict[str, float]:
    phrases = sorted({phrase for reading in readings for phrase in reading.phrases})
    length = sum(reading.length for reading in readings)
    return {
        "section": max((reading.score for reading in readings), default=0),
        "phrases": sum(query.phrases[phrase] for phrase in phrases) * _saturated(1, length / _TYPICAL_SKILL_TERMS),
        "name": sum(value for term, value in name.items() if term in query.weights) / (sum(name.values()) or 1),
    }


def _fuse(measures: Sequence[Mapping[str, float]], signals: Mapping[str, float]) -> list[float]:
    """Fuse scaled scores, not ranks: the gaps between them say later how sure the ranking is."""
    best = {signal: max((values[signal] for values in measures), default=0) or 1 for signal in signals}
    best["name"] = 1  # a share already
    return [sum(share * values[signal] / best[signal] for signal, share in signals.items()) for values in measures]


def _saturated(count: int, relative_length: float) -> float:
    return count * (_K1 + 1) / (count + _K1 * (1 - _B + _B * relative_length))
