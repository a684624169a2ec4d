"""How common a word is in skills at large. A small library can't tell what is rare."""

from functools import cache
from pathlib import Path

COMMON_WORDS = Path(__file__).with_name("common-words.txt")
"""On each line, a percentage and the stems that so many public skills use."""

_RAREST = 0.02


def share_of_skills(term: str) -> float:
    return _shares().get(term, _RAREST)


@cache
def _shares() -> dict[str, float]:
    lines = map(str.split, COMMON_WORDS.read_text(encoding="utf-8").splitlines())
    return {term: int(percent) / 100 for percent, *stems in lines for term in stems}
