"""Where a document is cut: at headings, where a block announces another role, and where a section grows long."""

from collections.abc import Iterator
from dataclasses import dataclass

from skillctl.skills.markdown import Block, MarkdownDocument
from skillctl.skills.sections.classify import infer_role, label_role, names_a_role, sentence_role
from skillctl.skills.sections.section import Role, Section

# About 400 tokens, so that several operations with their closures fit one context.
LONG_SECTION = 1600
_SHORTEST_PART = 200
_LONGEST_TITLE = 300  # every section below a heading looks at its title


@dataclass
class _SectionPart:
    """The blocks of one section, while they are being collected."""

    trail: tuple[str, ...]
    scope: tuple[int, ...]  # the offsets of the headings in `trail`, without the file's title
    blocks: list[Block]
    body_start: int | None = None  # of the first block that is no heading
    continues: bool = False
    announced: Role | None = None  # by its own opening words, such as "**Prerequisites:**"


def split_sections(document: MarkdownDocument, path: str = "SKILL.md", first_index: int = 0) -> Iterator[Section]:
    """Split a document into classified sections. Joining their `text` gives it back exactly."""
    text = document.text
    pieces = _split(document) or ([_SectionPart((), (), [])] if text else [])
    # Cutting at the start of a line keeps an indented block's indentation with it.
    starts = [0] + [_line_start(text, piece.blocks[0].start) for piece in pieces[1:]]
    line = 1
    is_first = True
    has_no_headings = not any(piece.scope for piece in pieces)
    role: Role = "intent"
    for index, (piece, start, end) in enumerate(zip(pieces, starts, [*starts[1:], len(text)], strict=False)):
        source = text[start:end]
        if piece.blocks and piece.blocks[0].kind != "frontmatter" and not piece.continues:
            body = [block for block in piece.blocks if block.kind not in ("heading", "rule")]
            role = piece.announced or infer_role(
                text, piece.trail, body, is_opening=is_first, has_no_headings=has_no_headings
            )
            is_first = is_first and piece.announced is not None
        newlines = source.count("\n")
        lines = (line, line + newlines - source.endswith("\n"))
        yield Section(
            first_index + index, role, piece.trail, path, (start, end), lines, source,
            piece.continues, piece.scope, tuple(piece.blocks), document,
        )  # fmt: skip
        line += newlines


def _split(document: MarkdownDocument) -> list[_SectionPart]:
    pieces: list[_SectionPart] = []
    headings: list[Block] = []
    title = _title(document)
    for block in document.blocks:
        last = pieces[-1] if pieces else None
        if block.kind == "heading":
            headings = [heading for heading in headings if heading.level < block.level] + [block]
            scope = tuple(heading.start for heading in headings if heading is not title)
            piece = _SectionPart(tuple(heading.label[:_LONGEST_TITLE] for heading in headings), scope, [block])
            if last and last.body_start is None:  # a heading with no text of its own joins the next section
                piece.blocks = pieces.pop().blocks
                piece.blocks.append(block)
            pieces.append(piece)
        elif last is None or last.blocks[0].kind == "frontmatter":
            pieces.append(_SectionPart((), (), [block], block.start))
            pieces[-1].announced = _announced(document.text, pieces[-1], block)
        elif last.body_start is None:
            last.blocks.append(block)
            if block.kind != "rule":
                last.body_start = block.start
                last.announced = _announced(document.text, last, block)
        elif following := _cut_before(document.text, last, block):
            pieces.append(following)
        else:
            last.blocks.append(block)
    return pieces


def _title(document: MarkdownDocument) -> Block | None:
    """Return the heading that names the whole file: the first, if it is of level 1 or outranks all the others."""
    headings = [block for block in document.blocks if block.kind == "heading"]
    if headings and (headings[0].level == 1 or all(other.level > headings[0].level for other in headings[1:])):
        return headings[0]
    return None


def _cut_before(text: str, piece: _SectionPart, block: Block) -> _SectionPart | None:
    """Return the piece that this block starts, if it does not belong to the current one."""
    announced = piece.announced
    is_introduced = _ends_in_colon(text, piece.blocks[-1])
    if block.kind in ("paragraph", "quote") or (block.kind == "list" and not is_introduced):
        announced = _announced(text, piece, block)
    if announced != piece.announced:
        return _SectionPart(piece.trail, piece.scope, [block], block.start, announced=announced)
    if _is_full(text, piece, block):
        return _SectionPart(piece.trail, piece.scope, [block], block.start, continues=True, announced=announced)
    return None


def _ends_in_colon(text: str, block: Block) -> bool:
    return text[block.start : block.end].rstrip().endswith((":", "：", "**"))


def _is_loose(piece: _SectionPart) -> bool:
    """Whether no heading below the title says what the text is for."""
    return not piece.scope and not (piece.trail and names_a_role(piece.trail[0]))


def _announced(text: str, piece: _SectionPart, block: Block) -> Role | None:
    if block.kind not in ("paragraph", "quote"):
        return None
    opening = text[block.start : min(block.end, block.start + 160)]
    return label_role(opening) or (sentence_role(opening) if _is_loose(piece) else None)


def _is_full(text: str, piece: _SectionPart, block: Block) -> bool:
    if block.end - piece.blocks[0].start <= LONG_SECTION or block.kind == "rule":
        return False
    if block.start - piece.blocks[0].start < _SHORTEST_PART:
        return False
    # A list, table or code block stays with the sentence that introduces it.
    return block.kind == "paragraph" or piece.blocks[-1].kind != "paragraph"


def _line_start(text: str, offset: int) -> int:
    while offset and text[offset - 1] in " \t":
        offset -= 1
    return offset
