"""Fills a template from a match: its holes, the file's path, and values from elsewhere in the file."""

import re
from collections.abc import Mapping, Sequence

from skillctl.skills.fix.errors import CannotFix
from skillctl.skills.fix.text.document import TextDocument
from skillctl.skills.fix.text.filters import FILTERS, headline
from skillctl.skills.fix.text.matching import CLOSERS, QUOTED, TextMatch, find
from skillctl.skills.fix.text.syntax import ListValue, Lookup, parse

BUILT_IN = ("match", "indent", "step", "path", "paragraph")
LOOKUP_PLACES = ("first", "above", "below")
LONGEST_TEXT = 20_000_000
LONGEST_LIST = 20_000
_BRACKET = r"[()\[\]{}]"


def render(template: str, document: TextDocument, match: TextMatch, values: Sequence[Lookup | ListValue] = ()) -> str:
    """Return the text of `template` at `match`. Raises CannotFix where a value is missing."""
    pieces, length = [], 0
    for part in parse(template):
        if isinstance(part, str):
            pieces.append(part)
        else:
            pieces.append(filtered(_value(part.name, document, match, values), part.filters, document))
        length += len(pieces[-1])
        check_length(length)
    return "".join(pieces)


def check_length(length: int, most: int = LONGEST_TEXT) -> None:
    if length > most:
        raise CannotFix("the result would be too large")


def split_items(text: str, separator: str) -> list[str]:
    """Return the items of a list. A separator inside brackets or quotes doesn't count."""
    items, depth, start = [], 0, 0
    for piece in re.finditer(f"{QUOTED}|{re.escape(separator)}|{_BRACKET}", text, re.DOTALL):
        depth += (piece[0] in CLOSERS) - (piece[0] in CLOSERS.values())
        if piece[0] == separator and depth == 0:
            items.append(text[start : piece.start()].strip())
            start = piece.end()
    return [item for item in [*items, text[start:].strip()] if item]


def filtered(text: str, filters: Sequence[str], document: TextDocument) -> str:
    """Put a value through filters, in order."""
    for name in filters:
        document.meter.tick(1 + len(document.text if name == "headline" else text) // 1000)
        text = headline(text, document.spellings) if name == "headline" else FILTERS[name](text)
        check_length(len(text))
    return text


def _value(name: str, document: TextDocument, match: TextMatch, values: Sequence[Lookup | ListValue]) -> str:
    document.meter.tick()
    if name in match.holes:
        return match.holes[name]
    for index, value in enumerate(values):
        if value.name == name and isinstance(value, Lookup):
            return _look_up(value, document, match)
        if value.name == name and isinstance(value, ListValue):
            return _relist(value, document, match, values[:index])
    if name == "match":
        return document.text[match.start : match.end]
    if name == "step":
        return document.step
    text = document.paragraph if name == "paragraph" else _path_part(document.path, name[len("path[") : -1])
    if not text:
        raise CannotFix(f"this file has no «{name}»")
    return text


def _path_part(path: str, subscript: str) -> str:
    """Return parts of a path, counted as Python counts the items of a list."""
    low, colon, high = (bound.rstrip("-") for bound in subscript.partition(":"))
    if low and not colon:
        high = "" if low == "-1" else str(int(low) + 1)
    return "/".join(path.split("/")[int(low) if low else None : int(high) if high else None])


def _look_up(lookup: Lookup, document: TextDocument, match: TextMatch) -> str:
    spans = {"first": (0, len(document.text)), "above": (0, match.start), "below": (match.start, len(document.text))}
    # A sample of code in a Markdown page says nothing about the page itself.
    skip_code = "code" not in document.regions(match.start)
    found = [
        candidate.holes[lookup.name]
        for candidate in find(lookup.find, document, spans[lookup.at], match.holes)
        if not (skip_code and "code" in document.regions(candidate.start))
    ]
    text = found[-1 if lookup.at == "above" else 0].strip() if found else ""
    if not text:
        raise CannotFix(f"found no {lookup.find!r} to take a value from")
    return text


def _relist(listing: ListValue, document: TextDocument, match: TextMatch, earlier: Sequence[Lookup | ListValue]) -> str:
    def fill(template: str, extra: Mapping[str, str]) -> str:
        return render(template, document, TextMatch(match.start, match.end, {**match.holes, **extra}), earlier)

    text = fill(listing.items, {})
    items = split_items(text, listing.split) if len(text) <= LONGEST_LIST else []
    if not items:
        raise CannotFix("the list is empty, or too long")
    if listing.sort:
        items.sort(key=str.casefold)
    joint, rewritten, length = fill(listing.join, {}), [], 0
    for item in items:
        rewritten.append(fill(listing.each, {"item": item}))
        length += len(rewritten[-1]) + len(joint)
        check_length(length)
    return joint.join(rewritten)
