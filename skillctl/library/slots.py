"""The parts of a section in which copies of one macro may differ.

Only names and numbers are values. Ordinary words never are, so "always" and "never" can't hide in one slot.
"""

import hashlib
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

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
_WORDS_IN_LOWER_CASE = re.sub(rb"\W", b" ", bytes(range(256)).lower())
_JOINERS = ("", " ", "-")
NEVER_A_NAME = frozenset({"no", "not", "never", "always", "must", "only", "before", "after", "without"})


def name_words(name: str) -> Words:
    return tuple(word for word in re.findall(r"[a-z0-9]+", name.lower()) if word not in NEVER_A_NAME)


@lru_cache(maxsize=256)
def subjects(name: str) -> tuple[Words, ...]:
    """List the words of a name that may be the skill's subject, fewest first: "orders" for `deploy-orders`."""
    words = name_words(name)
    return (), words[1:], words[:-1], words


def identifier_spans(text: str) -> list[Span]:
    return list(_identifier_spans(text))


def name_spans(text: str, words: Words) -> list[Span]:
    """Find where a skill speaks of its own subject, as `zoho-books` does in "Zoho Books" and "ZohoBooks"."""
    # Searching bytes is several times faster than compiling a pattern for each skill. One character is one byte here.
    spaced = f" {text} ".encode("ascii", "replace").translate(_WORDS_IN_LOWER_CASE)
    spans = []
    for spelling in _spellings(words):
        start = spaced.find(spelling)
        while start >= 0:
            spans.append((start, start + len(spelling) - 2))
            start = spaced.find(spelling, start + 1)
    return spans


def subject_spans(text: str, name: str) -> list[list[Span]]:
    """Find where the text has each of the name's `subjects`."""
    choices = subjects(name)
    found = [(span, text[span[0] : span[1]].lower()) for span in name_spans(text, choices[-1])]
    if not found:
        return [[] for _ in choices]
    others = [set(choices[-1]).difference(words) for words in choices[1:]]
    return [[], *([span for span, word in found if word not in excluded] for excluded in others)]


def shapes(text: str, name: str) -> tuple[int, ...]:
    """Return the text's shape for each of the name's `subjects`."""
    return tuple(_shape_with(text, tuple(spans)) for spans in subject_spans(text, name))


def masked(text: str, name: str, subject: int) -> Masked:
    """Mask the text as for that one of its `shapes`."""
    return mask(text, identifier_spans(text) + (subject_spans(text, name)[subject] if subject else []))


def mask(text: str, spans: Iterable[Span]) -> Masked:
    """Cut the values out of a text. Neighbours become one, and the last is the white space that ends the text."""
    cuts = [0]
    for start, end in sorted(spans):
        if len(cuts) > 1 and text[cuts[-1] : start] in _JOINERS:
            cuts[-1] = max(cuts[-1], end)
        else:
            cuts += (start, end)
    cuts += (len(text.rstrip()), len(text), len(text))
    return [text[start:end] for start, end in pairwise(cuts)]


def shape(masked: Masked) -> int:
    """Hash a text without its values, to an SQLite integer."""
    fixed = "\0".join(part.replace("\0", "\0\1") for part in masked[::2]).encode(errors="surrogateescape")
    return int.from_bytes(hashlib.blake2b(fixed, digest_size=8).digest(), signed=True)


# Skills made from one template have many sections in common, and a skill's subjects often give the same spans.
@lru_cache(maxsize=4096)
def _shape_with(text: str, names: tuple[Span, ...]) -> int:
    return shape(mask(text, _identifier_spans(text) + names))


@lru_cache(maxsize=4096)
def _identifier_spans(text: str) -> tuple[Span, ...]:
    return tuple(match.span() for match in _IDENTIFIER.finditer(text))


@lru_cache(maxsize=256)
def _spellings(words: Words) -> tuple[bytes, ...]:
    """Return each word, and each two or three run together, between spaces."""
    joined = {"".join(words[first : first + length]) for first in range(len(words)) for length in (1, 2, 3)}
    return tuple(f" {spelling} ".encode() for spelling in sorted(joined))
