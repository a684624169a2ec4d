"""How public skills use each word. A small library can't tell what is rare, or what names a subject."""

import math
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

VOCABULARY = Path(__file__).with_name("vocabulary.txt")
"""On each line, the two numbers of a `Usage` and the stems that have it. benchmarks/fit_ranking.py writes it."""
_NEARLY_ALL = 0.95
_DISTINCT_TERMS = 400  # of a typical skill


@dataclass(frozen=True)
class Usage:
    share: float
    """Of the skills that have the word."""
    information: float
    """How much it says about a task's subject."""

    @cached_property
    def density(self) -> float:
        """Its share of all words, were it scattered at random."""
        return -math.log(1 - min(self.share, _NEARLY_ALL)) / _DISTINCT_TERMS


RARE_WORD = Usage(share=0.0017, information=4.0)


def usage_of(term: str) -> Usage:
    return _usages().get(term, RARE_WORD)


@cache
def _usages() -> dict[str, Usage]:
    usages: dict[str, Usage] = {}
    for share, information, *stems in map(str.split, VOCABULARY.read_text(encoding="utf-8").splitlines()):
        usages |= dict.fromkeys(stems, Usage(float(share), float(information)))
    return usages
