"""The files that a Markdown document names, as links or in its words."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from skillctl.base import lazy
from skillctl.base.words import Words
from skillctl.sections.blocks import Document, parse

_NOT_A_FILE = lazy.pattern(r"[a-zA-Z][a-zA-Z0-9+.-]+:|//|#|www\.|$")
_PLACEHOLDER = lazy.pattern(r"[{}<>$*|\[\]\0…]|\.\.\.|^(?:\./)?path/to/")
# What stands for the skill's own folder in the hosts that have such a word, and in authors' habits.
_OWN_FOLDER = r"(?:\$\{?\w*SKILL_(?:DIR|ROOT|PATH)\}?|\{baseDir\}|<skill[\w-]*>)/"
_OWN_PREFIX = lazy.pattern(_OWN_FOLDER)
_PATH = lazy.pattern(
    rf"(?<![\w./\\:~$}}>*-])(?:{_OWN_FOLDER})?(\.{{0,2}}[\w-]*+(?:[./]++[\w-]++)++)(?![./]?[<{{*$\[\\])", re.ASCII
)
_FEW_WORDS = 30
_RELATIVE_LINK = lazy.pattern(r"\](?:\(|: *+(?=\S{0,200}[./]))(?! ?(?:https?:|#))")
_RESOURCE_FOLDERS = ("references/", "scripts/", "assets/")
_UPWARDS = "../"
_TELLING = Words([*_RESOURCE_FOLDERS, _UPWARDS], ignore_case=True)


@dataclass(frozen=True)
class Mention:
    target: str
    start: int
    """Where `target` is written, or where its link starts if it is written otherwise."""
    is_link: bool = False
    in_code_block: bool = False

    @property
    def is_resource(self) -> bool:
        return _is_resource(self.target)


def may_name_resources(text: str) -> bool:
    """False where parsing would find no relative link, and no path into a skill's usual folders or out of it."""
    return bool(_TELLING.found_in(text) or _RELATIVE_LINK.search(text))


def find_mentions(text: str, known: Collection[str]) -> tuple[Document, list[Mention]]:
    """Links, and words that lead upwards, into a skill's usual folders or to a `known` lower-case file name."""
    lines = _lines_with(text, [*_TELLING.found_in(text), *known])
    places = [*(start for start, _ in lines), *(link.start() for link in _RELATIVE_LINK.finditer(text))]
    document = parse(text, None if lines == [(0, len(text))] else places)
    return document, [*_links(document), *_names(document, lines, known)]


def _links(document: Document) -> Iterator[Mention]:
    for link in document.links:
        if _NOT_A_FILE.match(link.target) and not link.target.startswith("file:"):
            continue
        written = re.split("[#?]", link.target)[0]
        if own := _OWN_PREFIX.match(written):
            written = written[own.end() :]
        target = unquote(written)
        if target and not _PLACEHOLDER.search(target):
            found = document.text.rfind(written, link.start, link.end)
            yield Mention(target, link.start if found < 0 else found, is_link=True)


def _names(document: Document, lines: list[tuple[int, int]], known: Collection[str]) -> Iterator[Mention]:
    text = document.text
    in_link = _Spans([(link.start, link.end) for link in document.links])
    in_code = _Spans([(block.start, block.end) for block in document.code_blocks])
    for start, end in lines:
        for match in _PATH.finditer(text, start, end):
            word, at = match[1], match.start(1)
            if (_is_resource(word) or word.startswith(_UPWARDS) or _last_part(word) in known) and at not in in_link:
                yield Mention(word, at, in_code_block=at in in_code)
    # Only a code span shows where a name with spaces or in another script begins and ends.
    for span in document.code_spans if known else ():
        if (" " in span.text or not span.text.isascii()) and _last_part(span.text) in known:
            yield Mention(span.text, max(span.start, text.find(span.text, span.start, span.end)))


def _is_resource(path: str) -> bool:
    """It names a file in one of the folders that the specification gives a skill."""
    return path.removeprefix("./").startswith(_RESOURCE_FOLDERS) and "." in path.rpartition("/")[2]


def _last_part(path: str) -> str:
    return path.rpartition("/")[2].lower()


def _lines_with(text: str, words: list[str]) -> list[tuple[int, int]]:
    """Looking for a few words is much quicker than looking for every path."""
    lowered = text.lower() if words else text
    if len(words) > _FEW_WORDS or len(lowered) != len(text):
        return [(0, len(text))]
    lines = set()
    for word in words:
        end = 0
        while (found := lowered.find(word, end)) >= 0:
            end = text.find("\n", found) + 1 or len(text)
            lines.add((text.rfind("\n", 0, found) + 1, end))
    return sorted(lines)


@dataclass(frozen=True)
class _Spans:
    spans: list[tuple[int, int]]

    def __contains__(self, offset: int) -> bool:
        before = bisect_right(self.spans, offset, key=lambda span: span[0])
        return before > 0 and offset < self.spans[before - 1][1]
