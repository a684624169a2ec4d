"""Which lines of a file the agent wrote. Where that is unclear, they count as someone else's."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from skillctl._core.diffs import matching_blocks
from skillctl._core.text import plain
from skillctl.setup.hooks.events import FileEdit, Replacement
from skillctl.skills.fix.engine import PlaceFilter
from skillctl.skills.fix.parsing import Span


def text_before(edit: FileEdit, text: str, staged: Callable[[], str]) -> str:
    """Work out what a file held before the edit, from its `text` now and, if need be, from what git has staged."""
    if edit.original is not None:
        return plain(edit.original)
    if not edit.replacements:
        return staged()
    for replacement in reversed(edit.replacements):
        text = _undone(replacement, text, staged)
    return text


def written_since(before: str) -> PlaceFilter:
    """Make a filter for the engine that lets through only the edits of lines which `before` lacks."""
    new_lines_in = cache(lambda text: _new_lines(before, text))

    def is_the_agents(text: str, span: Span, new: str) -> bool:
        old, first = text[slice(*span)].rstrip("\n"), text.count("\n", 0, span[0])
        own = {line for line in range(old.count("\n") + 1) if first + line in new_lines_in(text)}
        # To change a line within a long match is not to make the mistake that the match is about.
        return len(own) > old.count("\n") or bool(own and own & _new_lines(new, old))

    return is_the_agents


def _undone(replacement: Replacement, text: str, staged: Callable[[], str]) -> str:
    old, new = plain(replacement.old), plain(replacement.new)
    places = [found.span() for found in re.finditer(re.escape(new), text)] if new.strip() else []
    if len(places) > 1:
        uncommitted = _new_lines(staged(), text)
        places = [span for span in places if not uncommitted.isdisjoint(_lines_of(span, text))]
    if len(places) > 1 and not replacement.is_everywhere:
        return text
    for start, end in reversed(places):
        text = text[:start] + old + text[end:]
    return text


def _lines_of(span: Span, text: str) -> range:
    return range(text.count("\n", 0, span[0]), text.count("\n", 0, span[1] - 1) + 1)


def _new_lines(old: str, new: str) -> set[int]:
    """Number, from 0, the lines of `new` that `old` lacks. A line that was only indented is not new."""
    lines = _stripped(new)
    kept = (range(block.b, block.b + block.size) for block in matching_blocks(_stripped(old), lines))
    return set(range(len(lines))).difference(*kept)


def _stripped(text: str) -> Sequence[str]:
    return [line.strip() for line in text.split("\n")] if text else []
