"""Edits: the changed lines of a file, reduced to the tokens that went and came."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from skillctl._core.diffs import unified_hunks
from skillctl._core.text import lines_of

_TOKEN = re.compile(r"\w+|\S")
WORD = re.compile(r"\w")

BLOCK_LINES = 12
"""A longer block that doesn't change line by line is a rewrite, and no repeated fix."""
LINE_CHARACTERS = 1000
"""Longer lines are data, or minified."""


Key = tuple[str, ...]


# A long history has these by the hundred thousand, and tuples are several times quicker to make than dataclasses.
class LineEdit(NamedTuple):
    start: int
    """How many lines of the old file come before it."""
    old: str
    new: str

    @property
    def end(self) -> int:
        return self.start + len(lines_of(self.old))


class EditShape(NamedTuple):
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
    return tuple(filter(WORD.match, tokens))


def shape_of(edit: LineEdit) -> EditShape:
    return _shape_between(edit.old, edit.new)


def split_hunk(header: str, old: str, new: str) -> list[LineEdit]:
    """Return one edit for each line where the lines pair up, and otherwise one for the block."""
    first, _, count = header.partition("-")[2].partition(" ")[0].partition(",")
    start = int(first) if count == "0" else int(first) - 1  # an empty range names the line before it
    if not (count and old and new) or old.count("\n", 0, -1) != new.count("\n", 0, -1):
        return [LineEdit(start, old, new)]
    pairs = zip(lines_of(old), lines_of(new), strict=True)
    return [LineEdit(line, before, after) for line, (before, after) in enumerate(pairs, start)]


def is_small(edit: LineEdit) -> bool:
    _, old, new = edit
    is_short = len(old) <= LINE_CHARACTERS and len(new) <= LINE_CHARACTERS
    return is_short and old.count("\n") <= BLOCK_LINES and new.count("\n") <= BLOCK_LINES


def edits_between(before: str, after: str) -> list[LineEdit]:
    hunks: list[tuple[str, list[str], list[str]]] = []
    for line in unified_hunks(lines_of(before), lines_of(after), context=0):
        if line.startswith("@@"):
            hunks.append((line, [], []))
        else:
            _, old, new = hunks[-1]
            (old if line.startswith("-") else new).append(line[1:])
    return [edit for header, old, new in hunks for edit in split_hunk(header, "".join(old), "".join(new))]


def apply_edits(before: str, edits: Iterable[LineEdit]) -> str:
    """Return the file with only these of its edits made."""
    lines = lines_of(before)
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end), reverse=True):
        lines[edit.start : edit.end] = [edit.new]
    return "".join(lines)


def exact_key(shape: EditShape) -> Key:
    """Key an edit by the tokens that go and come. Punctuation says too little, so there the word before counts too."""
    anchor = "" if shape.removed_words or shape.added_words else shape.anchor
    return ("lines" if shape.whole_lines else "tokens", anchor, " ".join(shape.removed), " ".join(shape.added))


def loose_keys(shape: EditShape) -> list[Key]:
    """Key an edit so that one part may vary, such as the class in `super(Class, self)`."""
    if shape.whole_lines:
        return [("insert" if shape.added else "delete", shape.anchor)] if shape.anchor else []
    words_go, words_come = shape.removed_words, shape.added_words
    keys: list[Key] = []
    if words_come or (not words_go and len(shape.added) > 1):
        keys.append(("gain", *shape.added))
    if words_go or (not words_come and len(shape.removed) > 1):
        keys.append(("lose", *shape.removed))
    if shape.anchor and not (words_go and words_come):
        keys.append(("after", shape.anchor, "shorter" if words_go else "longer" if words_come else "marks"))
    return keys


def group_alike(shapes: Sequence[EditShape]) -> list[list[int]]:
    """Group positions in `shapes`, each under the key that it shares with the most others."""
    keys = [[exact_key(shape), *loose_keys(shape)] for shape in shapes]
    popularity = Counter(key for choices in keys for key in choices)
    groups = defaultdict(list)
    for position, choices in enumerate(keys):
        groups[max(choices, key=popularity.__getitem__)].append(position)
    return list(groups.values())


@lru_cache(maxsize=4096)  # a sweep makes the very same edit many times in a row
def _shape_between(old_text: str, new_text: str) -> EditShape:
    old, new = tokens_of(old_text), tokens_of(new_text)
    if not old or not new:
        return _shape(old, new, next(filter(WORD.match, old or new), ""), whole_lines=True)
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
    return _shape(removed, added, next(filter(WORD.match, reversed(old[:shared])), ""), whole_lines=False)


def _shape(removed: list[str], added: list[str], anchor: str, *, whole_lines: bool) -> EditShape:
    gone, come = tuple(sorted(set(removed))), tuple(sorted(set(added)))
    return EditShape(gone, come, anchor, whole_lines, words_in(gone), words_in(come))
