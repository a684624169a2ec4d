"""Spells a shape as a pattern, choosing a name and a kind for each hole."""

import re
from dataclasses import dataclass
from string import ascii_lowercase

from skillctl.learn.distill.text_rules.budget import SearchBudget
from skillctl.learn.distill.text_rules.shapes import Shape
from skillctl.learn.distill.text_rules.tokens import is_word, words
from skillctl.learn.distill.text_rules.windows import INDENT, Frame
from skillctl.skills.fix.text.clock import Meter
from skillctl.skills.fix.text.document import TextDocument
from skillctl.skills.fix.text.matching import CLOSERS, hole_ends
from skillctl.skills.fix.text.syntax import escape

SELF_DELIMITING = ("space", "number", "name", "operand")
# Stands for the start or end of a line when a hole's neighbours are looked at.
EDGE = "\n"
_OPERATORS = re.compile(r" *[-+*/%<>=!&|^~?][-+*/%<>=!&|^~? ]*")


@dataclass(frozen=True)
class Pattern:
    """A pattern without its frame, and the text of each named hole in each window."""

    source: str
    holes: dict[str, tuple[str, ...]]


def spell(shape: Shape, frame: Frame, news: tuple[str, ...], meter: SearchBudget) -> Pattern | None:
    """Spell a shape as a pattern. None if some hole has no kind that fits all its texts."""
    names: dict[tuple[str, ...], str] = {}
    source = ""
    for index, piece in enumerate(shape):
        if not piece.is_hole:
            source += escape(piece.literal)
        elif piece.texts in names:
            source += f"«{names[piece.texts]}»"
        else:
            kinds = _likely_kinds(shape, index, frame, news)
            after = "".join(later.literal for later in shape[index:])
            kind = next((kind for kind in kinds if _fits_all(kind, piece.texts, after, meter)), None)
            ends_the_line = index == len(shape) - 1 and frame.pattern.endswith("%«$»")
            if kind is None or (ends_the_line and any(_stops_early(kind, text, meter) for text in piece.texts)):
                return None
            names[piece.texts] = ascii_lowercase[len(names)]
            source += f"«{names[piece.texts]}:{kind}»"
    return Pattern(source, {name: texts for texts, name in names.items()})


def _fits_all(kind: str, texts: tuple[str, ...], after: str, budget: SearchBudget) -> bool:
    after = after if kind == "string" else ""  # no other kind looks at it, and so more answers are known already
    return all(budget.memoized(_fits, kind, text, after, budget) for text in texts)


def _fits(kind: str, text: str, after: str, meter: Meter) -> bool:
    plain = text.replace(INDENT, "")
    return len(plain) in hole_ends(kind, TextDocument("", plain, meter), 0, after)


def _stops_early(kind: str, text: str, meter: Meter) -> bool:
    """Whether a hole that runs to the end of a line would stop at an earlier line of its own text."""
    plain = text.replace(INDENT, "")
    return any(plain.startswith("\n", end) for end in hole_ends(kind, TextDocument("", plain, meter), 0))


def _likely_kinds(shape: Shape, index: int, frame: Frame, news: tuple[str, ...]) -> tuple[str, ...]:
    """Return the kinds that suit a hole's place, best first. A hole is as wide as its neighbours can safely bound."""
    opening, _, closing = frame.pattern.partition("%")
    before = (EDGE if opening else "") + "".join(piece.literal or "x" for piece in shape[:index])
    after = "".join(piece.literal or "x" for piece in shape[index + 1 :]) + (EDGE if closing else "")
    texts = shape[index].texts
    if _OPERATORS.fullmatch("".join(texts)):
        return ()  # `1 / 0` and `1 // 0` are no evidence for `1 / n if n else 0`
    touches_word = any(is_word(piece.literal) for piece in shape[max(index - 1, 0) : index + 2])
    if touches_word and all(texts):
        return ("word", "name", "operand")
    if before.endswith(".") and is_word(after):
        # A wide hole would run from the dot to any word that ends like the next one.
        return ()
    if not before or not after:
        is_code = not before or after[:1] in (".", "(", "[") or before.endswith(".") or not before[-1].strip()
        return ("number", "word") if before.endswith(".") else _edge_kinds(is_code)
    if _is_quoted(before, after):
        return ("text", "string", "line") if CLOSERS.get(before[-1]) == after[0] else ("string", "text", "line")
    if all(
        words(text) == [text] and _is_quoted(*new.partition(text)[::2]) for text, new in zip(texts, news, strict=True)
    ):
        # Not every expression means the same once it is inside a string.
        return ("line",) if after.startswith(EDGE) else ("name",)
    if after.startswith(EDGE) and (frame.inserts or re.search(r"[:=#] ?$", before)):
        return ("line", "block")
    if CLOSERS.get(before[-1]) == after[0]:
        stays_whole = all(before[-1] + text + after[0] in new for text, new in zip(texts, news, strict=True))
        return ("block",) if stays_whole else ("number", "item", "text", "block")
    if before.rstrip(" ")[-1:] in ("(", "[", "{", ",", "=") and after.lstrip(" ")[:1] in (")", "]", "}", ",", ";"):
        return ("space", "number", "item", "text", "line", "block")
    if after.startswith((":", ";", " = ")) and before.endswith(" "):
        return ("space", "number", "item", "text", "line", "block")
    if after[0] in ".[":
        return ("space", "number", "operand", "name", "item", "text", "line", "block")
    return (*SELF_DELIMITING, "item", "text", "line", "block")


def _edge_kinds(is_code: bool) -> tuple[str, ...]:
    return ("space", "number", "operand", "name") if is_code else SELF_DELIMITING


def _is_quoted(before: str, after: str) -> bool:
    line, rest = before.rpartition("\n")[2], after.partition("\n")[0]
    return any(line.count(quote) % 2 and quote in rest for quote in "\"'`")
