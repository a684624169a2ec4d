"""Text edits that insert and delete lines and list elements in the layout of their neighbours."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, TypeVar

from ast_grep_py import SgNode

from skillctl.skills.fix.parsing import COMMENTS, Span, span_of

T = TypeVar("T")


def line_start(text: str, position: int) -> int:
    """Return where the line starts, after any byte order mark."""
    return text.rfind("\n", 0, position) + 1 or int(text.startswith("\ufeff"))


def line_end(text: str, position: int) -> int:
    """Return where the next line starts."""
    return text.find("\n", position) + 1 or len(text)


def whole_lines(text: str, span: Span) -> Span:
    """Extend a span to the lines that it touches."""
    return line_start(text, span[0]), line_end(text, span[1] - 1)


def starts_line(text: str, position: int) -> bool:
    """Say whether only indentation precedes the position."""
    return not text[line_start(text, position) : position].strip()


def indent_at(text: str, position: int) -> str:
    """Return the indentation of the line."""
    line = text[line_start(text, position) : position]
    return line[: len(line) - len(line.lstrip())]


def splice(text: str, span: Span, new: str) -> str:
    """Replace a span, using the file's line ending in the new text."""
    if text[: line_end(text, 0)].endswith("\r\n"):
        new = re.sub(r"\r?\n", "\r\n", new)
    return text[: span[0]] + new + text[span[1] :]


def insert_lines(text: str, position: int, lines: str) -> str:
    """Insert lines at the start of a line, or at the end of a file that lacks a final line break."""
    is_unterminated = position > line_start(text, position)
    return splice(text, (position, position), f"\n{lines}" if is_unterminated else f"{lines}\n")


def delete_lines(text: str, span: Span) -> str:
    """Delete a span with its lines, unless other code shares them, and leave no doubled blank line."""
    start, end = whole_lines(text, span)
    left, right = text[start : span[0]], text[span[1] : end]
    if right.strip("; \t\r\n"):
        return text[: span[0]] + text[span[1] :].lstrip("; \t")
    if left.strip():
        return text[:start] + left.rstrip("; \t") + text[span[1] :]
    above, below = text[:start].rstrip(), text[end:].lstrip()
    top = line_end(text, len(above)) if above.strip("\ufeff") else start
    bottom = line_start(text, len(text) - len(below)) if below else len(text)
    if not above.strip("\ufeff") or above.endswith(("(", "{")):
        return text[:start] + text[bottom:]
    if not below or below.startswith((")", "}")):
        return text[:top] + text[end:]
    return text[:top] + max(text[top:start], text[end:bottom], key=len) + text[bottom:]


def elements_of(node: SgNode) -> list[SgNode]:
    """Return a node's children, without punctuation and comments."""
    return [child for child in node.children() if child.is_named() and child.kind() not in COMMENTS]


def sorted_position(items: Sequence[T], new: T, orders: Sequence[Callable[[T], Any]]) -> int | None:
    """Find where an item belongs in the order that the items follow best, or None if they are unsorted."""

    def disorder(key: Callable[[T], Any]) -> int:
        return sum(key(first) > key(second) for first, second in pairwise(items))

    key = min(orders, key=disorder)
    if disorder(key) > len(items) // 5:  # A long list with a stray item still counts as sorted.
        return None
    follows = [key(item) <= key(new) for item in items]
    return min(range(len(items) + 1), key=lambda index: follows[:index].count(False) + follows[index:].count(True))


def insert_element(text: str, elements: Sequence[SgNode], new: str, orders: Sequence[Callable[[str], Any]]) -> str:
    """Insert into a comma-separated list: in order if it is sorted, and on a new line if each element has one."""
    index = sorted_position([element.text() for element in elements], new, orders)
    spans = [span_of(element) for element in elements]
    is_vertical = all(starts_line(text, start) for start, _ in spans[len(spans) > 1 :])
    separator = f",\n{indent_at(text, spans[-1][0])}" if is_vertical else ", "
    if index is not None and index < len(spans):
        start = spans[index][0]
        if not (is_vertical and starts_line(text, start)):
            return splice(text, (start, start), new + separator)
        # Going by the previous token keeps a comment above an element with that element.
        previous = next(node for node in elements[index].prev_all() if node.kind() not in COMMENTS)
        return insert_lines(text, line_end(text, span_of(previous)[1]), f"{indent_at(text, start)}{new},")
    start, end = spans[-1]
    rest = re.fullmatch(r"(,?)\s*((#|//).*\s*)?", text[end : line_end(text, end)])
    if not (is_vertical and rest):
        return splice(text, (end, end), separator + new)
    text = insert_lines(text, line_end(text, end), indent_at(text, start) + new + rest[1])
    return text if rest[1] else splice(text, (end, end), ",")


def delete_element(text: str, element: SgNode) -> str:
    """Delete an element of a list, with its comma."""
    start, end = span_of(element)
    previous = next((node for node in element.prev_all() if node.kind() != "line_continuation"), None)
    following = element.next()
    if following and following.kind() == ",":
        end = span_of(following)[1]
        if text[end : line_end(text, end)].strip():
            return text[:start] + text[end:].lstrip(" \t")
        if starts_line(text, start):
            return delete_lines(text, (start, end))
        if previous and previous.kind() == ",":
            return text[: span_of(previous)[1]] + text[end:]
        return text[:start] + text[end:].lstrip()
    if previous and previous.kind() == ",":
        return text[: span_of(previous)[0]] + text[end:]
    return delete_lines(text, (start, end))
