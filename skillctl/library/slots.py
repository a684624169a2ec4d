"""The parts of a section in which copies of one routine may differ.

Only names and numbers are values. Ordinary words never are, so "always" and "never" can't hide in one slot.
"""

import hashlib
import re
from collections.abc import Iterable
from functools import lru_cache

Span = tuple[int, int]
Masked = list[str]
"""Fixed text and values in turn; it starts and ends with fixed text."""

_IDENTIFIER = re.compile(
    r"""
    \b [a-z]*+ (?: [\d_] | [./:@]++ \w ) \w*+ (?: [./:@]++ \w++ )*+  # a path, an address, a number, snake_case
    | (?<=[`"]) [\w-]++ (?=[`"])                                     # one quoted word
    """,
    re.VERBOSE | re.ASCII | re.IGNORECASE,
)
_JOINERS = ("", " ", "-")
_NEVER_A_NAME = frozenset({"no", "not", "never", "always", "must", "only", "before", "after", "without"})


def name_words(name: str) -> tuple[str, ...]:
    return tuple(sorted(set(re.findall(r"[a-z0-9]+", name.lower())) - _NEVER_A_NAME))


def identifier_spans(text: str) -> list[Span]:
    return [match.span() for match in _IDENTIFIER.finditer(text)]


def name_spans(text: str, words: tuple[str, ...]) -> list[Span]:
    """Where a skill speaks of its own subject, as `zoho-books` does in "Zoho Books" and "ZohoBooks"."""
    return [match.span() for match in _name_pattern(words).finditer(text)] if words else []


def mask(text: str, spans: Iterable[Span]) -> Masked:
    """Neighbouring values become one. The last value is the white space that ends the text."""
    cuts = [0]
    for start, end in sorted(spans):
        if len(cuts) > 1 and text[cuts[-1] : start] in _JOINERS:
            cuts[-1] = max(cuts[-1], end)
        else:
            cuts += (start, end)
    cuts += (len(text.rstrip()), len(text), len(text))
    return [text[start:end] for start, end in zip(cuts, cuts[1:], strict=False)]  # noqa: RUF007 - a list is faster


def shape(masked: Masked) -> int:
    """Equal for texts that differ only in their values. It fits an SQLite integer."""
    fixed = "\0".join(part.replace("\0", "\0\1") for part in masked[::2]).encode(errors="surrogateescape")
    return int.from_bytes(hashlib.blake2b(fixed, digest_size=8).digest(), signed=True)


@lru_cache(maxsize=256)
def _name_pattern(words: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = "|".join(sorted(words, key=len, reverse=True))
    return re.compile(rf"\b(?:{longest_first})++\b", re.ASCII | re.IGNORECASE)
