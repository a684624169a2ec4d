"""Fixes that a diff joined with an unrelated edit of the next line."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from skillctl._core.text import lines_of
from skillctl.learn.mine.edits import LineEdit, shape_of
from skillctl.learn.mine.noise import noise_in
from skillctl.learn.mine.sites import EditSite

_SHORTEST_HALF = 6


def recurring_lines(
    loose: Iterable[EditSite], everything: Sequence[EditSite], fewest: int
) -> dict[EditSite, list[EditSite]]:
    """For the blocks among `loose`, their single lines whose change was made at least `fewest` times in all."""
    lines = []
    for site in loose:
        for edit in _changed_lines(site.edit):
            shape = shape_of(edit)
            if (shape.removed or shape.added) and not noise_in(edit, shape):
                lines.append((site, replace(site, edit=edit, shape=shape)))
    times = Counter(site.key for site in everything)
    times.update(line.key for _, line in lines)
    recurring = defaultdict(list)
    for block, line in lines:
        if times[line.key] >= fewest:
            recurring[block].append(line)
    return dict(recurring)


def _changed_lines(block: LineEdit) -> Iterator[LineEdit]:
    """Where other lines came or went, a line that was only changed is known by the half that it keeps."""
    if not block.old or not block.new or block.old.count("\n") == block.new.count("\n"):
        return
    new_lines = lines_of(block.new)
    for offset, before in enumerate(lines_of(block.old)):
        code = before.strip()
        half = max(len(code) // 2, _SHORTEST_HALF)
        first, last = code[:half], code[-half:]
        if len(code) < half or (first not in block.new and last not in block.new):
            continue
        alike = [after for after in new_lines if after.lstrip().startswith(first) or after.rstrip().endswith(last)]
        if len(alike) == 1 and _frame(before) == _frame(alike[0]):
            yield LineEdit(block.start + offset, before, alike[0])


def _frame(line: str) -> tuple[int, int]:
    """Its indentation and open brackets. A line that was wrapped or nested is broken without the rest of its block."""
    return len(line) - len(line.lstrip()), sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
