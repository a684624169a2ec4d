"""Line diffs in time that grows with the text, not with its square.

difflib alone takes minutes on a long file with many edits. So the text is first cut at lines that each side has once,
as a patience diff does, and difflib only sees the short stretches between them.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher
from itertools import pairwise

from skillctl._core.text import lines_of

_STRETCH = 100
_NO_NEWLINE = "\\ No newline at end of file\n"


def unified_diff(old: str, new: str, old_label: str, new_label: str, context: int = 3) -> str:
    """A whole diff, as git writes it; empty if the texts are the same."""
    if old == new:
        return ""
    hunks = unified_hunks(lines_of(old), lines_of(new), context)
    body = "".join(line if line.endswith("\n") else f"{line}\n{_NO_NEWLINE}" for line in hunks)
    return f"--- {old_label}\n+++ {new_label}\n{body}"


def unified_hunks(old: Sequence[str], new: Sequence[str], context: int = 3) -> Iterator[str]:
    """The `@@` headers and signed lines of a unified diff."""
    for group in _Matcher(old, new).get_grouped_opcodes(context):
        yield f"@@ -{_range(group[0][1], group[-1][2])} +{_range(group[0][3], group[-1][4])} @@\n"
        for tag, old_start, old_end, new_start, new_end in group:
            sign = " " if tag == "equal" else "-"
            yield from (sign + line for line in old[old_start:old_end])
            if tag != "equal":
                yield from ("+" + line for line in new[new_start:new_end])


class _Matcher(SequenceMatcher[str]):
    """difflib's grouping into hunks, over our matches."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        super().__init__()
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[Match]:
        runs: list[Match] = []
        for i, j in _equal_lines(self._old, self._new):
            if runs and (runs[-1].a + runs[-1].size, runs[-1].b + runs[-1].size) == (i, j):
                runs[-1] = Match(runs[-1].a, runs[-1].b, runs[-1].size + 1)
            else:
                runs.append(Match(i, j, 1))
        return [*runs, Match(len(self._old), len(self._new), 0)]


def _equal_lines(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    anchors = _anchors(old, new) if max(len(old), len(new)) > _STRETCH else []
    for (i, j), (next_i, next_j) in pairwise([(-1, -1), *anchors, (len(old), len(new))]):
        yield from _equal_between(old, new, range(i + 1, next_i), range(j + 1, next_j))
        if next_i < len(old):
            yield next_i, next_j


def _equal_between(old: Sequence[str], new: Sequence[str], left: range, right: range) -> Iterator[tuple[int, int]]:
    """A stretch at a time. Each starts where the matches of the last one ended, so the two sides stay in step."""
    while left and right:
        is_long = max(len(left), len(right)) > _STRETCH
        if is_long and old[left[0]] == new[right[0]]:
            yield left[0], right[0]
            left, right = left[1:], right[1:]
            continue
        ours, theirs = [old[i] for i in left[:_STRETCH]], [new[j] for j in right[:_STRETCH]]
        blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()[:-1]
        yield from ((left[i + step], right[j + step]) for i, j, size in blocks for step in range(size))
        if not is_long:
            return
        i, j, size = blocks[-1] if blocks else Match(_STRETCH, _STRETCH, 0)
        left, right = left[i + size :], right[j + size :]


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The longest series of lines that each side has once, and both in one order."""
    in_old, in_new = Counter(old), Counter(new)
    places = {line: j for j, line in enumerate(new) if in_old[line] == in_new[line] == 1}
    ends: list[tuple[int, int]] = []  # by length, the series that ends earliest
    previous: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in ((i, places[line]) for i, line in enumerate(old) if line in places):
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        previous[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    series = ends[-1:]
    while series and (earlier := previous[series[-1]]):
        series.append(earlier)
    return series[::-1]


def _range(start: int, end: int) -> str:
    """An empty range names the line before it."""
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"
