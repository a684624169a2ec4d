"""The files that a Markdown document names, as links or in its words."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple
from urllib.parse import unquote

from skillctl.checks.lint.pages import lines_holding
from skillctl.skills.markdown import Block, Link, MarkdownDocument, parse

_NOT_A_FILE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+:|//|#|www\.|$")
_PLACEHOLDER = re.compile(r"[{}<>$*|\[\]\0…]|\.\.\.|^(?:\./)?path/to/")
# What stands for the skill's own directory in the hosts that have such a word, and in authors' habits.
OWN_DIR = r"(?:\$\{?(?:[A-Z]+_)?SKILL_(?:DIR|ROOT|PATH)\}?|\{baseDir\}|<skill[\w-]*>)/"
_OWN_PREFIX = re.compile(OWN_DIR)
_PATH = re.compile(
    rf"(?<![\w./\\:~$}}>*-])(?:{OWN_DIR})?(\.{{0,2}}[\w-]*+(?:[./]++[\w-]++)++)(?![./]?[<{{*$\[\\])", re.ASCII
)
_RESOURCE_DIRS = ("references/", "scripts/", "assets/")
_UPWARDS = "../"
_LOCAL_LINK = re.compile(r"\][(:](?! ?(?:https?:|#))|<file:")
SHELLS = ("", "bash", "sh", "shell", "zsh", "console")
"""The languages of code blocks that hold commands."""
_START = attrgetter("start")


class Mention(NamedTuple):
    target: str
    start: int
    """Where `target` is written, or where its link starts if it is written otherwise."""
    is_link: bool = False
    in_code_block: bool = False
    language: str = ""

    @property
    def is_resource(self) -> bool:
        return _is_resource(self.target)


def find_mentions(text: str, known: Collection[str]) -> list[Mention]:
    """Find links, and paths that lead upwards, into a resource directory or to a `known` lower-case file name."""
    paths = list(_paths(text, known))
    if not known and not paths and not _LOCAL_LINK.search(text):  # true of most skills, which then need no parse
        return []
    document = parse(text)
    return [*_links(document), *_names(document, paths), *_quoted_names(document, known)]


def _paths(text: str, known: Collection[str]) -> Iterator[tuple[str, int]]:
    stretches = [(0, len(text))] if known else lines_holding(text, (*_RESOURCE_DIRS, _UPWARDS))
    for match in (match for stretch in stretches for match in _PATH.finditer(text, *stretch)):
        if _is_resource(match[1]) or match[1].startswith(_UPWARDS) or _last_part(match[1]) in known:
            yield match[1], match.start(1)


def _links(document: MarkdownDocument) -> Iterator[Mention]:
    for link in document.links:
        if _NOT_A_FILE.match(link.target) and not link.target.startswith("file:"):
            continue
        written = link.target.partition("#")[0].partition("?")[0]
        if own := _OWN_PREFIX.match(written):
            written = written[own.end() :]
        target = unquote(written)
        if target and not _PLACEHOLDER.search(target):
            found = document.text.rfind(written, link.start, link.end)
            yield Mention(target, link.start if found < 0 else found, is_link=True)


def _names(document: MarkdownDocument, paths: Iterable[tuple[str, int]]) -> Iterator[Mention]:
    for path, at in paths:
        if not _is_inside(at, document.links):
            blocks = document.code_blocks
            block = blocks[bisect_right(blocks, at, key=_START) - 1] if _is_inside(at, blocks) else None
            yield Mention(path, at, in_code_block=block is not None, language=block.label.lower() if block else "")


def _quoted_names(document: MarkdownDocument, known: Collection[str]) -> Iterator[Mention]:
    """Find the known file names that stand in code spans.

    Only a code span shows where a name with spaces or in another script begins and ends.
    """
    for span in document.code_spans if known else ():
        if (" " in span.text or not span.text.isascii()) and _last_part(span.text) in known:
            yield Mention(span.text, max(span.start, document.text.find(span.text, span.start, span.end)))


def _is_inside(offset: int, spans: Sequence[Link | Block]) -> bool:
    before = bisect_right(spans, offset, key=_START)
    return before > 0 and offset < spans[before - 1].end


def _is_resource(path: str) -> bool:
    """Whether the path names a file in one of the directories that the specification gives a skill."""
    return path.removeprefix("./").startswith(_RESOURCE_DIRS) and "." in path.rpartition("/")[2]


def _last_part(path: str) -> str:
    return path.rpartition("/")[2].lower()
