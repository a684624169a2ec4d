"""Unified diffs of lines or words.

difflib aligns short texts, as its alignment reads best. It takes minutes on a long file with many edits, so rapidfuzz
aligns those.
"""

from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher

from skillctl._core.text import lines_of

_DIFFLIB_LINES = 100
_INDEL_LINES = 20_000
"""The shortest diff takes a bit of memory for each pair of lines: 50 MB at this length."""
_NO_NEWLINE = "\\ No newline at end of file\n"


def unified_diff(old: str, new: str, old_label: str, new_label: str, context: int = 3) -> str:
    """Return a whole diff as git writes it, or "" if the texts are the same."""
    if old == new:
        return ""
    hunks = unified_hunks(lines_of(old), lines_of(new), context)
    body = "".join(line if line.endswith("\n") else f"{line}\n{_NO_NEWLINE}" for line in hunks)
    return f"--- {old_label}\n+++ {new_label}\n{body}"


def unified_hunks(old: Sequence[str], new: Sequence[str], context: int = 3) -> Iterator[str]:
    """Yield the `@@` headers and signed lines of a unified diff."""
    for group in _Matcher(old, new).get_grouped_opcodes(context):
        yield f"@@ -{_range(group[0][1], group[-1][2])} +{_range(group[0][3], group[-1][4])} @@\n"
        for tag, old_start, old_end, new_start, new_end in group:
            sign = " " if tag == "equal" else "-"
            yield from (sign + line for line in old[old_start:old_end])
            if tag != "equal":
                yield from ("+" + line for line in new[new_start:new_end])


class _Matcher(SequenceMatcher[str]):
    """difflib's grouping into hunks, over the matches of `matching_blocks`."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        super().__init__()
        self._blocks = matching_blocks(old, new)

    def get_matching_blocks(self) -> list[Match]:
        return self._blocks


def matching_blocks(old: Sequence[str], new: Sequence[str]) -> list[Match]:
    """Find the runs of lines that both sides have, as difflib lists them."""
    length = max(len(old), len(new))
    if length <= _DIFFLIB_LINES:
        return SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    from rapidfuzz.distance import Indel, Levenshtein

    # rapidfuzz would compare the lines' hashes.
    numbers: dict[str, int] = {}
    sides = [[numbers.setdefault(line, len(numbers)) for line in side] for side in (old, new)]
    # Levenshtein needs only linear memory, but may show a line between two edits as replaced by itself.
    edits = Indel.editops(*sides) if length <= _INDEL_LINES else Levenshtein.editops(*sides, score_hint=1)
    return [Match(block.a, block.b, block.size) for block in edits.as_matching_blocks()]


def _range(start: int, end: int) -> str:
    """Format a hunk's range. An empty one names the line before it."""
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"
