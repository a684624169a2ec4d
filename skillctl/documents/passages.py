"""Cutting documents into parts that fit a model, and finding a quoted passage in them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from skillctl.documents.read import Document

SHORTEST_QUOTE_BYTES = 12
"""Less than a few words can be found anywhere, and supports nothing."""

_BREAKS = ("\n#", "\n\n", "\n", "。", ". ", " ")
# What a model changes without meaning to when it copies: spacing, the style of quotes and dashes, emphasis.
_IGNORED = re.compile(r"[\s*_`'\"‘’“”|\\\u00ad]")
_DASHES = str.maketrans("‐‑–—", "----")


@dataclass(frozen=True)
class Excerpt:
    path: str
    first_line: int
    text: str

    @property
    def label(self) -> str:
        last_line = self.first_line + self.text.rstrip("\n").count("\n")
        return f"{self.path}:{self.first_line}-{last_line}"

    def line_of(self, quote: str) -> int | None:
        wanted = _squeezed(quote).strip(".。")
        if len(wanted.encode()) < SHORTEST_QUOTE_BYTES:
            return None
        position = "".join(self._squeezed_lines).find(wanted)
        if position < 0:
            return None
        for number, line in enumerate(self._squeezed_lines, self.first_line):
            position -= len(line)
            if position < 0:
                return number
        return None

    @cached_property
    def _squeezed_lines(self) -> list[str]:
        return [_squeezed(line) for line in self.text.split("\n")]


@dataclass(frozen=True)
class Part:
    """What a model reads at once: several short documents, or a stretch of a long one."""

    excerpts: tuple[Excerpt, ...]

    @property
    def label(self) -> str:
        return ", ".join(excerpt.label for excerpt in self.excerpts)

    @property
    def text(self) -> str:
        return "\n\n".join(excerpt.text.strip("\n") for excerpt in self.excerpts)

    def locate(self, quote: str) -> str | None:
        """`path:line` of a passage, or None if the part doesn't hold it."""
        lines = ((excerpt.path, excerpt.line_of(quote)) for excerpt in self.excerpts)
        return next((f"{path}:{line}" for path, line in lines if line), None)


def whole(documents: Sequence[Document]) -> Part:
    return Part(tuple(Excerpt(document.path, 1, document.text) for document in documents))


def split_into_parts(documents: Sequence[Document], most_bytes: int) -> list[Part]:
    """Every character is in exactly one part. Cuts fall before a heading where they can, then between paragraphs."""
    groups: list[list[Excerpt]] = []
    room = 0
    for excerpt in (excerpt for document in documents for excerpt in _excerpts(document, most_bytes)):
        size = len(excerpt.text.encode())
        if size > room:
            groups.append([])
            room = most_bytes
        groups[-1].append(excerpt)
        room -= size
    return [Part(tuple(group)) for group in groups]


def _excerpts(document: Document, most_bytes: int) -> Iterator[Excerpt]:
    data, line = document.text.encode(), 1
    while data:
        text = data[:most_bytes].decode(errors="ignore")
        if len(data) > most_bytes:
            # An even share, so that the last part is never a scrap too thin to set tasks on.
            share = len(text) * len(data) // (most_bytes * -(-len(data) // most_bytes))
            text = text[: _best_cut(text, share)]
        yield Excerpt(document.path, line, text)
        data, line = data[len(text.encode()) :], line + text.count("\n")


def _best_cut(text: str, target: int) -> int:
    for mark in _BREAKS:
        cuts = [found.start() + len(mark.rstrip("#")) for found in re.finditer(re.escape(mark), text)]
        if near := [cut for cut in cuts if abs(cut - target) <= target // 3]:
            return min(near, key=lambda cut: abs(cut - target))
    return max(target, 1)


def _squeezed(text: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFKC", text).casefold()).translate(_DASHES)
