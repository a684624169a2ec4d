"""Add to and remove from JSON as people save it. Comments, layout, a BOM and line endings stay as they are."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from skillctl._core.errors import BadInput

_BLANK = re.compile(r"(?:[\s\ufeff]|//[^\r\n]*|/\*.*?\*/)*", re.DOTALL)
_CLOSERS = {"{": "}", "[": "]"}


@dataclass
class Node:
    """A value and its place in the text."""

    start: int
    """Of its key, if it has one."""
    end: int = 0
    value: Any = None
    key: str | None = None
    children: list["Node"] = field(default_factory=list)
    comma: int | None = None
    """Where the comma after it stands."""

    def member(self, key: str) -> "Node | None":
        """Return an object's member. Of repeated keys the last counts, as in JavaScript."""
        return next((child for child in reversed(self.children) if child.key == key), None)


def parse(text: str, path: str) -> Node:
    """Parse JSON that may have comments and trailing commas. Raises BadInput."""
    try:
        root = _value(text, _skip(text, 0))
        if _skip(text, root.end) < len(text):
            raise json.JSONDecodeError("Extra data", text, _skip(text, root.end))
    except json.JSONDecodeError as error:
        raise BadInput(path, error.lineno, f"invalid JSON: {error.msg}", "Correct it, and run this again.") from None
    except RecursionError:
        raise BadInput(path, 1, "the JSON nests too deeply", "Simplify it.") from None
    return root


def is_blank(text: str) -> bool:
    """Whether a text holds nothing but white space and comments."""
    return _skip(text, 0) == len(text)


def appended(text: str, parent: Node, key: str | None, value: object) -> str:
    """Add a last member to an object, or with no key a last item to an array."""
    newline = "\r\n" if "\r\n" in text else "\n"
    step = found[1] if (found := re.search(r'^([ \t]+)"', text, re.MULTILINE)) else "  "
    outer = re.split(r"[^ \t]", text[text.rfind("\n", 0, parent.start) + 1 :], maxsplit=1)[0]
    item = ("" if key is None else f"{json.dumps(key)}: ") + json.dumps(value, indent=step)
    item = "".join(f"{newline}{outer}{step}{line}" for line in item.split("\n"))
    place = len(text[: parent.end - 1].rstrip())
    if not parent.children:
        return text[:place] + item + ("" if "\n" in text[place : parent.end] else newline + outer) + text[place:]
    last = parent.children[-1]
    if last.comma is not None:
        return f"{text[:place]}{item},{text[place:]}"
    return f"{text[: last.end]},{text[last.end : place]}{item}{text[place:]}"


def removed(text: str, parent: Node, child: Node) -> str:
    """Remove a member or an item, with one comma. The comments around it stay."""
    start, end = len(text[: child.start].rstrip()), child.end
    if not re.match(r",?[ \t]*\r?\n", text[end:]) and "//" in text[text.rfind("\n", 0, start) + 1 : start]:
        start = child.start  # or what follows would join a comment's line
    comma = parent.children[-2].comma if child.comma is None and len(parent.children) > 1 else child.comma
    for first, stop in sorted([(start, end), *([] if comma is None else [(comma, comma + 1)])], reverse=True):
        text = text[:first] + text[stop:]
    return text


def has_comments(text: str, node: Node) -> bool:
    """Whether there is a comment within a value."""
    return "/" in re.sub(r'"(?:[^"\\]|\\.)*"', "", text[node.start : node.end])


def _value(text: str, start: int) -> Node:
    closer = _CLOSERS.get(text[start : start + 1])
    if closer is None:
        value, end = json.JSONDecoder().raw_decode(text, start)
        return Node(start, end, value)
    children = list(_children(text, _skip(text, start + 1), closer))
    end = _skip(text, (children[-1].comma or children[-1].end - 1) + 1 if children else start + 1)
    values = {child.key: child.value for child in children} if closer == "}" else [child.value for child in children]
    return Node(start, _after(text, end, closer), values, children=children)


def _children(text: str, position: int, closer: str) -> Iterator[Node]:
    while not text.startswith(closer, position):
        child = _member(text, position) if closer == "}" else _value(text, position)
        position = _skip(text, child.end)
        child.comma = position if text.startswith(",", position) else None
        yield child
        if child.comma is None:
            return
        position = _skip(text, position + 1)


def _member(text: str, start: int) -> Node:
    _after(text, start, '"')
    key = _value(text, start)
    member = _value(text, _skip(text, _after(text, _skip(text, key.end), ":")))
    member.start, member.key = start, key.value
    return member


def _after(text: str, position: int, mark: str) -> int:
    if not text.startswith(mark, position):
        raise json.JSONDecodeError(f"Expecting '{mark}'", text, position)
    return position + 1


def _skip(text: str, position: int) -> int:
    blank = _BLANK.match(text, position)
    return blank.end() if blank else position
