"""Finds the stale references in a repository's pages, and judges how sure each is."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

from skillctl._core.filetree import Kind, Tree
from skillctl.checks.lint.pages import Page, read_page
from skillctl.checks.lint.stale.checkout import Checkout, bare_line
from skillctl.checks.lint.stale.definitions import Subject, names_in
from skillctl.checks.lint.stale.gone import Gone, Loss
from skillctl.checks.lint.stale.mentions import Mention, NameFinder, mentions_of
from skillctl.checks.lint.stale.removals import Removal

if TYPE_CHECKING:
    from skillctl.skills.markdown import MarkdownDocument

_SENTENCE_END = re.compile(r"(?<!e\.g)[.;!?](?:\s|$)|[。；]")
_CODE_OR_TARGET = re.compile(r"`[^`]*`|\]\([^)]*\)|\S*[/_]\S*")
_OF_THE_PAST = re.compile(
    r"(?i)\b(?:was|were|removed|deleted|renamed|moved|replace[ds]|retired|dropped|gone|former(?:ly)?|previously|used to"
    r"|no longer|there is no|(?:does not|doesn't|don't) exist)\b|已(?:删除|移除|废弃|改名)|不再"
)
_MADE = (
    r"\b(?:(?:re)?creates?|generates?|produces?|(?:writes?|written|save[ds]?|outputs?)\b.{0,60}\b(?:to|as))|创建|生成"
)
_FORBIDDEN = r"\b(?:never|not?|don't|avoid)(?: (?:use|run|call|add|commit|import))?|instead of|rather than|不要\w{0,2}"
_NOT_TO_BE_THERE = re.compile(
    rf"(?i)(?:{_MADE}|{_FORBIDDEN})(?: (?:a|an|the|new|file|old))*[\s:*`\"']*"
    r"(?:(?:make|just|npm|pnpm|yarn|bun)(?: run)? )?$|(?: >>?| -o| --out\S*|touch) $"
)
_AN_EXAMPLE = re.compile(r"(?i)\b(?:e\.g\b|examples?\b|such as|like\b)|例如|比如")
_OPTIONAL = re.compile(r"(?i)\b(?:if|when)\b[^,]{0,40}\b(?:exists?|present)\b")
_IN_DOUBT = re.compile(r"(?i)\b(?:if\b.*\bhas|never|not|don't|deprecated|legacy)\b")
_FILE_IN_A_DIRECTORY = re.compile(r"\w/.*\.[a-z]+$")
_ONE_LINE = 0.8  # how alike two lines are, if one is the other edited

Setting = Literal["link", "span", "block", "prose"]


class StaleReference(NamedTuple):
    page: Page
    line: int
    mention: Mention
    removal: Removal
    commit: str | None
    successor: str | None
    """What to write in its place."""
    is_certain: bool


def find_stale(checkout: Checkout, tree: Tree, pages: Sequence[Page]) -> Iterator[StaleReference]:
    if not pages or not checkout.removals:
        return
    gone = Gone(checkout, tree)
    finder = NameFinder(set().union(*gone.traces.values()))
    for page in pages:
        data = read_page(tree, page.path)
        if (found := finder.find(data)) and tree.list(page.path).get(page.path) is not Kind.LINK:
            reader = _Reader(gone, page, data.decode(errors="replace"))
            for subject, traces in gone.traces.items():
                mentions = filter(gone.may_be_gone, mentions_of(reader.text, subject, traces.intersection(found)))
                yield from filter(None, map(reader.judge, mentions))


class _Audience(Enum):
    THIS_PROJECT = auto()
    UNKNOWN = auto()
    ANY_PROJECT = auto()


class _Line(NamedTuple):
    """The text on both sides of a mention."""

    before: str
    after: str

    @classmethod
    def around(cls, text: str, mention: Mention) -> Self:
        end = text.find("\n", mention.end) % (len(text) + 1)
        return cls(text[text.rfind("\n", 0, mention.start) + 1 : mention.start], text[mention.end : end])

    @property
    def is_link(self) -> bool:
        return self.before.endswith(("](", "](<", "]: ", "](mdc:"))

    @property
    def allows_its_absence(self) -> bool:
        return bool(_NOT_TO_BE_THERE.search(self.before[-200:]) or _OPTIONAL.search(self.prose))

    @property
    def is_an_example(self) -> bool:
        return _AN_EXAMPLE.search(_CODE_OR_TARGET.sub(" ", _SENTENCE_END.split(self.before)[-1])) is not None

    @property
    def prose(self) -> str:
        """The English of the mention's sentence."""
        return _CODE_OR_TARGET.sub(" ", f"{_SENTENCE_END.split(self.before)[-1]}/{_SENTENCE_END.split(self.after)[0]}")


@dataclass(frozen=True)
class _Reader:
    gone: Gone
    page: Page
    text: str

    def judge(self, mention: Mention) -> StaleReference | None:
        """Weigh a mention. The cheapest tests come first, since nearly all mentions are innocent."""
        checkout, line = self.gone.checkout, _Line.around(self.text, mention)
        loss = self.gone.loss_of(self.page, mention, is_link=line.is_link)
        if loss is None or line.allows_its_absence or not self._is_meant(mention, loss, line):
            return None
        removal = loss.removal
        if removal.subject is Subject.SYMBOL and checkout.is_in_code(mention.name):
            return None
        is_vouched = self._is_vouched(mention, removal, line)
        is_general = not line.is_link and self._audience is _Audience.ANY_PROJECT
        is_in_doubt = not line.is_link and (is_general or line.is_an_example or _IN_DOUBT.search(line.prose))
        is_loose = not loss.is_exact or (mention.name.endswith("/") and not line.is_link)
        if not is_vouched and (is_in_doubt or is_loose or _OF_THE_PAST.search(line.prose)):
            return None
        if removal.subject is Subject.PATH and self.gone.is_made_at_run_time(removal):
            return None
        may_be_anyones = _is_conventional(mention.name) and self._audience is not _Audience.THIS_PROJECT
        is_binding = line.is_link or not (self.page.is_published or may_be_anyones)
        return StaleReference(
            self.page,
            self.text.count("\n", 0, mention.start) + 1,
            mention,
            removal,
            checkout.culprit(removal),
            None if is_general else self._successor(mention, loss, is_link=line.is_link),
            is_certain=loss.is_exact and is_vouched and is_binding and not is_in_doubt,
        )

    def _is_vouched(self, mention: Mention, removal: Removal, line: _Line) -> bool:
        """Whether a line was written while the thing was there, and so means it. An example or an output needs none."""
        checkout = self.gone.checkout
        text = bare_line(line.before + mention.name + line.after)
        written = checkout.authorship(self.page.path, "HEAD").get(text)
        if written is not None and checkout.had(written, removal):
            return True
        if _OF_THE_PAST.search(line.prose) or not (checkout.start or written is None):
            return False
        # The change at hand may have edited the line for another reason.
        earlier = checkout.authorship(self.page.path, checkout.start or "HEAD")
        alike = (
            old for old in earlier if mention.name in old and SequenceMatcher(None, old, text).ratio() >= _ONE_LINE
        )
        return any(checkout.had(earlier[old], removal) for old in alike)

    def _is_meant(self, mention: Mention, loss: Loss, line: _Line) -> bool:
        """Whether a mention that matches something lost is more than a coincidence."""
        if not loss.is_exact and line.is_an_example and "/" not in mention.name:
            return False
        if not line.is_link and not self._is_particular(mention, loss):
            return False
        return self._is_a_reference(mention, "link" if line.is_link else self._setting(mention), line)

    def _is_particular(self, mention: Mention, loss: Loss) -> bool:
        """Whether a mention is of this repository's file or name, and not of one that any project may have."""
        if self.page.skill is not None and re.fullmatch(r"(?:\.?/)?[\w-]+/", mention.name):  # such as `docs/`
            return False
        if self._audience is _Audience.THIS_PROJECT:
            return True
        if mention.subject is not Subject.PATH:
            return loss.is_exact or self._audience is _Audience.UNKNOWN
        is_a_file = "." in mention.name.rpartition("/")[2][1:]
        if self._audience is _Audience.UNKNOWN:
            return is_a_file or (loss.is_exact and not _is_conventional(mention.name))
        return is_a_file and loss.is_exact and not (self.page.is_published or _is_conventional(mention.name))

    def _is_a_reference(self, mention: Mention, setting: Setting, line: _Line) -> bool:
        """Whether a mention is set apart from English, where "make sure" and "client/server" name nothing."""
        if mention.subject is Subject.PATH:
            if setting == "block" and self.page.is_published:  # it is run, or was printed, in some other project
                return False
            has_suffix = "." in posixpath.basename(mention.name)
            if "/" not in mention.name and not has_suffix:
                return setting == "link"
            return has_suffix or setting != "prose" or mention.name.endswith("/")
        if mention.subject is Subject.SYMBOL:
            # A sample's other names are mostly made up for it.
            is_relied_on = line.after.startswith("(") or re.match(r"\s*(?:import|from|use) ", line.before)
            return (
                setting == "span" or (setting == "block" and bool(is_relied_on))
            ) and mention.name not in self._own_symbols
        if setting == "prose":
            return line.before.endswith(" run ")
        return setting == "span" or not re.search(r"(?:^|\s)(?:#|//)", line.before)

    def _setting(self, mention: Mention) -> Setting:
        if any(span.start <= mention.start < span.end for span in self._document.code_spans):
            return "span"
        return (
            "block" if any(code.start <= mention.start < code.end for code in self._document.code_blocks) else "prose"
        )

    def _successor(self, mention: Mention, loss: Loss, *, is_link: bool) -> str | None:
        """Return the new name, written as the old one is."""
        new = self.gone.successor(loss.removal)
        if new is None or mention.subject is not Subject.PATH:
            return None if mention.name in ("test", "start") and not mention.is_shorthand else new
        if not re.fullmatch(r"[\w./@+()\[\]-]+", new):  # it would need quotes or escapes
            return None
        old = mention.name
        if not loss.is_exact and "." not in old:  # a bare directory name says too little
            return None
        if (is_link and loss.anchor) or old.startswith("../") or new.startswith(f"{loss.anchor}/"):
            new = posixpath.relpath(f"/{new}", f"/{loss.anchor}")
        opening = "/" if old.startswith("/") else "./" if old.startswith("./") and not new.startswith("../") else ""
        return f"{opening}{new}{'/' if old.endswith('/') else ''}"

    @cached_property
    def _document(self) -> "MarkdownDocument":
        from skillctl.skills.markdown import parse

        return parse(self.text)

    @cached_property
    def _audience(self) -> _Audience:
        """Tell by a skill's paths whether it speaks of this repository, or would suit any."""
        if self.page.skill is None:
            return _Audience.THIS_PROJECT
        named = {mention.name for mention in mentions_of(self.text, Subject.PATH, ["/"])}
        own = (self.page.skill, posixpath.dirname(self.page.path))
        paths = [
            path
            for path in named
            if _FILE_IN_A_DIRECTORY.search(path) and not _is_conventional(path)
            if not any(home and posixpath.normpath(f"{home}/{path}") in self.gone.checkout.paths for home in own)
        ]
        known = sum(self.gone.knows(self.page, path) for path in paths)
        if 3 * known < len(paths) or (self.page.is_published and not known):
            return _Audience.ANY_PROJECT
        return _Audience.THIS_PROJECT if known else _Audience.UNKNOWN

    @cached_property
    def _own_symbols(self) -> set[str]:
        """What the page's examples define for themselves."""
        return {*names_in(Subject.SYMBOL, self.text), *re.findall(r"\b(\w+)\s*:?=(?!=)", self.text)}


def _is_conventional(path: str) -> bool:
    """Whether a path lies where tools put it in every project, as `.github/workflows` does."""
    return re.match(r"(?:\./)?\.\w", path) is not None
