"""Decides whether a guard holds at a match."""

from fnmatch import fnmatchcase

from skillctl.skills.fix.text.document import TextDocument
from skillctl.skills.fix.text.matching import TextMatch, find
from skillctl.skills.fix.text.syntax import ANCHORS, Guard, escape, parse, slots
from skillctl.skills.fix.text.templates import check_length, render

PLACES = ("path", "region", "before", "after", "match", "line", "inside", "block", "under", "file")
LONGEST_GUARD = 100_000


def holds(guard: Guard, document: TextDocument, match: TextMatch) -> bool:
    """Whether the guard's pattern is found at its place."""
    document.meter.tick()
    if guard.place == "path":
        paths = (document.path, "/" + document.path)
        return any(fnmatchcase(path, glob) for glob in guard.pattern.split("|") for path in paths)
    if guard.place == "region":
        return guard.pattern in document.regions(match.start)
    pattern = _with_values(guard.pattern, document, match)
    if not pattern:
        return True
    return any(
        guard.place != "before" or found.end == match.start
        for span in _spans(guard, document, match)
        for found in find(pattern, document, span, match.holes)
    )


def _with_values(pattern: str, document: TextDocument, match: TextMatch) -> str:
    """Write out the slots that the matcher can't compare by itself, such as «path[0]» or «name|upper»."""
    own_holes = {slot.name for slot in slots(pattern) if slot.kind}
    written = ""
    for part in parse(pattern):
        if isinstance(part, str):
            written += escape(part)
        elif part.filters or not (part.name in ANCHORS or part.name in own_holes or part.name in match.holes):
            written += escape(render(str(part), document, match))
        else:
            written += str(part)
        check_length(len(written), LONGEST_GUARD)
    return written


def _spans(guard: Guard, document: TextDocument, match: TextMatch) -> list[tuple[int, int]]:
    """Find where the guard's pattern may start."""
    first_line = document.line_start(match.start)
    if guard.place == "before":
        for _ in range(guard.pattern.count("\n")):
            first_line = document.line_start(max(first_line - 1, 0))
        return [(first_line, match.start)]
    if guard.place == "after":
        return [(match.end, match.end)]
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
