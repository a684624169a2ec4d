"""Comparing code, layout aside: white space, trailing commas and the order of imports don't count."""

import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache

from skillctl._core.text import plain
from skillctl.skills.fix.imports.linking import import_set, import_spans
from skillctl.skills.fix.languages import code_language_of
from skillctl.skills.fix.parsing import Span, parse, span_of

_CODE_TOKEN = re.compile(r"\w+|\S")
_TEXT_TOKEN = re.compile(r"\w+|.", re.DOTALL)
_END_OF_BLOCK = "\0"


@dataclass(frozen=True)
class Tokens:
    """A text without its layout. In prose and data, where white space can matter, every character counts."""

    words: tuple[str, ...]
    spans: tuple[Span, ...]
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
    if not language:
        found = list(_TEXT_TOKEN.finditer(text))
        return Tokens(tuple(token[0] for token in found), tuple(token.span() for token in found))
    tree = parse(language, text)
    tokens, position = list[tuple[Span, str]](), 0
    for start, end, is_string in sorted(
        [*((*span, False) for span in import_spans(path, text)), *((*span, True) for span in tree.strings)],
        key=lambda part: (part[0], -part[1]),
    ):
        if start >= position:
            tokens += [(token.span(), token[0]) for token in _CODE_TOKEN.finditer(text, position, start)]
            tokens += [(token.span(), token[0]) for token in _TEXT_TOKEN.finditer(text, start, end) if is_string]
            position = end
    tokens += [(token.span(), token[0]) for token in _CODE_TOKEN.finditer(text, position)]
    needed = set()
    if language == "python":  # where indentation has a meaning, as has the comma in `(1,)`
        tokens += [((span_of(block)[1],) * 2, _END_OF_BLOCK) for block in tree.of_kind(["block"])]
        singles = (node.children() for node in tree.of_kind(["tuple"]))
        needed = {span_of(children[2]) for children in singles if len(children) == 4}
    tokens.sort()
    kept = [
        (span, word)
        for (span, word), (_, following) in zip(tokens, [*tokens[1:], ((0, 0), "")], strict=False)
        if word != "," or following not in (")", "]", "}") or span in needed
    ]
    return Tokens(tuple(word for _, word in kept), tuple(span for span, _ in kept), import_set(path, text))
