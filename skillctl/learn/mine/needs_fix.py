"""Whether a file looks as if it needs a fix, judged without the learner.

A file chosen because the learned rule leaves it alone could never fail as a holdout. This test is looser than a
rule on purpose: a doubtful file only goes unused, while a wrong counter-example would teach the wrong rule.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, count

from skillctl._core.text import lines_of
from skillctl.learn.mine.changes import FileFix
from skillctl.learn.mine.edits import EditShape, LineEdit, group_alike, is_small, shape_of, tokens_of, words_in

Tokens = frozenset[str]
_USUAL = 0.8
"""A token belongs to a fix when this share of its edits have it."""
_MINOR = 0.1
"""A kind of edit with less than this share of the commonest is something else that the commit did."""
_KINDS = 40
"""The commonest kinds of edit that are looked for; a commit with more is not one fix."""


@dataclass(frozen=True)
class FixSignature:
    removed: Tokens
    added: Tokens
    kept: Tokens
    """The words around the change. For inserted lines, those of the neighbouring line."""
    span: int
    """How many lines it covers."""
    inserts_lines: bool

    def occurs_in(self, text: str) -> bool:
        """Say whether some place has half of the words around the mistake, and of the mistake's own."""
        if self.inserts_lines:
            matches = sum(_has_half(tokens, self.kept) for tokens in _windows(text, 1, self.kept))
            return (matches if self.kept else 1) > self._times_inserted(text)
        clues = frozenset(words_in(self.removed)) or self.kept or self.removed
        return any(self._is_unfixed(tokens) for tokens in _windows(text, self.span, clues))

    def is_fixed_by(self, edit: LineEdit) -> bool:
        """Say whether an edit makes this fix, whatever else it does."""
        if not self.inserts_lines:
            return bool(edit.new) and self.occurs_in(edit.old) and not self.occurs_in(edit.new)
        return self._times_inserted(edit.new) > self._times_inserted(edit.old)

    def similarity(self, text: str) -> float:
        """Measure, from 0 to 1, how much of the fix the most similar line has."""
        words = frozenset(words_in(self.removed | self.added)) | self.kept
        wanted = self.removed | words
        shares = (len(wanted & tokens) / len(wanted) for tokens in _windows(text, 1, words or wanted))
        return max(shares, default=0)

    def _is_unfixed(self, tokens: Tokens) -> bool:
        words = frozenset(words_in(self.removed))
        if not (_has_half(tokens, self.kept) and _has_half(tokens, words) and self.removed - words <= tokens):
            return False
        # Only names show that a fix was made: any line may have its commas, and `timeout=120` is a timeout too.
        added_words = frozenset(word for word in words_in(self.added) if not word.isdecimal())
        return bool(words) or not (added_words and added_words <= tokens)

    def _times_inserted(self, text: str) -> int:
        words = words_in(self.added)
        if not words or not all(word in text for word in words):
            return 0
        lines = (line for line in lines_of(text) if any(word in line for word in words))
        counts = Counter(token for line in lines for token in tokens_of(line))
        return min(counts[word] for word in words)


def signatures_of(changes: Iterable[FileFix]) -> list[FixSignature]:
    sites = []
    for change in changes:
        lines = lines_of(change.before)
        sites += [(edit, lines) for edit in change.edits if is_small(edit)]
    shapes = [shape_of(edit) for edit, _ in sites]
    groups = sorted(group_alike(shapes), key=len, reverse=True)[:_KINDS]
    groups = [group for group in groups if len(group) >= _MINOR * len(groups[0])]
    found = (_signature([sites[index] for index in group], [shapes[index] for index in group]) for group in groups)
    return [signature for signature in found if signature.removed or signature.added]


def _signature(sites: Sequence[tuple[LineEdit, list[str]]], shapes: Sequence[EditShape]) -> FixSignature:
    removed = _usual([shape.removed for shape in shapes])
    added = _usual([shape.added for shape in shapes])
    inserts_lines = not any(edit.old.strip() for edit, _ in sites)
    if inserts_lines:
        above = _usual([_words(lines[: edit.start][-1:]) for edit, lines in sites])
        kept = above or _usual([_words(lines[edit.start : edit.start + 1]) for edit, lines in sites])
    else:
        kept = _usual([_words([edit.old]) for edit, _ in sites]) - removed
    span = min(max(edit.end - edit.start, 1) for edit, _ in sites)
    return FixSignature(removed, added, kept, span, inserts_lines)


def _words(lines: Iterable[str]) -> list[str]:
    return [word for line in lines for word in words_in(tokens_of(line))]


def _usual(groups: Sequence[Iterable[str]]) -> Tokens:
    counts = Counter(token for tokens in groups for token in set(tokens))
    return frozenset(token for token, times in counts.items() if times >= _USUAL * len(groups))


def _has_half(tokens: Tokens, wanted: Tokens) -> bool:
    return 2 * len(tokens & wanted) >= len(wanted)


def _windows(text: str, span: int, clues: Tokens) -> Iterator[Tokens]:
    """Yield the tokens of every run of `span` lines that has a clue. Most lines have none, and are never split."""
    present = [clue for clue in clues if clue in text]
    if clues and not present:
        return
    lines = lines_of(text)
    hits = compress(count(), map(re.compile("|".join(map(re.escape, present))).search, lines))
    starts = {max(hit - back, 0) for hit in hits for back in range(span)}
    for window in {"".join(lines[start : start + span]) for start in starts}:
        yield frozenset(tokens_of(window))
