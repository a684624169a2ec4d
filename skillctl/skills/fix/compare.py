"""Comparing code, layout aside: white space, trailing commas and the order of imports don't count."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from skillctl._core.text import plain
from skillctl.skills.fix.imports.linking import import_set, import_spans
from skillctl.skills.fix.languages import code_language_of
from skillctl.skills.fix.parsing import SourceTree, Span, parse, span_of

_CODE_TOKEN = re.compile(r"\w+|\S")
_TEXT_TOKEN = re.compile(r"\w+|.", re.DOTALL)
_CLOSERS = frozenset(")]}")
_END_OF_BLOCK = "\0"


@dataclass(frozen=True)
class Tokens:
    """A text without its layout. In prose and data, where white space can matter, every character counts."""

    words: Sequence[str]
    spans: Sequence[Span]
    imports: frozenset[Hashable] = frozenset()


@dataclass(frozen=True)
class ChangedLines:
    """The lines that an edit removes and adds, without their white space."""

    removed: Counter[str]
    added: Counter[str]


def changed_lines(before: str, after: str) -> ChangedLines:
    """Find the lines that one text has more often than the other."""
    old, new = (Counter("".join(line.split()) for line in text.split("\n") if line.strip()) for text in (before, after))
    return ChangedLines(old - new, new - old)


def is_same_code(path: str, one: str, other: str) -> bool:
    """Whether two versions of a file differ only in layout."""
    if one == other or not code_language_of(path):
        return one == other
    first, second = tokens_of(path, plain(one)), tokens_of(path, plain(other))
    return (first.words, first.imports) == (second.words, second.imports)


@lru_cache(maxsize=256)
def tokens_of(path: str, text: str) -> Tokens:
    """Split a text with LF line endings into the tokens that count."""
    language = code_language_of(path)
    found = list(_code_tokens(path, parse(language, text)) if language else _TEXT_TOKEN.finditer(text))
    words, spans = list(map(re.Match.group, found)), list(map(re.Match.span, found))
    if not language:
        return Tokens(words, spans)
    needed = set()
    if language == "python":  # where indentation has a meaning, as has the comma in `(1,)`
        tree = parse(language, text)
        for _, end in map(span_of, tree.of_kind(["block"])):
            index = bisect_left(spans, (end, end))
            words.insert(index, _END_OF_BLOCK)
            spans.insert(index, (end, end))
        singles = (node.children() for node in tree.of_kind(["tuple"]))
        needed = {span_of(children[2]) for children in singles if len(children) == 4}
    for index in reversed(
        [index for index, word in enumerate(words[:-1]) if word == "," and words[index + 1] in _CLOSERS]
    ):
        if spans[index] not in needed:
            del words[index], spans[index]
    return Tokens(words, spans, import_set(path, text))


def _code_tokens(path: str, tree: SourceTree) -> Iterator[re.Match[str]]:
    """Find the tokens outside imports. In a string, white space counts too."""
    text, position = tree.text, 0
    parts = [*((*span, False) for span in import_spans(path, text)), *((*span, True) for span in tree.strings)]
    for start, end, is_string in sorted(parts, key=lambda part: (part[0], -part[1])):
        if start >= position:
            yield from _CODE_TOKEN.finditer(text, position, start)
            yield from _TEXT_TOKEN.finditer(text, start, end) if is_string else ()
            position = end
    yield from _CODE_TOKEN.finditer(text, position)
