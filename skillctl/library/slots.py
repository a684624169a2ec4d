"""The parts of a section in which copies of one routine may differ.

Only names and numbers are values. Ordinary words never are, so "always" and "never" can't hide in one slot.
"""

import hashlib
import re
from collections.abc import Iterable
from functools import lru_cache

Span = tuple[int, int]
Words = tuple[str, ...]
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
NEVER_A_NAME = frozenset({"no", "not", "never", "always", "must", "only", "before", "after", "without"})


def name_words(name: str) -> Words:
    return tuple(word for word in re.findall(r"[a-z0-9]+", name.lower()) if word not in NEVER_A_NAME)


@lru_cache(maxsize=256)
def subjects(name: str) -> tuple[Words, ...]:
    """Which words of a name may be the skill's subject, fewest first: `deploy-orders` may be about "orders" alone."""
    words = name_words(name)
    return (), words[1:], words[:-1], words


def identifier_spans(text: str) -> list[Span]:
    return [match.span() for match in _IDENTIFIER.finditer(text)]


def name_spans(text: str, words: Words) -> list[Span]:
    """Where a skill speaks of its own subject, as `zoho-books` does in "Zoho Books" and "ZohoBooks"."""
    return [match.span() for match in _name_pattern(words).finditer(text)] if words else []


def subject_spans(text: str, name: str) -> list[list[Span]]:
    """For each of the name's `subjects`, where the text has it."""
    choices = subjects(name)
    found = [(span, text[span[0] : span[1]].lower()) for span in name_spans(text, choices[-1])]
    others = [set(choices[-1]).difference(words) for words in choices[1:]]
    return [[], *([span for span, word in found if word not in excluded] for excluded in others)]


def shapes(text: str, name: str) -> tuple[int, ...]:
    """The text's shape for each of the name's `subjects`."""
    identifiers = identifier_spans(text)
    choices = [tuple(spans) for spans in subject_spans(text, name)]
    distinct = {spans: shape(mask(text, (*identifiers, *spans))) for spans in set(choices)}
    return tuple(distinct[spans] for spans in choices)


def masked(text: str, name: str, subject: int) -> Masked:
    """The text, cut as for that one of its `shapes`."""
    return mask(text, identifier_spans(text) + subject_spans(text, name)[subject])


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
def _name_pattern(words: Words) -> re.Pattern[str]:
    longest_first = "|".join(sorted(words, key=len, reverse=True))
    return re.compile(rf"\b(?:{longest_first})++\b", re.ASCII | re.IGNORECASE)
