"""Ranking skills for a task: the engine's score for the whole skill, fused with what its sections and name add."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from skillctl.library.anchors import Anchors, weight
from skillctl.library.database import Database, Stored
from skillctl.library.index import BODY, HEADINGS, SUMMARY, Index
from skillctl.library.terms import terms

FIELDS = {SUMMARY: 1.0, HEADINGS: 0.3, BODY: 1.0}
# Each signal is scaled so that the best candidate has 1.
SIGNALS = {"skill": 2.0, "section": 1.0, "phrases": 0.5, "name": 0.75}
POOL = 20
_K1, _B = 1.2, 0.75  # BM25's usual constants
_TYPICAL_SECTION_TERMS = 50
_TYPICAL_SKILL_TERMS = 800

Matches = dict[str, float]
"""For each of the task's terms in a section, BM25's saturated frequency."""


@dataclass(frozen=True)
class Hit:
    skill: Stored
    score: float
    """From 0 to 1, where the best skill has 1."""
    sections: tuple[Matches, ...]

    @property
    def terms(self) -> set[str]:
        return {term for matches in self.sections for term in matches}


def rank(anchors: Anchors, index: Index, database: Database, *, sections: bool = True) -> list[Hit]:
    signals = SIGNALS if sections else SIGNALS | {"section": 0}
    found = index.search(anchors.boosts, FIELDS, POOL)
    measured = [_measure(anchors, index, database.skill(folder), score) for folder, score in found.items()]
    best = {signal: max((values[signal] for *_, values in measured), default=0) or 1 for signal in signals}
    best["name"] = 1  # a share already
    fused = [sum(share * values[signal] / best[signal] for signal, share in signals.items()) for *_, values in measured]
    hits = [Hit(skill, total / max(fused), matches) for (skill, matches, _), total in zip(measured, fused, strict=True)]
    # Even ties are broken by content.
    return sorted(hits, key=lambda hit: (-round(hit.score, 5), hit.skill.checksum, hit.skill.folder))


def score(matches: Matches, weights: Mapping[str, float]) -> float:
    return sum(weights.get(term, 0) * strength for term, strength in matches.items())


def _measure(
    anchors: Anchors, index: Index, skill: Stored, whole: float
) -> tuple[Stored, tuple[Matches, ...], dict[str, float]]:
    sections = []
    phrases: set[tuple[str, str]] = set()
    length = 0
    for start, end in pairwise((0, *skill.ends)):
        words = terms(skill.text[start:end])
        length += len(words)
        sections.append(_matches(words, anchors))
        phrases |= anchors.phrases.keys() & pairwise(words)
    name = {term: weight(index, term) for term in terms(skill.name)}
    values = {
        "skill": whole,
        "section": max((score(matches, anchors.weights) for matches in sections), default=0),
        "phrases": sum(map(anchors.phrases.__getitem__, sorted(phrases)))
        * _saturated(1, length / _TYPICAL_SKILL_TERMS),
        "name": sum(value for term, value in name.items() if term in anchors.weights) / (sum(name.values()) or 1),
    }
    return skill, tuple(sections), values


def _matches(words: list[str], anchors: Anchors) -> Matches:
    counts = Counter(filter(anchors.weights.__contains__, words))
    return {term: _saturated(count, len(words) / _TYPICAL_SECTION_TERMS) for term, count in counts.items()}


def _saturated(count: int, relative_length: float) -> float:
    return count * (_K1 + 1) / (count + _K1 * (1 - _B + _B * relative_length))
