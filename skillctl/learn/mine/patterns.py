"""The form that some lines have in common, such as `super(`, anything, `, self)`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from skillctl._core.text import lines_of
from skillctl.learn.mine.edits import tokens_of, words_in

_START, _END = "<start>", "<end>"
_USUAL = 0.8


@dataclass(frozen=True)
class LinePattern:
    runs: tuple[str, ...]
    """Runs of tokens that follow each other in this order, with anything between two runs."""
    words: tuple[str, ...]
    span: int
    """How many lines it covers."""

    def fits(self, lines: str) -> bool:
        joined, position = _joined(_tokens(lines)), 0
        for run in self.runs:
            position = joined.find(run, position)
            if position < 0:
                return False
            position += len(run) - 1
        return True

    def matches(self, text: str) -> Iterator[str]:
        """Yield the lines that fit. A pattern without a word would fit nearly anywhere, so it matches nothing."""
        if not self.words or not all(word in text for word in self.words):
            return
        rarest = min(self.words, key=text.count)
        for window in _windows_with(rarest, text, self.span):
            if all(word in window for word in self.words) and self.fits(window):
                yield window


def common_pattern(texts: Sequence[str]) -> LinePattern:
    """Follow the shortest text that has all the usual tokens, and keep together what is usually together."""
    rows = sorted(map(_tokens, texts), key=len)
    enough = _USUAL * len(rows)
    counts = Counter(item for row in rows for item in {*row, *pairwise(row)})
    usual = {token for token, count in counts.items() if count >= enough and isinstance(token, str)}
    model = max(rows, key=lambda row: len(usual.intersection(row)))
    runs = [[_START]]
    for previous, token in pairwise(model):
        if counts[previous, token] >= enough:
            runs[-1].append(token)
        elif token in usual:
            runs.append([token])
    span = min(len(lines_of(text)) for text in texts)
    return LinePattern(tuple(map(_joined, runs)), words_in(sorted(usual)), max(span, 1))


def _windows_with(word: str, text: str, span: int) -> Iterator[str]:
    """Yield the runs of `span` lines that have the word, without splitting the whole text into lines."""
    position = text.find(word)
    while position >= 0:
        start = end = position
        for _ in range(span):
            start = max(text.rfind("\n", 0, start), 0)
            end = text.find("\n", end) + 1 or len(text)
        lines = lines_of(text[start:end].removeprefix("\n"))
        yield from ("".join(lines[first : first + span]) for first in range(max(len(lines) - span, 0) + 1))
        position = text.find(word, text.find("\n", position) + 1 or len(text))


def _tokens(text: str) -> list[str]:
    return [_START, *tokens_of(text), _END]


def _joined(tokens: Sequence[str]) -> str:
    return f" {' '.join(tokens)} "
