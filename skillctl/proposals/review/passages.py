"""Cutting Markdown into sentences, headings and code blocks, so that every word is in one of them.

The section graph's statements won't do for a review: they leave out markup, link definitions and lone symbols.
"""

import re
import textwrap
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from skillctl.skills.markdown import Block, MarkdownDocument

_MARKER = re.compile(r"[-*+][ \t]++|(?P<number>\d{1,9})(?:[.)][ \t]++|、)")
_SENTENCE_END = re.compile(
    r"(?:(?<=[.!?])|(?<=[.!?]\*\*))(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)(?<!\d\.) (?=\**[A-Z`\[\"])"
    r"|(?<=[。！？；])(?!\*\*) ?"
)
_SPACE_OR_CODE = re.compile(r"(`[^`]{1,500}`)|\s+")
_RULE = re.compile(r"[-:| ]*---[-:| ]*|\|[-:| ]*")


class ReviewPassage(NamedTuple):
    source: str
    """As it is written, without list markers and line wrapping. Each sentence of a blockquote starts with "> "."""
    line: int
    block: Block | None = None
    """Set for a heading, a code block and the frontmatter."""
    lead: str = ""
    """The sentence ending in a colon that introduces its list, such as "Never:"."""
    depth: int = 0
    """How many list items it stands under, its own aside."""


def read_passages(document: MarkdownDocument) -> Iterator[ReviewPassage]:
    """Cut a whole document into passages, in its order."""
    position, lead, numbers = 0, "", {-1, 0}
    for block in document.blocks:
        yield from _sentences(document, position, block.start, numbers)  # link definitions are in no block
        passages = list(_block_passages(document, block, numbers))
        if block.kind == "list":
            depths = dict(_depths(document, block))
            passages = [passage._replace(lead=lead, depth=depths[passage.line]) for passage in passages]
        yield from passages
        last = passages[-1].source.replace("**", "") if passages and block.kind == "paragraph" else ""
        position, lead = block.end, last if last.endswith((":", "：")) else ""
    yield from _sentences(document, position, len(document.text), numbers)


def _depths(document: MarkdownDocument, block: Block) -> Iterator[tuple[int, int]]:
    """Yield the number of each line of a list with the depth of its item, however wide the indents are."""
    start = document.text.rfind("\n", 0, block.start) + 1
    code = {n for c in _code_in(document, block) for n in range(document.line(c.start) + 1, document.line(c.end - 1))}
    contents: list[int] = []  # the column at which the text of each open item starts
    is_open = False
    for number, written in enumerate(document.text[start : block.end].expandtabs(4).split("\n"), document.line(start)):
        line = written.lstrip()
        indent, marker = len(written) - len(line), _MARKER.match(f"{line} ")
        if line and number not in code and (marker or not is_open):
            contents[bisect_right(contents, indent) :] = [indent + marker.end()] if marker else []
        is_open = bool(line)
        yield number, max(len(contents) - 1, 0)


def _code_in(document: MarkdownDocument, block: Block) -> Sequence[Block]:
    edges = (bisect_left(document.code_blocks, edge, key=attrgetter("start")) for edge in (block.start, block.end))
    return document.code_blocks[slice(*edges)]


def _block_passages(document: MarkdownDocument, block: Block, numbers: set[int]) -> Iterator[ReviewPassage]:
    source, line = document.text[block.start : block.end], document.line(block.start)
    if block.kind == "frontmatter":
        yield ReviewPassage(source.strip(), line, block)
    elif block.kind == "heading":
        yield ReviewPassage(" ".join(source.split()), line, block)
    elif block.kind != "rule":
        position = block.start
        for code in _code_in(document, block):
            yield from _sentences(document, position, code.start, numbers)
            yield ReviewPassage(_code(document, code), document.line(code.start), code)
            position = code.end
        yield from _sentences(document, position, block.end, numbers, rows=block.kind == "table")


def _code(document: MarkdownDocument, block: Block) -> str:
    """Return a code block with its fences, and without the indent of the list that it stands in."""
    column = block.start - document.text.rfind("\n", 0, block.start) - 1
    lines = (" " * column + document.text[block.start : block.end]).split("\n")
    return textwrap.dedent("\n".join(line.rstrip() for line in lines)).strip("\n")


def _sentences(
    document: MarkdownDocument, start: int, end: int, numbers: set[int], *, rows: bool = False
) -> Iterator[ReviewPassage]:
    paragraphs: list[tuple[int, str, list[str]]] = []
    is_open = False
    for number, written in enumerate(document.text[start:end].split("\n"), document.line(start)):
        line = written.lstrip(" \t>").rstrip()
        marker = _MARKER.match(f"{line} ")
        if marker or rows or not is_open or line.startswith(("|", "**", "#")):
            paragraphs.append((number, "> " if written.lstrip().startswith(">") else "", []))
        paragraphs[-1][-1].append(line[marker.end() :] if marker and _is_layout(marker, numbers) else line)
        is_open = bool(line)
    for number, quote_mark, lines in paragraphs:
        paragraph = _SPACE_OR_CODE.sub(lambda found: found[1] or " ", " ".join(lines)).strip()
        for sentence in [paragraph] if rows else _SENTENCE_END.split(paragraph):
            if sentence and not _RULE.fullmatch(sentence):
                yield ReviewPassage(quote_mark + sentence, number)


def _is_layout(marker: re.Match[str], numbers: set[int]) -> bool:
    """Tell a list's marker from a figure that was wrapped to the start of a line, which continues no count."""
    if marker["number"] and int(marker["number"]) - 1 not in numbers:
        return False
    numbers.add(int(marker["number"] or 0))
    return True
