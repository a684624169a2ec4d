"""Split documents into parts that fit a model, and those into numbered passages that it can cite.

A model cites by number and skillctl supplies the words, so a quote is never misremembered or made up.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from skillctl._core.documents.read import Document

_BREAKS = ("\n#", "\n\n", "\n", "。", ". ", " ")
_PASSAGE = re.compile(
    r"""\S.{0,600}?(?:
        (?<=[\w`)]{2}[.!?])(?=\s) | (?<=[。！？])   # the end of a sentence, but not of "1." or "e.g."
      | (?=\n[ \t]*(?:\n|[-*+|#]|\d+[.)]\ )|\s*\Z)  # of a paragraph, a list item or a row
    ) | \S.{0,599}(?=\s) | \S.{0,599}""",
    re.VERBOSE | re.DOTALL,
)
_MARKER = re.compile(r" ?\[p\d+\]")


@dataclass(frozen=True)
class Passage:
    """A sentence, list item or table row that a model can cite."""

    number: int
    text: str
    place: str
    """`path:line`."""


@dataclass(frozen=True)
class Excerpt:
    """Consecutive lines of one document."""

    path: str
    first_line: int
    text: str

    @property
    def label(self) -> str:
        last_line = self.first_line + self.text.rstrip("\n").count("\n")
        return f"{self.path}:{self.first_line}-{last_line}"


@dataclass(frozen=True)
class Part:
    """What a model reads at once: several short documents, or a stretch of a long one."""

    excerpts: tuple[Excerpt, ...]

    @property
    def label(self) -> str:
        return ", ".join(excerpt.label for excerpt in self.excerpts)

    @property
    def text(self) -> str:
        """Return the text, with a marker such as [p7] before each passage."""
        return self._numbered[0]

    @property
    def passages(self) -> list[Passage]:
        return self._numbered[1]

    def holds(self, quote: str) -> bool:
        """Whether the part contains the quote, ignoring white space."""
        return bool(quote.strip()) and "".join(quote.split()) in self._without_spaces

    @cached_property
    def _without_spaces(self) -> str:
        return "".join(word for excerpt in self.excerpts for word in excerpt.text.split())

    @cached_property
    def _numbered(self) -> tuple[str, list[Passage]]:
        pieces: list[str] = []
        passages: list[Passage] = []
        for excerpt in self.excerpts:
            line, done = excerpt.first_line, 0
            for found in _PASSAGE.finditer(excerpt.text):
                before = excerpt.text[done : found.start()]
                line, done = line + before.count("\n"), found.start()
                passages.append(Passage(len(passages) + 1, " ".join(found[0].split()), f"{excerpt.path}:{line}"))
                pieces += [before, f"[p{len(passages)}] "]
            pieces.append(excerpt.text[done:].rstrip("\n") + "\n\n")
        return "".join(pieces).strip("\n"), passages


def without_markers(text: str) -> str:
    """Remove passage markers such as [p7] from a model's text."""
    return _MARKER.sub("", text).strip()


def whole(documents: Sequence[Document]) -> Part:
    """Return all the documents as one part."""
    return Part(tuple(Excerpt(document.path, 1, document.text) for document in documents))


def split_into_parts(documents: Sequence[Document], most_bytes: int) -> list[Part]:
    """Split documents into parts that don't overlap: before a heading if possible, else between paragraphs."""
    groups: list[list[Excerpt]] = []
    room = 0
    for excerpt in (excerpt for document in documents for excerpt in _excerpts(document, most_bytes)):
        size = len(excerpt.text.encode())
        if size > room:
            groups.append([])
            room = most_bytes
        groups[-1].append(excerpt)
        room -= size
    return [Part(tuple(group)) for group in groups if any(excerpt.text.strip() for excerpt in group)]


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
