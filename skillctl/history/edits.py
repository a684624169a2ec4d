"""Edits: the changed lines of a file, reduced to the tokens that went and came."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from skillctl.base.text import lines_of

_TOKEN = re.compile(r"\w+|[^\w\s]")

BLOCK_LINES = 12
"""A longer block that doesn't change line by line is a rewrite, and no repeated fix."""
LINE_CHARACTERS = 1000
"""Longer lines are data, or minified."""


@dataclass(frozen=True, slots=True)
class Edit:
    start: int
    """How many lines of the old file come before it."""
    old: str
    new: str

    @property
    def end(self) -> int:
        return self.start + len(lines_of(self.old))


@dataclass(frozen=True, slots=True)
class Shape:
    """What an edit does. Whatever it keeps is left out, so `f(a)` to `f(a, x)` and `f(b)` to `f(b, x)` are equal."""

    removed: tuple[str, ...]
    added: tuple[str, ...]
    anchor: str
    """The last word before the change, or the first word of whole lines that come or go."""
    whole_lines: bool


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(text)


def is_word(token: str) -> bool:
    return token[0].isalnum() or token[0] == "_"


def words_in(tokens: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(is_word, tokens))


def shape_of(edit: Edit) -> Shape:
    old, new = tokens_of(edit.old), tokens_of(edit.new)
    if not old or not new:
        first_word = next(filter(is_word, old or new), "")
        return Shape(tuple(sorted(set(old))), tuple(sorted(set(new))), first_word, whole_lines=True)
    shared = 0
    for before, after in zip(old, new, strict=False):
        if before != after:
            break
        shared += 1
    removed, added = set(), new[shared:]
    for token in old[shared:]:
        if token in added:
            added.remove(token)
        else:
            removed.add(token)
    anchor = next(filter(is_word, reversed(old[:shared])), "")
    return Shape(tuple(sorted(removed)), tuple(sorted(set(added))), anchor, whole_lines=False)


def split_hunk(start: int, old: Sequence[str], new: Sequence[str]) -> Iterator[Edit]:
    """One edit for each line where the lines pair up, and otherwise one for the block."""
    if len(old) != len(new):
        yield Edit(start, "".join(old), "".join(new))
        return
    for offset, (before, after) in enumerate(zip(old, new, strict=True)):
        yield Edit(start + offset, before, after)


def is_small(edit: Edit) -> bool:
    lines = max(edit.old.count("\n"), edit.new.count("\n"), 1)
    return lines <= BLOCK_LINES and max(len(edit.old), len(edit.new)) <= LINE_CHARACTERS


def edits_between(before: str, after: str) -> list[Edit]:
    old, new = lines_of(before), lines_of(after)
    return [
        edit
        for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
        if tag != "equal"
        for edit in split_hunk(old_start, old[old_start:old_end], new[new_start:new_end])
    ]


def apply_edits(before: str, edits: Iterable[Edit]) -> str:
    """The file with only these of its edits made."""
    lines = lines_of(before)
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end), reverse=True):
        lines[edit.start : edit.end] = [edit.new]
    return "".join(lines)
