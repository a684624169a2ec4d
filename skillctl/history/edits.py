"""Edits: the changed lines of a file, reduced to the tokens that went and came."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from skillctl.base.text import lines_of

_TOKEN = re.compile(r"\w+|[^\w\s]")
_WORD = re.compile(r"\w")

BLOCK_LINES = 12
"""A longer block that doesn't change line by line is a rewrite, and no repeated fix."""
LINE_CHARACTERS = 1000
"""Longer lines are data, or minified."""


# A long history has these by the hundred thousand, and tuples are several times quicker to make than dataclasses.
class Edit(NamedTuple):
    start: int
    """How many lines of the old file come before it."""
    old: str
    new: str

    @property
    def end(self) -> int:
        return self.start + len(lines_of(self.old))


class Shape(NamedTuple):
    """What an edit does. Whatever it keeps is left out, so `f(a)` to `f(a, x)` and `f(b)` to `f(b, x)` are equal."""

    removed: tuple[str, ...]
    added: tuple[str, ...]
    anchor: str
    """The last word before the change, or the first word of whole lines that come or go."""
    whole_lines: bool
    removed_words: tuple[str, ...]
    added_words: tuple[str, ...]


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(text)


def words_in(tokens: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(_WORD.match, tokens))


def shape_of(edit: Edit) -> Shape:
    old, new = tokens_of(edit.old), tokens_of(edit.new)
    if not old or not new:
        return _shape(old, new, next(filter(_WORD.match, old or new), ""), whole_lines=True)
    shared = 0
    for before, after in zip(old, new, strict=False):
        if before != after:
            break
        shared += 1
    removed, added = [], new[shared:]
    for token in old[shared:]:
        if token in added:
            added.remove(token)
        else:
            removed.append(token)
    return _shape(removed, added, next(filter(_WORD.match, reversed(old[:shared])), ""), whole_lines=False)


def _shape(removed: list[str], added: list[str], anchor: str, *, whole_lines: bool) -> Shape:
    gone, come = tuple(sorted(set(removed))), tuple(sorted(set(added)))
    return Shape(gone, come, anchor, whole_lines, words_in(gone), words_in(come))


def split_hunk(start: int, old: Sequence[str], new: Sequence[str]) -> Iterator[Edit]:
    """One edit for each line where the lines pair up, and otherwise one for the block."""
    if len(old) != len(new):
        yield Edit(start, "".join(old), "".join(new))
        return
    for offset, (before, after) in enumerate(zip(old, new, strict=True)):
        yield Edit(start + offset, before, after)


def is_small(edit: Edit) -> bool:
    _, old, new = edit
    is_short = len(old) <= LINE_CHARACTERS and len(new) <= LINE_CHARACTERS
    return is_short and old.count("\n") <= BLOCK_LINES and new.count("\n") <= BLOCK_LINES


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
