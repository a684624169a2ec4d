"""Where a document is cut: at headings, where a block announces another role, and where a section grows long."""

from dataclasses import dataclass

from skillctl.sections.blocks import Block, Document
from skillctl.sections.roles import opening_role

# About 400 tokens, so that several operations with their closures fit one context.
LONG_SECTION = 1600
_SHORT_TAIL = 200


@dataclass
class Piece:
    """The blocks of one section, while they are being collected."""

    trail: tuple[str, ...]
    scope: tuple[int, ...]
    blocks: list[Block]
    body_start: int | None = None  # of the first block that is no heading
    continues: bool = False


def split(document: Document) -> list[Piece]:
    pieces: list[Piece] = []
    headings: list[Block] = []
    for block in document.blocks:
        last = pieces[-1] if pieces else None
        if block.kind == "heading":
            headings = [heading for heading in headings if heading.level < block.level] + [block]
            piece = Piece(tuple(h.label for h in headings), tuple(h.start for h in headings), [block])
            if last and last.body_start is None:  # a heading with no text of its own joins the next section
                piece.blocks = pieces.pop().blocks
                piece.blocks.append(block)
            pieces.append(piece)
        elif last is None or last.blocks[0].kind == "frontmatter":
            pieces.append(Piece((), (), [block], block.start))
        elif last.body_start is None:
            last.blocks.append(block)
            last.body_start = None if block.kind == "rule" else block.start
        elif _announces_a_role(document.text, last, block):
            pieces.append(Piece(last.trail, last.scope, [block], block.start))
        elif _is_full(document.text, last, block):
            pieces.append(Piece(last.trail, last.scope, [block], block.start, continues=True))
        else:
            last.blocks.append(block)
    return pieces


def _announces_a_role(text: str, piece: Piece, block: Block) -> bool:
    if block.kind not in ("paragraph", "quote"):
        return False
    return opening_role(text[block.start : min(block.end, block.start + 120)]) is not None


def _is_full(text: str, piece: Piece, block: Block) -> bool:
    if block.end - piece.blocks[0].start <= LONG_SECTION or block.kind == "rule":
        return False
    if block.start - piece.blocks[0].start < _SHORT_TAIL:
        return False
    # A list, table or code block stays with the sentence that introduces it.
    return block.kind == "paragraph" or piece.blocks[-1].kind != "paragraph"
