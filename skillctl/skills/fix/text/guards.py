"""Decides whether a guard holds at a match."""

from fnmatch import fnmatchcase
from functools import lru_cache

from skillctl.skills.fix.text.document import TextDocument
from skillctl.skills.fix.text.matching import TextMatch, find
from skillctl.skills.fix.text.syntax import ANCHORS, Guard, Slot, escape, parse, slots
from skillctl.skills.fix.text.templates import check_length, render

PLACES = ("path", "region", "before", "after", "match", "line", "inside", "block", "under", "file")
LONGEST_GUARD = 100_000


def holds(guard: Guard, document: TextDocument, match: TextMatch) -> bool:
    """Whether the guard's pattern is found at its place."""
    document.meter.tick()
    if guard.place == "path":
        return _is_among(document.path, guard.pattern)
    if guard.place == "region":
        return guard.pattern in document.regions(match.start)
    pattern = _with_values(guard.pattern, document, match)
    if not pattern:
        return True
    for span in _spans(guard, document, match):
        for found in find(pattern, document, span, match.holes):
            if guard.place != "before" or found.end == match.start:
                return True
    return False


@lru_cache(maxsize=4096)
def _is_among(path: str, globs: str) -> bool:
    return any(fnmatchcase(spelling, glob) for glob in globs.split("|") for spelling in (path, "/" + path))


def _with_values(pattern: str, document: TextDocument, match: TextMatch) -> str:
    """Write out the slots that the matcher can't compare by itself, such as «path[0]» or «name|upper»."""
    if "«" not in pattern and len(pattern) <= LONGEST_GUARD:
        return pattern
    written = ""
    for spelled, slot in _pieces(pattern):
        is_left = slot is None or (not slot.filters and slot.name in match.holes)
        written += spelled if is_left else escape(render(spelled, document, match))
        check_length(len(written), LONGEST_GUARD)
    return written


@lru_cache(maxsize=4096)
def _pieces(pattern: str) -> list[tuple[str, Slot | None]]:
    """Spell each part of a pattern. A slot that needs a value from outside the pattern comes with its spelling."""
    own = {*ANCHORS, *(slot.name for slot in slots(pattern) if slot.kind)}
    return [
        (escape(part), None)
        if isinstance(part, str)
        else (str(part), part if part.filters or part.name not in own else None)
        for part in parse(pattern)
    ]


def _spans(guard: Guard, document: TextDocument, match: TextMatch) -> list[tuple[int, int]]:
    """Find where the guard's pattern may start."""
    if guard.place == "after":
        return [(match.end, match.end)]
    first_line = document.line_start(match.start)
    if guard.place == "before":
        for _ in range(guard.pattern.count("\n")):
            first_line = document.line_start(max(first_line - 1, 0))
        return [(first_line, match.start)]
    if guard.place == "match":
        return [(match.start, match.end - 1)]
    if guard.place == "line":
        return [(first_line, document.line_end(max(match.start, match.end - 1)))]
    if guard.place == "inside":
        return [(first_line, max(match.end, document.nested_end(match.start)))]
    if guard.place == "block":
        return [document.block(match.start)]
    if guard.place == "under":
        return [(parent, document.line_end(parent)) for parent in document.parents(match.start)]
    return [(0, len(document.text))]
