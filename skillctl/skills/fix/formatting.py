"""Writing a syntax rule's replacement in the layout of the code that it replaces.

ast-grep pastes captures into the template. That doubles a trailing comma, joins a wrapped call into one line, and
drops the comments between its arguments.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from skillctl.skills.fix.parsing import SourceTree, Span
from skillctl.skills.fix.prefilter import METAVARIABLE
from skillctl.skills.fix.scanner import SyntaxMatch

_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")
_TOKEN = re.compile(r"""(\s*)("(?:[^"\\\n$]|\\.)*"|'(?:[^'\\\n$]|\\.)*'|\w+|\S)""")
_INDENTATION = re.compile(r"[ \t]*")


@dataclass(frozen=True)
class LayoutToken:
    """A token, or the whole text of a metavariable."""

    gap: str
    """The white space and comments before it."""
    text: str
    origin: Span | None = None
    """Where a metavariable's text stood."""

    @property
    def key(self) -> Span | str:
        """What it is aligned by. One kind of bracket can take another's place."""
        return self.origin or ("(" if self.text in _OPENERS else ")" if self.text in _CLOSERS else self.text)


def replacement(match: SyntaxMatch, tree: SourceTree) -> list[LayoutToken]:
    """Fill in the rule's template."""
    if any("\n" in text for text in match.transformed.values()):
        return [
            LayoutToken("", match.replacement)
        ]  # ast-grep has taken their indentation away, and only it can put it back
    template = match.rule.template.rstrip("\n")  # as a YAML block ends
    new = _without_empty_lists(list(_template_pieces(template, match, tree)))
    if "\n" in template:
        return _indented(new, indentation(tree.text, match.span[0]), tree)
    old = _with_trailing_commas_as_gaps(list(_source_pieces(match.span, new, tree)))
    return _grafted(new, old, tree.text, match.span) if any(piece.gap.strip(" ") for piece in old) else new


def indentation(text: str, position: int) -> str:
    """Return the white space that starts the line of a position."""
    found = _INDENTATION.match(text, text.rfind("\n", 0, position) + 1)
    return found[0] if found else ""


def _template_pieces(template: str, match: SyntaxMatch, tree: SourceTree) -> Iterator[LayoutToken]:
    parts = METAVARIABLE.split(template)
    for literal, name, following in zip(parts[::2], [*parts[1::2], ""], [*parts[2::2], ""], strict=True):
        yield from (LayoutToken(gap, text) for gap, text in _TOKEN.findall(literal))
        gap = literal[len(literal.rstrip()) :]
        if name in match.lists:
            has_own_lines = "\n" in gap and (following or "\n").startswith("\n")
            start, end = _without_list_ends(match.lists[name], tree, keeps_comments=has_own_lines)
            yield LayoutToken(gap, tree.text[start:end], (start, end))
        elif name in match.nodes:
            yield LayoutToken(gap, tree.text[slice(*match.nodes[name])], match.nodes[name])
        elif name or gap:
            yield LayoutToken(
                gap, match.transformed.get(name, ""), (0, 0) if name not in ("", *match.transformed) else None
            )


def _without_list_ends(items: Sequence[Span], tree: SourceTree, *, keeps_comments: bool) -> Span:
    """Leave out the commas and comments at a list's ends, which belong to the layout."""
    kept = [span for span in items if tree.text[slice(*span)] != ","]
    kept = [span for span in kept if keeps_comments or tree.region_at(span[0] + 1) != "comments"]
    return (kept[0][0], kept[-1][1]) if kept else (0, 0)


def _without_empty_lists(pieces: list[LayoutToken]) -> list[LayoutToken]:
    """Drop each empty list together with one comma beside it."""
    while (index := next((i for i, piece in enumerate(pieces) if piece.origin == (0, 0)), None)) is not None:
        gap = pieces.pop(index).gap
        if [piece.text for piece in pieces[index : index + 1]] == [","]:
            del pieces[index]
            pieces[index : index + 1] = [replace(piece, gap=gap) for piece in pieces[index : index + 1]]
        elif index and pieces[index - 1].text == ",":
            del pieces[index - 1]
    return pieces


def _source_pieces(span: Span, new: Sequence[LayoutToken], tree: SourceTree) -> Iterator[LayoutToken]:
    kept = {piece.origin[0]: piece.origin[1] for piece in new if piece.origin}
    comments = dict(tree.comments)
    text, (position, end), gap = tree.text, span, ""
    while position < end:
        if position in kept:
            yield LayoutToken(gap, text[position : kept[position]], (position, kept[position]))
            position, gap = kept[position], ""
        elif position in comments or text[position].isspace():
            following = comments.get(position, position + 1)
            position, gap = following, gap + text[position:following]
        else:
            limit = min((start for start in kept if start > position), default=end)
            token = found[2] if (found := _TOKEN.match(text, position, min(limit, end))) else text[position]
            yield LayoutToken(gap, token)
            position, gap = position + len(token), ""


def _with_trailing_commas_as_gaps(pieces: Sequence[LayoutToken]) -> list[LayoutToken]:
    kept: list[LayoutToken] = []
    for piece in pieces:
        is_after_comma = piece.text in _CLOSERS and kept and kept[-1].text == ","
        kept.append(replace(piece, gap=f"{kept.pop().gap},{piece.gap}") if is_after_comma else piece)
    return kept


def _grafted(new: Sequence[LayoutToken], old: Sequence[LayoutToken], text: str, span: Span) -> list[LayoutToken]:
    """Give each piece that survives the gap that it had, where a line break or a comma is still allowed."""
    blocks = SequenceMatcher(None, [p.key for p in new], [p.key for p in old], autojunk=False).get_matching_blocks()
    partner = {block.a + step: block.b + step for block in blocks for step in range(block.size)}
    pieces = list(new)
    for index in range(1, len(new)):
        # What is put in front of an item that starts a line starts that line.
        follower = partner.get(index - 1, len(old)) + 1
        is_item = index not in partner and new[index - 1].text in (*_OPENERS, ",") and follower < len(old)
        if (
            is_item
            and old[follower].text not in _CLOSERS
            and not old[follower].gap.strip()
            and "\n" in old[follower].gap
        ):
            pieces[index] = replace(new[index], gap=old[follower].gap)
    for index in sorted(partner.keys() - {0}):
        piece, previous, gap = new[index], new[index - 1], old[partner[index]].gap
        were_neighbours = partner.get(index - 1) == partner[index] - 1
        if piece.text in _CLOSERS and previous.text in (*_OPENERS, ","):
            gap = gap.replace(",", "", 1) if were_neighbours or previous.text == "," else piece.gap
        elif not (were_neighbours or piece.text in _CLOSERS or ("\n" in gap and previous.text in (*_OPENERS, ","))):
            continue
        if gap.strip(" "):
            pieces[index] = replace(piece, gap=gap)
            if piece.text in _CLOSERS and "\n" in gap:
                _wrap_appended_item(pieces, index, partner, text, span)
    return pieces


def _wrap_appended_item(pieces: list[LayoutToken], closer: int, partner: dict[int, int], text: str, span: Span) -> None:
    """Put an added item on its own line, in a list whose closing bracket has one."""
    last = max((index for index in partner if index < closer), default=closer)
    if last + 2 >= closer or pieces[last + 1].text != ",":
        return
    remarks, _, indent = pieces[closer].gap.rpartition("\n")
    comma = "," if remarks.lstrip().startswith(",") else ""
    origin = pieces[last].origin or span
    item_indent = indentation(text, origin[1] if text[origin[1] - 1] not in _CLOSERS else origin[1] - 1)
    pieces[last + 2] = replace(pieces[last + 2], gap=f"{remarks.replace(comma, '', 1)}\n{item_indent}")
    pieces[closer] = replace(pieces[closer], gap=f"{comma}\n{indent}")


def _indented(pieces: Sequence[LayoutToken], base: str, tree: SourceTree) -> list[LayoutToken]:
    """Indent a template of several lines, and move each capture's lines with its first."""
    moved, indent = [], base
    for piece in pieces:
        above, newline, own = piece.gap.rpartition("\n")
        indent = base + own if newline else indent
        text = _shifted(piece.origin, indent, tree) if piece.origin else piece.text
        moved.append(LayoutToken(above + newline + indent if newline else piece.gap, text, piece.origin))
    return moved


def _shifted(span: Span, indent: str, tree: SourceTree) -> str:
    old = indentation(tree.text, span[0])
    first, *rest = tree.text[slice(*span)].split("\n")
    lines, position = [first], span[0] + len(first) + 1
    for line in rest:
        is_movable = line.strip() and line.startswith(old) and tree.region_at(position) != "strings"
        lines.append(indent + line.removeprefix(old) if is_movable else line)
        position += len(line) + 1
    return "\n".join(lines)
