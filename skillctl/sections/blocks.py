"""The block-level CommonMark parse, with offsets in characters of the text as it was given."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal, NamedTuple

import pyromark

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


@dataclass(frozen=True)
class Document:
    """A parsed Markdown file. Every list is in source order."""

    text: str
    blocks: tuple[Block, ...]  # top level only
    code_blocks: tuple[Block, ...]  # also those inside lists and quotes
    items: tuple[int, ...]  # where each item of a top-level list starts
    links: tuple[Link, ...]
    code_spans: tuple[CodeSpan, ...]

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.text.split("\n")), initial=0))

    def line(self, offset: int) -> int:
        """The 1-based line that holds this character."""
        return bisect_right(self._line_starts, offset)


def parse(text: str, around: Iterable[int] | None = None) -> Document:
    """Parse any text. Frontmatter, even when it is broken, is one block and is never read as Markdown.

    With `around`, the result is only sure to have the links and code of the lines that hold these offsets.
    """
    frontmatter_end = _frontmatter_end(text)
    body_start = frontmatter_end or int(text.startswith("\ufeff"))
    source = text[body_start:] if around is None else _thinned(text, body_start, sorted(around))
    body = source.encode(errors="replace")  # a lone surrogate becomes one "?"
    blocks, code_blocks, items, links, code_spans = _read_events(body.decode())

    # The parser counts bytes.
    offsets = {offset for group in (blocks, code_blocks, links, code_spans) for row in group for offset in row[1:3]}
    at = _character_offsets(body, offsets.union(items), body_start)
    frontmatter = [Block("frontmatter", 0, frontmatter_end)] if frontmatter_end else []
    return Document(
        text,
        tuple(frontmatter + [Block(kind, at[start], at[end], *rest) for kind, start, end, *rest in blocks]),
        tuple(Block("code", at[start], at[end], 0, info) for info, start, end in code_blocks),
        tuple(at[start] for start in items),
        tuple(Link(target, at[start], at[end], image) for target, start, end, image in links),
        tuple(CodeSpan(code, at[start], at[end]) for code, start, end in code_spans),
    )


def _thinned(text: str, start: int, wanted: list[int]) -> str:
    """The text from `start`, with spaces for the paragraphs that are not wanted and have no say in the others.

    A line at the margin after a blank one ends every block but fenced code and HTML. So what lies between two such
    lines matters to the rest only if it may open or close one of those. A link's definition acts anywhere.
    """
    if "]:" in text and _PARSER.reference_definitions(text[start:].encode(errors="replace").decode()):
        return text[start:]
    parts = text[start:].split("\n\n")
    is_at_margin = [bool(part[:1].strip()) for part in parts] + [True]
    for index, part in enumerate(parts):
        end = start + len(part)
        is_apart = is_at_margin[index] and is_at_margin[index + 1]
        has_marks = "```" in part or "<" in part or ">" in part or "~~~" in part
        if is_apart and not has_marks and bisect_left(wanted, start) == bisect_right(wanted, end):
            parts[index] = " " * len(part)
        start = end + 2
    return "\n\n".join(parts)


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


def _read_events(body: str) -> tuple[list[Any], list[Any], list[int], list[Any], list[Any]]:  # noqa: C901
    """One pass, in one function, because this loop is the hottest in `check` and `compress`."""
    blocks: list[list[Any]] = []
    code_blocks, items, links, code_spans = [], [], [], []
    depth = 0
    in_heading = False
    events: Any = _PARSER.events_with_range(body)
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
                items.append(span["start"])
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
    return blocks, code_blocks, items, links, code_spans


def _info_string(tag: dict[str, Any]) -> str:
    style = tag["CodeBlock"]
    return "" if style == "Indented" else str(style["Fenced"])
