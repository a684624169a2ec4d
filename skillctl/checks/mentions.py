"""The files that a Markdown document names, as links or in its words."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from skillctl.sections.blocks import Document

_NOT_A_FILE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+:|//|#|www\.|$")
_PLACEHOLDER = re.compile(r"[{}<>$*|\[\]\0…]|\.\.\.|^(?:\./)?path/to/")
# What stands for the skill's own folder in the hosts that have such a word, and in authors' habits.
_OWN_FOLDER = r"(?:\$\{?\w*SKILL_(?:DIR|ROOT|PATH)\}?|\{baseDir\}|<skill[\w-]*>)/"
_OWN_PREFIX = re.compile(_OWN_FOLDER)
_PATH = re.compile(
    rf"(?<![\w./\\:~$}}>*-])(?:{_OWN_FOLDER})?(\.{{0,2}}[\w-]*+(?:[./]++[\w-]++)++)(?![./]?[<{{*$\[\\])", re.ASCII
)
_RELATIVE_LINK = re.compile(r"\][(:](?!\s*(?:https?:|#))")
_RESOURCE_FOLDERS = ("references/", "scripts/", "assets/")


@dataclass(frozen=True)
class Mention:
    target: str
    start: int
    """Where `target` is written, or where its link starts if it is written otherwise."""
    is_link: bool = False
    in_code_block: bool = False

    @property
    def is_resource(self) -> bool:
        """It names a file in one of the folders that the specification gives a skill."""
        return self.target.removeprefix("./").startswith(_RESOURCE_FOLDERS) and "." in self.target.rpartition("/")[2]


def links(document: Document) -> Iterator[Mention]:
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


def may_name_resources(text: str) -> bool:
    """False where parsing would find no relative link and no path into a skill's usual folders."""
    return any(folder in text for folder in _RESOURCE_FOLDERS) or _RELATIVE_LINK.search(text) is not None


def names(document: Document) -> Iterator[Mention]:
    """Words that may be paths. Most are not: the caller knows which files there are."""
    text = document.text
    in_link = _Spans([(link.start, link.end) for link in document.links])
    in_code = _Spans([(block.start, block.end) for block in document.code_blocks])
    for match in _PATH.finditer(text):
        if match.start(1) not in in_link:
            yield Mention(match[1], match.start(1), in_code_block=match.start(1) in in_code)
    # Only a code span shows where a name with spaces or in another script begins and ends.
    for span in document.code_spans:
        if "." in span.text and (" " in span.text or not span.text.isascii()) and not _PLACEHOLDER.search(span.text):
            yield Mention(span.text, max(span.start, text.find(span.text, span.start, span.end)))


@dataclass(frozen=True)
class _Spans:
    spans: list[tuple[int, int]]

    def __contains__(self, offset: int) -> bool:
        before = bisect_right(self.spans, offset, key=lambda span: span[0])
        return before > 0 and offset < self.spans[before - 1][1]
