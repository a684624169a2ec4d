"""How public skills use each word. A small library can't tell what is rare, or what names a subject."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

VOCABULARY = Path(__file__).with_name("vocabulary.txt")
"""On each line, the two numbers of a `Usage` and the stems that have it. benchmarks/fit_ranking.py writes it."""


class Usage(NamedTuple):
    share: float
    """Of the skills that have the word."""
    information: float
    """How much it says about a task's subject."""


RARE_WORD = Usage(share=0.0017, information=4.0)


def usage_of(term: str) -> Usage:
    return _usages().get(term, RARE_WORD)


@cache
def _usages() -> dict[str, Usage]:
    usages: dict[str, Usage] = {}
    for share, information, *stems in map(str.split, VOCABULARY.read_text(encoding="utf-8").splitlines()):
        usages |= dict.fromkeys(stems, Usage(float(share), float(information)))
    return usages
