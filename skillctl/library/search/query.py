"""A task as weighted terms, whole and cut into its sub-goals."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from skillctl.library.search.index import BODY, SUMMARY, Index
from skillctl.library.search.terms import terms

_LONGEST_TASK = 20_000
_MOST_TERMS = 48
_GOAL_END = re.compile(r"\n|[.!?;](?=\s)|[。！？；]|\b(?:and then|then|after that|afterwards|finally)\b", re.IGNORECASE)
# The stemmer keeps the "s" of a word that has no vowel, such as "PDFs" or "VMs".
_NO_VOWEL = re.compile(r"[b-df-hj-np-tv-xz]{2,}")
_ACRONYM = re.compile(r"\b[A-Z]{2,5}(?=s?\b)|(?<=\w\.)[a-z]{2,4}\b|\b[b-df-hj-np-tv-xz]{3,}\b", re.ASCII)


@dataclass(frozen=True)
class WeightedQuery:
    boosts: dict[str, float]
    """For the search engine, which adds each term's rarity itself."""
    weights: dict[str, float]
    """Boost times rarity."""
    phrases: dict[tuple[str, str], float]
    goals: tuple[frozenset[str], ...]
    unknown: float
    """The weight that the task's words would have which no skill uses."""
    acronyms: frozenset[str]
    """Terms such as "PDF" or a file's extension, which unlike ordinary words seldom match by chance."""


def parse_query(task: str, index: Index) -> WeightedQuery:
    text = task[:_LONGEST_TASK].encode(errors="replace").decode()
    words = _as_indexed(text, index)
    counts = Counter(words)
    known = {term: found for term in counts if (found := _frequency(index, term))}
    boosts = {term: math.sqrt(counts[term]) * topicality(index, term, found) for term, found in known.items()}
    every = {term: boosts[term] * rarity(index, found) for term, found in known.items()}
    weights = {term: every[term] for term in sorted(every, key=every.__getitem__, reverse=True)[:_MOST_TERMS]}
    phrases = {(a, b): min(every[a], every[b]) for a, b in pairwise(words) if a in every and b in every}
    goals = (frozenset(weights.keys() & _as_indexed(goal, index)) for goal in _GOAL_END.split(text))
    unknown = sum(term.isalpha() for term in counts.keys() - known) * topicality(index, "", 0) * rarity(index, 0)
    acronyms = _as_indexed(" ".join(_ACRONYM.findall(text.lower() if text.isupper() else text)), index)
    return WeightedQuery(
        {term: boosts[term] for term in weights},
        weights,
        phrases,
        tuple(dict.fromkeys(filter(None, goals))),
        unknown,
        frozenset(acronyms),
    )


def _as_indexed(text: str, index: Index) -> list[str]:
    return [_known_number(term, index) if _NO_VOWEL.fullmatch(term) else term for term in terms(text)]


def _known_number(term: str, index: Index) -> str:
    """Return the singular for a plural that no skill uses, and the other way round."""
    other = term.removesuffix("s") if term.endswith("s") else f"{term}s"
    return other if len(other) > 1 and not _frequency(index, term) and _frequency(index, other) else term


def _frequency(index: Index, term: str) -> int:
    """Count the skills that have a term, in their text or their name.

    A skill without frontmatter is named by its directory, and its text may never say that name.
    """
    return index.frequency(BODY, term) or index.frequency(SUMMARY, term)


def weight(index: Index, term: str) -> float:
    found = _frequency(index, term)
    return topicality(index, term, found) * rarity(index, found)


def rarity(index: Index, found: int) -> float:
    """Return BM25's inverse document frequency."""
    return math.log(1 + (index.size - found + 0.5) / (found + 0.5))


def topicality(index: Index, term: str, found: int) -> float:
    """Measure how often skills that use a word put it in their name or description: "pdf" often, "following" seldom.

    A long task is mostly words of the second sort, and many of those are rare, so rarity alone is misled.
    """
    return math.sqrt((index.frequency(SUMMARY, term) + 0.5) / (found + 2))
