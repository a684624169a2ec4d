"""The block-level CommonMark parse, with offsets in characters of the text as it was given."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal, NamedTuple

import pyromark

from skillctl._core.text import BOM

Kind = Literal["frontmatter", "heading", "paragraph", "code", "table", "list", "quote", "html", "rule"]

_PARSER = pyromark.Markdown(options=pyromark.Options.ENABLE_TABLES)
_KINDS: dict[str, Kind] = {
    "Heading": "heading",
    "Paragraph": "paragraph",
    "CodeBlock": "code",
    "Table": "table",
    "List": "list",
    "BlockQuote": "quote",
    "HtmlBlock": "html",
}
_OPENING = re.compile(r"\ufeff?\s*+---[ \t]*+\r?\n(?=(?:[ \t]*+(?:#[^\n]*+)?\r?\n)*+[ \t]*+(?:---|[^\s:]++[ \t]*+:))")
_CLOSING = re.compile(r"\n(?:---|\.\.\.)[ \t]*+(?:\r?\n|\Z)")
_BODY_HEADING = re.compile(r"\n\r?\n#{1,6} [^\n]*+\n\r?\n")
_BLANK_LINE = re.compile(r"\n\r?\n")


# Named tuples, not dataclasses: a library has millions of these, and they are three times cheaper to make.
class Block(NamedTuple):
    """`text[start:end]` is the block's source."""

    kind: Kind
    start: int
    end: int
    level: int = 0  # of a heading
    label: str = ""  # a heading's title without markup, or a code fence's info string


class Link(NamedTuple):
    target: str
    start: int
    end: int
    image: bool = False


class CodeSpan(NamedTuple):
    text: str
    start: int
    end: int


class _Rows(NamedTuple):
    """What the parser found. In each row, the second and third fields are offsets in the bytes that it read."""

    blocks: list[list[Any]]
    code_blocks: list[tuple[str, int, int]]
    items: list[tuple[str, int, int]]
    links: list[tuple[str, int, int, bool]]
    code_spans: list[tuple[str, int, int]]


@dataclass(frozen=True)
class MarkdownDocument:
    """A parsed Markdown file. Every list is in source order, and is made when it is first asked for."""

    text: str
    _body: bytes
    _body_start: int
    _rows: _Rows

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        """At the top level only."""
        frontmatter = [Block("frontmatter", 0, self._body_start)] if self._body_start > len(BOM) else []
        return (*frontmatter, *(Block(*row) for row in self._placed(self._rows.blocks)))

    @cached_property
    def code_blocks(self) -> tuple[Block, ...]:
        """Also those inside lists and quotes."""
        return tuple(Block("code", start, end, 0, info) for info, start, end in self._placed(self._rows.code_blocks))

    @cached_property
    def items(self) -> tuple[int, ...]:
        """Where each item of a top-level list starts."""
        return tuple(start for _, start, _ in self._placed(self._rows.items))

    @cached_property
    def links(self) -> tuple[Link, ...]:
        return tuple(Link(*row) for row in self._placed(self._rows.links))

    @cached_property
    def code_spans(self) -> tuple[CodeSpan, ...]:
        return tuple(CodeSpan(*row) for row in self._placed(self._rows.code_spans))

    def line(self, offset: int) -> int:
        """Return the 1-based line that holds this character."""
        return bisect_right(self._line_starts, offset)

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.text.split("\n")), initial=0))

    def _placed(self, rows: Sequence[Sequence[Any]]) -> list[Any]:
        at = _character_offsets(self._body, {offset for row in rows for offset in row[1:3]}, self._body_start)
        return [(row[0], at[row[1]], at[row[2]], *row[3:]) for row in rows]


def parse(text: str) -> MarkdownDocument:
    """Parse any text. Frontmatter, even when it is broken, is one block and is never read as Markdown."""
    body_start = _frontmatter_end(text) or int(text.startswith(BOM))
    body = text[body_start:].encode(errors="replace")  # a lone surrogate becomes one "?"
    return MarkdownDocument(text, body, body_start, _read_events(body.decode()))


def _frontmatter_end(text: str) -> int:
    opening = _OPENING.match(text)
    if not opening:
        return 0
    first_newline = opening.end() - 1
    closing = _CLOSING.search(text, first_newline)
    # After a heading, `---` is a rule in the body, and the frontmatter was never closed.
    if closing and not _BODY_HEADING.search(text, first_newline, closing.start()):
        return closing.end()
    blank = _BLANK_LINE.search(text, first_newline)
    return blank.start() + 1 if blank else opening.end()


def _character_offsets(data: bytes, offsets: Iterable[int], shift: int) -> dict[int, int]:
    if data.isascii():
        return {offset: offset + shift for offset in offsets}
    characters = {}
    previous = 0
    for offset in sorted(offsets):
        shift += len(data[previous:offset].decode())
        characters[offset] = shift
        previous = offset
    return characters


def _read_events(body: str) -> _Rows:  # noqa: C901
    """Collect the parser's events. It is one function because this loop is the hottest in `check` and `compress`."""
    blocks, code_blocks, items, links, code_spans = rows = _Rows([], [], [], [], [])
    depth = 0
    in_heading = False
    events: Any = _PARSER.events_with_range(body, merge_text=True)
    for event, span in events:
        if type(event) is str:
            if depth == 0:
                blocks.append(["rule", span["start"], span["end"]])
            elif in_heading:
                blocks[-1][4] += " "
        elif "Text" in event:
            if in_heading:
                blocks[-1][4] += event["Text"]
        elif "End" in event:
            depth -= 1
        elif "Start" in event:
            tag = event["Start"]
            name = tag if type(tag) is str else next(iter(tag))
            if depth == 0:
                in_heading = name == "Heading"
                level = int(tag[name]["level"][1]) if in_heading else 0
                label = _info_string(tag) if name == "CodeBlock" else ""
                blocks.append([_KINDS[name], span["start"], span["end"], level, label])
            if name == "Item" and depth == 1:
                items.append((name, span["start"], span["end"]))
            elif name == "CodeBlock":
                code_blocks.append((_info_string(tag), span["start"], span["end"]))
            elif name in ("Link", "Image"):
                scheme = "mailto:" if tag[name]["link_type"] == "Email" else ""
                links.append((scheme + tag[name]["dest_url"], span["start"], span["end"], name == "Image"))
            depth += 1
        elif "Code" in event:
            code_spans.append((event["Code"], span["start"], span["end"]))
            if in_heading:
                blocks[-1][4] += event["Code"]
    return rows


def _info_string(tag: dict[str, Any]) -> str:
    style = tag["CodeBlock"]
    return "" if style == "Indented" else str(style["Fenced"])
