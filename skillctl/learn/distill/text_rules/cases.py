"""An example in the middle of learning: what is still to be changed, and whether an edit helps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import cast

from rapidfuzz.distance import Indel

from skillctl.learn.distill.text_rules.budget import SearchBudget
from skillctl.learn.distill.text_rules.tokens import Gap, gaps, tokenize
from skillctl.skills.fix.text.document import TextDocument

MOST_LINE_PAIRS = 900
LONGEST_TOKEN_DIFF = 4000
LEAST_LIKENESS = 0.4
MOST_SLIDES = 4


@dataclass(frozen=True)
class TokenChange:
    """The text from `start` to `end` is to become `new`. Changes of one `passage` are on lines that belong together."""

    start: int
    end: int
    new: str
    passage: int
    hunk: int
    whole_lines: bool = False


@dataclass(frozen=True, eq=False)
class Case:
    """`document` is the file as the rules so far leave it, and `goal` is what it should become."""

    id: str
    document: TextDocument
    goal: str
    hint: str
    _wanted: dict[tuple[int, int, str], bool] = field(default_factory=dict, init=False)
    _distances: dict[str, int] = field(default_factory=dict, init=False)

    @property
    def solved(self) -> bool:
        return self.document.text == self.goal

    @property
    def budget(self) -> SearchBudget:
        return cast("SearchBudget", self.document.meter)

    @cached_property
    def hunks(self) -> list[Gap]:
        """The runs of lines that differ, as offsets into the text and the goal."""
        if self.solved:
            return []
        old, new = _lines(self.document.text), _lines(self.goal)
        self.document.meter.tick((len(old) + len(new)) // 2)
        old_at, new_at = _offsets(old), _offsets(new)
        return [(old_at[a], old_at[b], new_at[c], new_at[d]) for a, b, c, d in gaps(old, new)]

    @cached_property
    def changes(self) -> list[TokenChange]:
        """The differences at their finest, in order."""
        changes: list[TokenChange] = []
        for hunk, (old_start, old_end, new_start, new_end) in enumerate(self.hunks):
            position = old_start
            for old, new in _passages(self.document.text[old_start:old_end], self.goal[new_start:new_end]):
                self.document.meter.tick(len(old) + len(new))
                changes += _token_changes(old, new, position, passage=len(changes), hunk=hunk)
                position += len(old)
        return changes

    def advanced_to(self, text: str) -> "Case":
        return self if text == self.document.text else replace(self, document=replace(self.document, text=text))

    def slides(self, change: TokenChange) -> list[TokenChange]:
        """List the ways to spell a change of whole lines: a diff can put a blank line before or after them."""
        return [change, *self._slide(change, up=True), *self._slide(change, up=False)]

    def wants(self, start: int, end: int, replacement: str) -> bool:
        """Whether an edit is part of the real fix: it lies on a shortest way from the text to the goal."""
        key = (start, end, replacement)
        if key not in self._wanted:
            self._wanted[key] = self._is_on_the_way(start, end, replacement)
        return self._wanted[key]

    def progress(self, edits: Sequence[tuple[int, int, str]]) -> tuple[int, int]:
        """Count the tokens by which the edits get closer to the goal, and the edits that finish their lines."""
        text, result, position, spans = self.document.text, "", 0, []
        for start, end, replacement in edits:
            result += text[position:start]
            spans.append((len(result), len(result) + len(replacement)))
            result += replacement
            position = end
        edited = replace(self.document, text=result + text[position:])
        finished = sum(
            (start == end and text[edit[1] - 1] == "\n")
            or {edited.line(start), edited.line(max(start, end - 1))} <= self._goal_lines
            for edit, (start, end) in zip(edits, spans, strict=True)
        )
        if edited.text not in self._distances:
            self._distances[edited.text] = self.advanced_to(edited.text).distance
        return self.distance - self._distances[edited.text], finished

    @cached_property
    def distance(self) -> int:
        """How many tokens must still be deleted and inserted."""
        total = 0
        for start, end, goal_start, goal_end in self.hunks:
            old, new = tokenize(self.document.text[start:end]), tokenize(self.goal[goal_start:goal_end])
            self.document.meter.tick((len(old) + len(new)) // 4)
            total += Indel.distance(old, new)
        return total

    @cached_property
    def fixed_document(self) -> TextDocument:
        return replace(self.document, text=self.goal)

    @cached_property
    def _goal_lines(self) -> frozenset[str]:
        return frozenset(self.goal.split("\n"))

    def _is_on_the_way(self, start: int, end: int, replacement: str) -> bool:
        surroundings = self._surroundings(start, end)
        if surroundings is None:
            return False
        text, (low, high, goal_low, goal_high) = self.document.text, surroundings
        goal = self.goal[goal_low:goal_high]
        old, edited, wanted = map(tokenize, (text[low:high], text[low:start] + replacement + text[end:high], goal))
        self.document.meter.tick((len(old) + len(wanted)) // 2)
        gain = Indel.distance(old, wanted) - Indel.distance(edited, wanted)
        effort = Indel.distance(old, edited)
        # Two neighbouring edits can share tokens by chance, which makes each look like a small detour.
        return gain == effort or (2 * gain > effort and replacement in goal)

    def _surroundings(self, start: int, end: int) -> Gap | None:
        """Return the whole lines around a span, widened to the hunks that it touches, in the text and in the goal."""
        touched = [index for index, (low, high) in enumerate(self._reaches) if low <= end and start <= high]
        if not touched:
            return None
        first, last = self.hunks[touched[0]], self.hunks[touched[-1]]
        low = self.document.line_start(min(start, first[0]))
        high = max(last[1], min(self.document.line_end(end) + 1, len(self.document.text)))
        return low, high, max(low + first[2] - first[0], 0), high + last[3] - last[1]

    @cached_property
    def _reaches(self) -> list[tuple[int, int]]:
        """The span in which each hunk could lie."""
        reaches = []
        for start, end, new_start, new_end in self.hunks:
            change = TokenChange(start, end, self.goal[new_start:new_end], 0, 0)
            spellings = self.slides(change) if start == end or new_start == new_end else [change]
            reaches.append((min(slid.start for slid in spellings) - 1, max(slid.end for slid in spellings)))
        return reaches

    def _slide(self, change: TokenChange, up: bool) -> Iterator[TokenChange]:
        text, start, end = self.document.text, change.start, change.end
        lines = _lines(change.new or text[start:end])
        for _ in range(MOST_SLIDES):
            if up and start and text[self.document.line_start(start - 1) : start] == lines[-1]:
                shift, lines = -len(lines[-1]), [lines[-1], *lines[:-1]]
            elif not up and lines[0].endswith("\n") and text.startswith(lines[0], end):
                shift, lines = len(lines[0]), [*lines[1:], lines[0]]
            else:
                return
            start, end = start + shift, end + shift
            yield TokenChange(start, end, "".join(lines) if change.new else "", change.passage, change.hunk, True)


def _lines(text: str) -> list[str]:
    """Split into lines with their ends. Unlike `splitlines`, only a line feed ends one."""
    *ended, last = text.split("\n")
    return [line + "\n" for line in ended] + ([last] if last else [])


def _offsets(pieces: list[str]) -> list[int]:
    return [0, *accumulate(map(len, pieces))]


def _passages(old_text: str, new_text: str) -> list[tuple[str, str]]:
    """Split a hunk into pairs of a line and its edited self, and whatever lies between those."""
    old, new = _lines(old_text), _lines(new_text)
    if len(old) * len(new) > MOST_LINE_PAIRS or len(old_text) > 10 * LONGEST_TOKEN_DIFF:
        return list(zip(old, new, strict=True)) if len(old) == len(new) else [(old_text, new_text)]
    passages, old_done, new_done = [], 0, 0
    for old_index, new_index in _like_lines(old, new):
        passages.append(("".join(old[old_done:old_index]), "".join(new[new_done:new_index])))
        passages.append((old[old_index], new[new_index]))
        old_done, new_done = old_index + 1, new_index + 1
    passages.append(("".join(old[old_done:]), "".join(new[new_done:])))
    return [passage for passage in passages if any(passage)]


def _like_lines(old: list[str], new: list[str]) -> tuple[tuple[int, int], ...]:
    """Return the pairs of similar lines, in order, that are most alike in sum."""
    old_tokens, new_tokens = ([[t for t in tokenize(line) if t.strip()] for line in side] for side in (old, new))
    nothing: tuple[float, tuple[tuple[int, int], ...]] = (0.0, ())
    above = [nothing] * (len(new) + 1)
    for old_index, left in enumerate(old_tokens):
        row = [nothing]
        for new_index, right in enumerate(new_tokens):
            likeness = 1 - Indel.distance(left, right) / (len(left) + len(right)) if left and right else 0
            options = [row[-1], above[new_index + 1]]
            if likeness >= LEAST_LIKENESS:
                total, pairs = above[new_index]
                options.append((total + likeness, (*pairs, (old_index, new_index))))
            row.append(max(options, key=lambda option: option[0]))
        above = row
    return above[-1][1]


def _token_changes(old: str, new: str, position: int, passage: int, hunk: int) -> list[TokenChange]:
    if not old or not new or len(old) + len(new) > LONGEST_TOKEN_DIFF:
        return [TokenChange(position, position + len(old), new, passage, hunk, whole_lines=not old or not new)]
    old_tokens, new_tokens = tokenize(old), tokenize(new)
    old_at, new_at = _offsets(old_tokens), _offsets(new_tokens)
    return [
        TokenChange(position + old_at[a], position + old_at[b], new[new_at[c] : new_at[d]], passage, hunk)
        for a, b, c, d in gaps(old_tokens, new_tokens)
    ]
