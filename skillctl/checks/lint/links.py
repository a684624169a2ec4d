"""The files that a Markdown document names, as links or in its words."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple
from urllib.parse import unquote

from skillctl._core import lazy
from skillctl._core.words import Words
from skillctl.skills.markdown import Block, Link, MarkdownDocument, parse

_NOT_A_FILE = lazy.pattern(r"[a-zA-Z][a-zA-Z0-9+.-]+:|//|#|www\.|$")
_PLACEHOLDER = lazy.pattern(r"[{}<>$*|\[\]\0…]|\.\.\.|^(?:\./)?path/to/")
# What stands for the skill's own folder in the hosts that have such a word, and in authors' habits.
_OWN_FOLDER = r"(?:\$\{?\w*SKILL_(?:DIR|ROOT|PATH)\}?|\{baseDir\}|<skill[\w-]*>)/"
_OWN_PREFIX = lazy.pattern(_OWN_FOLDER)
_PATH = lazy.pattern(
    rf"(?<![\w./\\:~$}}>*-])(?:{_OWN_FOLDER})?(\.{{0,2}}[\w-]*+(?:[./]++[\w-]++)++)(?![./]?[<{{*$\[\\])", re.ASCII
)
_FEW_WORDS = 30
_RESOURCE_FOLDERS = ("references/", "scripts/", "assets/")
_UPWARDS = "../"
_LINK_CUES = {
    "](": re.compile(r"\]\((?! ?(?:https?:|#))"),
    "]:": re.compile(r"\]:(?! ?(?:https?:|#))"),
    "<file:": re.compile("<file:"),
}
_CUES = Words([*_RESOURCE_FOLDERS, _UPWARDS, *_LINK_CUES])
_START = attrgetter("start")


class Mention(NamedTuple):
    target: str
    start: int
    """Where `target` is written, or where its link starts if it is written otherwise."""
    is_link: bool = False
    in_code_block: bool = False

    @property
    def is_resource(self) -> bool:
        return _is_resource(self.target)


def find_mentions(text: str, known: Collection[str]) -> list[Mention]:
    """Links, and words that lead upwards, into a skill's usual folders or to a `known` lower-case file name."""
    cues = _CUES.found_in(text)
    lines = _lines_with(text, [cue for cue in cues if cue not in _LINK_CUES], known)
    paths = list(_paths(text, [(0, len(text))] if lines is None else lines, known))
    if lines is None:
        document = parse(text)
    else:
        links = [link.start() for cue in cues if cue in _LINK_CUES for link in _LINK_CUES[cue].finditer(text)]
        # A known name may also stand in a code span that is no path.
        names = [start for start, _ in lines] if known else [at for _, at in paths]
        if not links and not names:
            return []
        document = parse(text, around=links + names)
    return [*_links(document), *_names(document, paths), *_quoted_names(document, known)]


def _paths(text: str, lines: list[tuple[int, int]], known: Collection[str]) -> Iterator[tuple[str, int]]:
    for start, end in lines:
        for match in _PATH.finditer(text, start, end):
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


def _names(document: MarkdownDocument, paths: list[tuple[str, int]]) -> Iterator[Mention]:
    for path, at in paths:
        if not _is_inside(at, document.links):
            yield Mention(path, at, in_code_block=_is_inside(at, document.code_blocks))


def _quoted_names(document: MarkdownDocument, known: Collection[str]) -> Iterator[Mention]:
    """Only a code span shows where a name with spaces or in another script begins and ends."""
    for span in document.code_spans if known else ():
        if (" " in span.text or not span.text.isascii()) and _last_part(span.text) in known:
            yield Mention(span.text, max(span.start, document.text.find(span.text, span.start, span.end)))


def _is_inside(offset: int, spans: Sequence[Link | Block]) -> bool:
    before = bisect_right(spans, offset, key=_START)
    return before > 0 and offset < spans[before - 1].end


def _is_resource(path: str) -> bool:
    """It names a file in one of the folders that the specification gives a skill."""
    return path.removeprefix("./").startswith(_RESOURCE_FOLDERS) and "." in path.rpartition("/")[2]


def _last_part(path: str) -> str:
    return path.rpartition("/")[2].lower()


def _lines_with(text: str, words: list[str], known: Collection[str]) -> list[tuple[int, int]] | None:
    """Looking for a few words is much quicker than looking for every path. None if any line may have one."""
    searched = text.lower() if known else text
    if len(known) > _FEW_WORDS or len(searched) != len(text):
        return None
    lines = set()
    # A line may end at a space in a name.
    for word in (*words, *(name.rpartition(" ")[2] or name for name in known)):
        end = 0
        while (found := searched.find(word, end)) >= 0:
            end = text.find("\n", found) + 1 or len(text)
            lines.add((text.rfind("\n", 0, found) + 1, end))
    return sorted(lines)
