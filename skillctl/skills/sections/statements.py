"""Sentences, table rows and lines of code: the units in which contracts are read and compared."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from skillctl.skills.markdown import Block, MarkdownDocument

_MARKER = re.compile(r"(?:[-*+]|\d{1,9}[.)]|#{1,6})[ \t]++(?:\[[ xX]\][ \t]++)?|\d{1,3}、")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)(?<!\d\.) (?=[A-Z`\[\"])|(?<=[。！？；]) ?")
_WORD = re.compile(r"[^\W_]")
_START = attrgetter("start")


class Statement(NamedTuple):
    text: str  # without list markers, bold or line wrapping
    line: int  # where its paragraph, item or row starts
    is_code: bool = False
    lead: str = ""  # the sentence ending in a colon that introduces its list, such as "Never:"
    block_line: int = 0  # where its code block starts


def read_statements(document: MarkdownDocument, blocks: Iterable[Block]) -> Iterator[Statement]:
    lead = ""
    for block in blocks:
        if block.kind in ("frontmatter", "heading", "rule"):
            lead = ""
            continue
        last = ""
        for statement in _block_statements(document, block):
            last = statement.text
            yield statement._replace(lead=lead) if block.kind == "list" else statement
        lead = last if block.kind == "paragraph" and last.endswith((":", "：")) else ""


def _block_statements(document: MarkdownDocument, block: Block) -> Iterator[Statement]:
    position = block.start
    first, last = (bisect_left(document.code_blocks, edge, key=_START) for edge in (block.start, block.end))
    for code in document.code_blocks[first:last]:
        yield from _prose(document.text[position : code.start], document.line(position))
        yield from _code(document.text[code.start : code.end], document.line(code.start))
        position = code.end
    yield from _prose(document.text[position : block.end], document.line(position), rows=block.kind == "table")


def _code(text: str, first_line: int) -> Iterator[Statement]:
    for number, line in enumerate(text.split("\n"), first_line):
        line = " ".join(line.split())
        if line and not line.lstrip("> ").startswith(("```", "~~~")):
            yield Statement(line, number, is_code=True, block_line=first_line)


def _prose(text: str, first_line: int, *, rows: bool = False) -> Iterator[Statement]:
    paragraphs: list[tuple[int, list[str]]] = []
    is_open = False
    for number, line in enumerate(text.split("\n"), first_line):
        line = line.lstrip(" \t>").rstrip()
        marker = _MARKER.match(line)
        if marker or rows or not is_open or line.startswith(("|", "**")):
            paragraphs.append((number, []))
        paragraphs[-1][1].append(line[marker.end() :] if marker else line)
        is_open = bool(line)
    for number, lines in paragraphs:
        paragraph = " ".join(" ".join(lines).replace("**", "").split())
        for sentence in [paragraph] if rows else _SENTENCE_END.split(paragraph):
            if _WORD.search(sentence):
                yield Statement(sentence, number)
