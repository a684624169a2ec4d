"""Finds patterns in a document. No pattern becomes a regular expression, so every search can be stopped."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from skillctl.skills.fix.text.document import TextDocument
from skillctl.skills.fix.text.syntax import ANCHORS, Slot, parse

# Chinese and Japanese have no spaces between words, so each of their characters stands alone.
LETTER = r"[^\W\u2e80-\U0010ffff]"
QUOTED = r""""(?:[^"\\\n]|\\.)*"|(?<!\w\w)'(?:[^'\\\n]|\\.)*'(?!\w)|`[^`\n]*`"""
INSIDE_WORD = re.compile(f"(?<={LETTER}){LETTER}")
ENDS_WITH_OPTION = re.compile(rf"(?<![\w-])--?{LETTER}+(?:-{LETTER}+)*\Z")
HYPHENATED = re.compile(f"-{LETTER}")
PIECE = re.compile(f"{QUOTED}|.", re.DOTALL)
ORDINARY = re.compile(r"""[^"'`()\[\]{},\n]+""")
"""Characters that can neither end a hole, nor open or close anything in it."""
OPERAND_PIECE = re.compile(rf"{QUOTED}|{LETTER}|\$|(?:\??\.|::|->)(?={LETTER})|[(\[]")
RUNS = {
    "number": re.compile(r"[0-9]+"),
    "word": re.compile(f"{LETTER}+"),
    "name": re.compile(f"{LETTER}+(?:[./-]{LETTER}+)*"),
    "space": re.compile(r"[ \t]+"),
    "assignment": re.compile(r" *(?:[-+*/%|&^?:]{0,2}=(?![=>~])|\+\+|--)"),
}
KINDS = (*RUNS, "operand", "string", "item", "text", "line", "block", "nested")
CLOSERS = {"(": ")", "[": "]", "{": "}"}


class TextMatch(NamedTuple):
    """A span of a document, and the text of each named hole."""

    start: int
    end: int
    holes: Mapping[str, str]


class _Step(NamedTuple):
    """A pattern from some point on: literal text, then a slot, then the rest."""

    literal: str
    slot: Slot | None = None
    rest: "_Step | None" = None
    following: str = ""
    """All the literal text after the slot."""


class _Pattern(NamedTuple):
    """What a search needs to know of a pattern, worked out once."""

    first: _Step
    literals: tuple[str, ...]
    clue: str
    """The text that it starts with, or else the longest on its first line."""
    anchor: str


def find(pattern: str, document: TextDocument, span: tuple[int, int], known: Mapping[str, str]) -> Iterator[TextMatch]:
    """Find matches that start within `span`, left to right, overlapping ones too. `known` holds earlier values."""
    compiled, text, (low, high) = _compiled(pattern), document.text, span
    # Most files lack some piece of a pattern's text, and looking for that is far quicker than matching.
    if low == 0 and high == len(text) and not all(map(text.__contains__, compiled.literals)):
        return
    for start in _starts(compiled, document, low, high):
        holes = {**known} if "indent" in known else {"indent": document.indent(start), **known}
        end = _match_steps(compiled.first, document, start, holes)
        if end is not None:
            yield TextMatch(start, end, holes)


def cuts_an_option(match: TextMatch, text: str) -> bool:
    """Say whether a match ends inside a command-line option, as `--save` does in `--save-dev`."""
    return bool(HYPHENATED.match(text, match.end) and ENDS_WITH_OPTION.search(text, match.start, match.end))


def hole_ends(kind: str, document: TextDocument, start: int, following: str = "") -> Iterable[int]:
    """Find where a hole that opens at `start` may end, nearest first. `following` is the pattern's text after it."""
    text = document.text
    if kind in RUNS:
        run = RUNS[kind].match(text, start)
        return range(start + 1, run.end() + 1) if run else ()
    if kind == "line":
        return range(start, document.line_end(start) + 1)
    if kind == "nested":
        return (document.nested_end(start),)
    if kind == "string":
        quote = next((character for character in following if character in "\"'`"), "\"'`")
        content = re.compile(rf"(?:[^{quote}\\\n]|\\.)*").match(text, start)
        return range(start, content.end() + 1) if content else ()
    ends = _balanced_ends(kind, document, start)
    return chain([start], ends) if kind in ("text", "block") else ends


def _balanced_ends(kind: str, document: TextDocument, position: int) -> Iterator[int]:
    awaited: list[str] = []
    text, tick, outside = document.text, document.meter.tick, OPERAND_PIECE if kind == "operand" else PIECE
    while True:
        if (awaited or outside is PIECE) and (run := ORDINARY.match(text, position)):
            ends, position = range(position + 1, run.end() + 1), run.end()
            if awaited:
                tick(len(ends))
            for end in () if awaited else ends:
                tick()
                yield end
        if not (found := (PIECE if awaited else outside).match(text, position)):
            return
        tick()
        piece = found[0]
        if piece in CLOSERS:
            awaited.append(CLOSERS[piece])
        elif piece in ")]}":
            if not awaited or awaited.pop() != piece:
                return
        elif (piece == "\n" and kind != "block") or (piece == "," and kind == "item" and not awaited):
            return
        position += len(piece)
        if not awaited:
            yield position


@lru_cache(maxsize=4096)
def _compiled(pattern: str) -> _Pattern:
    parts, following = parse(pattern), ""
    step: _Step | None = None
    for part in reversed(parts):
        if isinstance(part, str):
            step, following = step._replace(literal=part) if step else _Step(part), part + following
        else:
            step = _Step("", part, step, following)
    first = parts[0]
    return _Pattern(
        step or _Step(""),
        literals=tuple(part for part in parts if isinstance(part, str)),
        clue=first if isinstance(first, str) else _first_line_literal(parts),
        anchor="" if isinstance(first, str) or first.kind or first.filters else first.name,
    )


def _starts(pattern: _Pattern, document: TextDocument, low: int, high: int) -> Iterator[int]:
    """Return the positions worth trying: those on a line that holds the pattern's clue."""
    text, (first, _, clue, anchor) = document.text, pattern
    if anchor in ("top", "bottom"):
        position = 0 if anchor == "top" else len(text)
        yield from [position] if low <= position <= high else []
        return
    kind = first.slot.kind if first.slot and not first.literal else ""
    position, end = low, document.line_end(high) + len(clue)
    while position <= high and (hit := text.find(clue, position, end)) >= 0:
        document.meter.tick()
        earliest = hit if first.literal else document.line_start(hit)
        for start in range(max(earliest, position), min(earliest if anchor == "^" else hit, high) + 1):
            if _can_open(kind, text, start):
                yield start
        position = (document.line_end(hit) if anchor == "^" else hit) + 1


def _first_line_literal(parts: Sequence[str | Slot]) -> str:
    literals = [""]
    for part in parts:
        if isinstance(part, str):
            literals.append(part.partition("\n")[0])
        if "\n" in part if isinstance(part, str) else part.kind in ("block", "nested"):
            break
    return max(literals, key=len)


def _can_open(kind: str, text: str, start: int) -> bool:
    """Whether a match may start here: never inside a word, nor with a hole inside the name that it should hold."""
    if INSIDE_WORD.match(text, start):
        return False
    if kind not in ("name", "operand") or start == 0:
        return True
    if kind == "name":
        return not (text[start - 1] in "./-" and text[max(start - 2, 0)].isalnum())
    return not (text.startswith(tuple("([.:-?"), start) or text.endswith((".", "::", "->", "$"), 0, start))


def _at_anchor(name: str, text: str, position: int) -> bool:
    if name in ("^", "top"):
        return position == 0 or (name == "^" and text[position - 1] == "\n")
    return position == len(text) or (name == "$" and text[position] == "\n")


def _match_steps(step: _Step | None, document: TextDocument, position: int, holes: dict[str, str]) -> int | None:
    """Find where the steps end if they match at `position`. The text of each hole is written to `holes`."""
    text = document.text
    document.meter.tick()
    while step:
        literal, slot, step, following = step
        if not text.startswith(literal, position):
            return None
        position += len(literal)
        if slot is None:
            break
        if slot.kind:
            ends = hole_ends(slot.kind, document, position, following)
            return _fill_hole(slot.name, ends, step, document, position, holes)
        if slot.name in ANCHORS:
            if not _at_anchor(slot.name, text, position):
                return None
        elif text.startswith(holes[slot.name], position):
            position += len(holes[slot.name])
        else:
            return None
    return None if INSIDE_WORD.match(text, position) else position


def _fill_hole(
    name: str, ends: Iterable[int], rest: _Step | None, document: TextDocument, start: int, holes: dict[str, str]
) -> int | None:
    """Try the shortest text first; a hole that ends the pattern takes all that it can."""
    text, tick, next_literal = document.text, document.meter.tick, rest.literal if rest else ""
    for end in ends if rest else list(ends)[-1:]:
        tick()
        if text.startswith(next_literal, end):
            holes[name] = text[start:end]
            match_end = _match_steps(rest, document, end, holes)
            if match_end is not None:
                return match_end
    return None
