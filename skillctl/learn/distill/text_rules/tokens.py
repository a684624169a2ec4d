"""Text as tokens: splitting, aligning and measuring."""

import re
from collections.abc import Hashable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from skillctl.skills.fix.text.filters import word_parts
from skillctl.skills.fix.text.matching import CLOSERS, LETTER, QUOTED

TOKEN = re.compile(rf"{LETTER}+|[ \t]+|.", re.DOTALL)
WORD = re.compile(f"{LETTER}+")
WORD_PART_TOKEN = re.compile(rf"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|(?!_){LETTER}+|.", re.DOTALL)
STRING_OR_BRACKET = re.compile(rf"{QUOTED}|[()\[\]{{}}]", re.DOTALL)
# Beyond this many pairs of items, difflib has to skip common ones to stay fast.
EXACT_ALIGNMENT = 1_000_000

Gap = tuple[int, int, int, int]


def tokenize(text: str) -> list[str]:
    return TOKEN.findall(text)


def tokenize_finely(text: str) -> list[str]:
    """Split as `tokenize` does, but `getName` is two tokens, and so are two spaces."""
    return WORD_PART_TOKEN.findall(text)


def words(text: str) -> list[str]:
    return WORD.findall(text)


def is_word(token: str) -> bool:
    return token[:1].isalnum() or token.startswith("_")


@lru_cache(maxsize=4096)
def stems(text: str) -> frozenset[str]:
    """Return the words of a text, blurred enough that `Agents` in a correction meets `agent` in a path."""
    return frozenset(part.lower().removesuffix("s") for word in words(text) for part in [word, *word_parts(word)])


def gaps(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Gap]:
    """Find where two sequences differ, as (old start, old end, new start, new end)."""
    shortest, head, tail = min(len(old), len(new)), 0, 0
    while head < shortest and old[head] == new[head]:
        head += 1
    while head + tail < shortest and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if set(old).isdisjoint(new):  # as in most edits, and difflib is slow to set up
        return [(head, head + len(old), head, head + len(new))] if old or new else []
    matcher = SequenceMatcher(None, old, new, autojunk=len(old) * len(new) > EXACT_ALIGNMENT)
    return [
        (old_start + head, old_end + head, new_start + head, new_end + head)
        for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes()
        if tag != "equal"
    ]


@lru_cache(maxsize=4096)
def unbalanced(text: str) -> tuple[int, int]:
    """Count the brackets that the text closes without opening them, and those that it leaves open."""
    closed = opened = 0
    for piece in STRING_OR_BRACKET.findall(text):
        if piece in CLOSERS:
            opened += 1
        elif piece in CLOSERS.values() and opened:
            opened -= 1
        elif piece in CLOSERS.values():
            closed += 1
    return closed, opened
