"""Ranking skills for a task: by the engine's score, and by how much of a skill's name and wording the task has."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from skillctl.library.database import StoredSkill
from skillctl.library.search.description import purpose
from skillctl.library.search.index import BODY, HEADINGS, REFERENCES, SUMMARY, Found, Index
from skillctl.library.search.query import WeightedQuery, weight
from skillctl.library.search.terms import terms
from skillctl.skills import frontmatter

TYPICAL_SKILL_TERMS = 1000

_FIELDS = {SUMMARY: 1.0, HEADINGS: 0.3, BODY: 1.0, REFERENCES: 0.15}
_NAME, _PHRASES = 0.25, 0.43  # from benchmarks/fit_ranking.py
_POOL = 10
_K1, _B = 1.2, 0.75  # BM25's usual constants

Matches = dict[str, float]
"""For each of the task's terms in a text, BM25's saturated frequency."""

cached_terms = lru_cache(maxsize=256)(terms)


class Evidence(NamedTuple):
    lead: float
    """How far the engine's score is above what a skill gets by chance, where its best score is 1."""
    named: float
    """The share of the skill's name that the task has."""
    phrases: float
    """How much of the task's wording the skill has."""


@dataclass(frozen=True)
class SearchHit:
    directory: str
    score: float
    """From 0 to 1, where the best skill has 1."""
    evidence: Evidence


def rank(query: WeightedQuery, index: Index, skill_in: Callable[[str], StoredSkill]) -> list[SearchHit]:
    """Rerank the engine's best skills. Their text is read for phrases, since positions would make the index dearer."""
    found = index.search(query.boosts, _FIELDS, _POOL)
    best = max((one.score for one in found), default=0) or 1
    # What a skill scores by chance differs from task to task; the tenth best shows it.
    background = found[-1].score / best if len(found) == _POOL else 0
    weigh = cache(partial(weight, index))  # candidates often have words of their names in common
    scored: list[tuple[float, Evidence, Found]] = []
    for one in found:
        name = {term: weigh(term) for term in terms(one.name)}
        named = sum(value for term, value in name.items() if term in query.weights) / (sum(name.values()) or 1)
        evidence = Evidence(one.score / best - background, named, _phrases(query, skill_terms(skill_in(one.directory))))
        scored.append((one.score / best + _NAME * named + _PHRASES * evidence.phrases, evidence, one))
    # Even ties are broken by content.
    scored.sort(key=lambda row: (-round(row[0], 5), row[2].checksum, row[2].directory))
    return [SearchHit(one.directory, total / scored[0][0], evidence) for total, evidence, one in scored]


def skill_terms(skill: StoredSkill) -> list[str]:
    """Return the terms of a skill's name, purpose and body."""
    return cached_terms(f"{skill.name}\n{purpose(skill.description)}\n{frontmatter.split(skill.text)[1]}")


def _phrases(query: WeightedQuery, words: Sequence[str]) -> float:
    """Count the task's pairs of words in a text, discounting what a long task and a long text share by chance."""
    chance = math.sqrt((1 + len(query.phrases)) * math.sqrt(1 + len(words) / TYPICAL_SKILL_TERMS))
    return len(query.phrases.intersection(pairwise(words))) / chance


def matches_in(words: Sequence[str], wanted: Mapping[str, object], typical_length: int, k1: float = _K1) -> Matches:
    counts = Counter(filter(wanted.__contains__, words))
    norm = k1 * (1 - _B + _B * len(words) / typical_length)
    return {term: count * (k1 + 1) / (count + norm) for term, count in counts.items()}


def score(matches: Matches, weights: Mapping[str, float]) -> float:
    return sum(weights[term] * value for term, value in matches.items())
