"""Finds patterns in a document. No pattern becomes a regular expression, so every search can be stopped."""

import re
from collections.abc import Iterator, Mapping, Sequence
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


def find(pattern: str, document: TextDocument, span: tuple[int, int], known: Mapping[str, str]) -> Iterator[TextMatch]:
    """Find matches that start within `span`, left to right, overlapping ones too. `known` holds earlier values."""
    parts = parse(pattern)
    # Most files lack some piece of a pattern's text, and looking for that is far quicker than matching.
    if span == (0, len(document.text)) and not all(part in document.text for part in parts if isinstance(part, str)):
        return
    for start in _starts(parts, document, *span):
        holes = {"indent": document.indent(start), **known}
        end = _match_parts(parts, document, start, holes)
        if end is not None:
            yield TextMatch(start, end, holes)


def cuts_an_option(match: TextMatch, text: str) -> bool:
    """Say whether a match ends inside a command-line option, as `--save` does in `--save-dev`."""
    return bool(HYPHENATED.match(text, match.end) and ENDS_WITH_OPTION.search(text, match.start, match.end))


def hole_ends(kind: str, document: TextDocument, start: int, following: str = "") -> Iterator[int]:
    """Find where a hole that opens at `start` may end, nearest first. `following` is the pattern's text after it."""
    text = document.text
    if kind in RUNS:
        run = RUNS[kind].match(text, start)
        yield from range(start + 1, run.end() + 1) if run else ()
    elif kind == "line":
        yield from range(start, document.line_end(start) + 1)
    elif kind == "nested":
        yield document.nested_end(start)
    elif kind == "string":
        quote = next((character for character in following if character in "\"'`"), "\"'`")
        content = re.compile(rf"(?:[^{quote}\\\n]|\\.)*").match(text, start)
        yield from range(start, content.end() + 1) if content else ()
    else:
        if kind in ("text", "block"):
            yield start
        yield from _balanced_ends(kind, document, start)


def _balanced_ends(kind: str, document: TextDocument, position: int) -> Iterator[int]:
    awaited: list[str] = []
    text, tick, outside = document.text, document.meter.tick, OPERAND_PIECE if kind == "operand" else PIECE
    while found := (PIECE if awaited else outside).match(text, position):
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


def _starts(parts: Sequence[str | Slot], document: TextDocument, low: int, high: int) -> Iterator[int]:
    """Return the positions worth trying: those on a line that holds the longest literal of the pattern's first line."""
    text, first = document.text, parts[0]
    anchor = "" if isinstance(first, str) or first.kind or first.filters else first.name
    if anchor in ("top", "bottom"):
        position = 0 if anchor == "top" else len(text)
        yield from [position] if low <= position <= high else []
        return
    literal = first if isinstance(first, str) else _first_line_literal(parts)
    position, end = low, document.line_end(high) + len(literal)
    while position <= high and (hit := text.find(literal, position, end)) >= 0:
        document.meter.tick()
        if isinstance(first, str):
            starts = range(hit, hit + 1)
        elif anchor == "^":
            starts = range(document.line_start(hit), document.line_start(hit) + 1)
            hit = document.line_end(hit)
        else:
            starts = range(max(document.line_start(hit), position), hit + 1)
        yield from (start for start in starts if position <= start <= high and _can_open(first, text, start))
        position = hit + 1


def _first_line_literal(parts: Sequence[str | Slot]) -> str:
    literals = [""]
    for part in parts:
        if isinstance(part, str):
            literals.append(part.partition("\n")[0])
        if "\n" in part if isinstance(part, str) else part.kind in ("block", "nested"):
            break
    return max(literals, key=len)


def _can_open(first: str | Slot, text: str, start: int) -> bool:
    """Whether a match may start here: never inside a word, nor with a hole inside the name that it should hold."""
    if INSIDE_WORD.match(text, start):
        return False
    if isinstance(first, str) or first.kind not in ("name", "operand") or start == 0:
        return True
    if first.kind == "name":
        return not (text[start - 1] in "./-" and text[max(start - 2, 0)].isalnum())
    return not (text.startswith(tuple("([.:-?"), start) or text.endswith((".", "::", "->", "$"), 0, start))


def _at_anchor(name: str, text: str, position: int) -> bool:
    if name in ("^", "top"):
        return position == 0 or (name == "^" and text[position - 1] == "\n")
    return position == len(text) or (name == "$" and text[position] == "\n")


def _match_parts(
    parts: Sequence[str | Slot], document: TextDocument, position: int, holes: dict[str, str]
) -> int | None:
    """Find where `parts` end if they match at `position`. The text of each hole is written to `holes`."""
    text = document.text
    document.meter.tick()
    for index, part in enumerate(parts):
        if isinstance(part, Slot) and part.kind:
            return _fill_hole(part, parts[index + 1 :], document, position, holes)
        if isinstance(part, Slot) and part.name in ANCHORS:
            if not _at_anchor(part.name, text, position):
                return None
            continue
        literal = part if isinstance(part, str) else holes[part.name]
        if not text.startswith(literal, position):
            return None
        position += len(literal)
    return None if INSIDE_WORD.match(text, position) else position


def _fill_hole(
    hole: Slot, rest: Sequence[str | Slot], document: TextDocument, position: int, holes: dict[str, str]
) -> int | None:
    """Try the shortest text first; a hole that ends the pattern takes all that it can."""
    ends = hole_ends(hole.kind, document, position, "".join(part for part in rest if isinstance(part, str)))
    next_literal = rest[0] if rest and isinstance(rest[0], str) else ""
    for end in ends if rest else list(ends)[-1:]:
        document.meter.tick()
        if document.text.startswith(next_literal, end):
            holes[hole.name] = document.text[position:end]
            match_end = _match_parts(rest, document, end, holes)
            if match_end is not None:
                return match_end
    return None
