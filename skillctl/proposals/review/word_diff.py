"""Word diffs of prose, and line diffs of code."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from skillctl._core.diffs import unified_hunks
from skillctl._core.escape import escape

# A code span is one word, so that it stays code. Chinese is taken by the character.
_WORD = re.compile(r"(?:`[^`]{1,200}`|[^\s\u3000-\u9fff\uff00-\uffef])+|\S")
_CONTEXT_WORDS = 30
_MARKDOWN = {" ": "{}", "-": "~~{}~~", "+": "**{}**"}
_PLAIN = {" ": "{}", "-": "[-{}-]", "+": "{{+{}+}}"}


def markdown_word_diff(old: str, new: str) -> str:
    """Strike out the words that went, and put those that came in bold. All are escaped."""
    return _marked(old, new, _MARKDOWN, escape)


def plain_word_diff(old: str, new: str) -> str:
    """Mark the words as `git diff --word-diff` does."""
    return _marked(old, new, _PLAIN, str)


def line_diff(old: str, new: str) -> str:
    """Return the changed lines with their signs, each run between its neighbours."""
    before, after = (text.removesuffix("\n").split("\n") if text else [] for text in (old, new))
    return "\n".join(["…" if line.startswith("@@") else line for line in unified_hunks(before, after, 1)][1:])


def _marked(old: str, new: str, forms: dict[str, str], quote: Callable[[str], str]) -> str:
    return " ".join(forms[sign].format(quote(text)) for sign, text in _runs(old, new))


def _runs(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Yield runs of words, each with " ", "-" or "+". Only unchanged words are ever left out."""
    before, after = list(_WORD.finditer(old)), list(_WORD.finditer(new))
    signs = [line[0] for line in unified_hunks([w[0] for w in before], [w[0] for w in after], len(before) + len(after))]
    words = {"-": iter(before), "+": iter(after)}
    for sign, run in groupby(signs[1:] or " " * len(after)):
        count = len(list(run))
        sides = {side: [next(words[side]) for _ in range(count)] for side in words if sign in (" ", side)}
        found, text = (sides["-"], old) if sign == "-" else (sides["+"], new)
        if sign == " " and count > 2 * _CONTEXT_WORDS:
            head, tail = text[found[0].start() : found[_CONTEXT_WORDS].start()], found[-_CONTEXT_WORDS].start()
            yield sign, f"{head}… {text[tail : found[-1].end()]}"
        else:
            yield sign, text[found[0].start() : found[-1].end()]
