"""Finds the stale references in a repository's pages, and judges how sure each is."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from skillctl._core.filetree import Tree
from skillctl.checks.lint.pages import Page, read_page
from skillctl.checks.lint.stale.checkout import Checkout, words_of
from skillctl.checks.lint.stale.definitions import Subject, names_in
from skillctl.checks.lint.stale.gone import Gone, Loss
from skillctl.checks.lint.stale.mentions import Mention, NameFinder, mentions_of
from skillctl.checks.lint.stale.removals import Removal

if TYPE_CHECKING:
    from skillctl.skills.markdown import MarkdownDocument

_SENTENCE_END = re.compile(r"(?<!e\.g)[.;!?](?:\s|$)|[。；]")
_CODE_OR_TARGET = re.compile(r"`[^`]*`|\]\([^)]*\)|\S*[/_]\S*")
_OF_THE_PAST = re.compile(
    r"(?i)\b(?:removed|deleted|renamed|moved|replace[ds]|retired|dropped|gone|former(?:ly)?|previously|used to"
    r"|no longer|there is no|(?:does not|doesn't|don't) exist)\b|已(?:删除|移除|废弃|改名)|不再"
)
_MADE = (
    r"\b(?:(?:re)?creates?|generates?|produces?|(?:writes?|written|save[ds]?|outputs?)\b.{0,60}\b(?:to|as))|创建|生成"
)
_FORBIDDEN = r"\b(?:never|not|don't|avoid)(?: (?:use|run|call|add|commit|import))?|instead of|rather than|不要\w{0,2}"
_NOT_TO_BE_THERE = re.compile(
    rf"(?i)(?:{_MADE}|{_FORBIDDEN})(?: (?:a|an|the|new|file|old))*[\s:*`\"']*"
    r"(?:(?:make|just|npm|pnpm|yarn|bun)(?: run)? )?$|(?: >>?| -o| --out\S*|touch) $"
)
_AN_EXAMPLE = re.compile(r"(?i)\b(?:e\.g\b|examples?\b|such as|like\b)|例如|比如")
_IN_DOUBT = re.compile(r"(?i)\b(?:if\b.*\b(?:exists?|present|has)|never|not|don't|deprecated|legacy)\b")
_FILE_IN_A_DIRECTORY = re.compile(r"\w/.*\.[a-z]+$")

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
    finder = NameFinder(gone.names)
    for page in pages:
        data = read_page(tree, page.path)
        if names := finder.find(data):
            reader = _Reader(gone, page, data.decode(errors="replace"))
            mentions = filter(gone.may_be_gone, mentions_of(reader.text, names))
            yield from filter(None, map(reader.judge, mentions))


@dataclass(frozen=True)
class _Reader:
    gone: Gone
    page: Page
    text: str

    def judge(self, mention: Mention) -> StaleReference | None:
        """Weigh a mention. The cheapest tests come first, since nearly all mentions are innocent."""
        checkout, text = self.gone.checkout, self.text
        start = text.rfind("\n", 0, mention.start) + 1
        before, after = text[start : mention.start], text[mention.end :].partition("\n")[0]
        is_link = before.endswith(("](", "](<", "]: "))
        loss = self.gone.loss_of(self.page, mention, is_link=is_link)
        if loss is None or not self._is_a_reference(mention, "link" if is_link else self._setting(mention)):
            return None
        removal = loss.removal
        sentence = _SENTENCE_END.split(before)[-1] + mention.name + _SENTENCE_END.split(after)[0]
        prose = _CODE_OR_TARGET.sub(" ", sentence)
        is_an_example = _AN_EXAMPLE.search(_CODE_OR_TARGET.sub(" ", _SENTENCE_END.split(before)[-1])) is not None
        if _NOT_TO_BE_THERE.search(before[-200:]) or (is_an_example and not loss.is_exact and "/" not in mention.name):
            return None
        # A line that was written while the thing was there means that thing. An example or an output needs none.
        written = checkout.authorship(self.page.path).get(words_of(before + mention.name + after))
        is_vouched = written is not None and checkout.had(written, removal)
        if not is_vouched and (not loss.is_exact or _OF_THE_PAST.search(prose)):
            return None
        is_general = not is_link and self._is_for_any_project
        if is_general and not (loss.is_exact and is_vouched):
            return None
        if removal.subject is Subject.PATH and self.gone.is_made_at_run_time(removal):
            return None
        if removal.subject is Subject.SYMBOL and checkout.is_in_code(mention.name):
            return None
        is_certain = (
            loss.is_exact and is_vouched and (is_link or not (is_an_example or is_general or _IN_DOUBT.search(prose)))
        )
        successor = self._successor(mention, loss, is_link=is_link)
        line = text.count("\n", 0, start) + 1
        return StaleReference(self.page, line, mention, removal, checkout.culprit(removal), successor, is_certain)

    def _is_a_reference(self, mention: Mention, setting: Setting) -> bool:
        """Whether a mention is set apart from English, where "make sure" and "client/server" name nothing."""
        if mention.subject is Subject.PATH:
            has_suffix = "." in posixpath.basename(mention.name)
            if "/" not in mention.name and not has_suffix:
                return setting == "link"
            return has_suffix or setting != "prose" or mention.name.endswith("/")
        if mention.subject is Subject.SYMBOL:
            return setting in ("span", "block") and mention.name not in self._own_symbols
        line = self.text[self.text.rfind("\n", 0, mention.start) + 1 : mention.start]
        if setting == "prose":
            return line.endswith(" run ")
        return setting == "span" or not re.search(r"(?:^|\s)(?:#|//)", line)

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
        if is_link or old.startswith("../") or new.startswith(f"{loss.anchor}/"):
            new = posixpath.relpath(f"/{new}", f"/{loss.anchor}")
        opening = "/" if old.startswith("/") else "./" if old.startswith("./") and not new.startswith("../") else ""
        return f"{opening}{new}{'/' if old.endswith('/') else ''}"

    @cached_property
    def _document(self) -> "MarkdownDocument":
        from skillctl.skills.markdown import parse

        return parse(self.text)

    @cached_property
    def _is_for_any_project(self) -> bool:
        """Whether this is a skill most of whose paths are of no file here, so that one match may be chance."""
        mentions = mentions_of(self.text, ["/"]) if self.page.skill is not None else ()
        paths = {
            each.name for each in mentions if each.subject is Subject.PATH and _FILE_IN_A_DIRECTORY.search(each.name)
        }
        return 3 * sum(self.gone.knows(self.page, path) for path in paths) < len(paths)

    @cached_property
    def _own_symbols(self) -> set[str]:
        """What the page's examples define for themselves."""
        return {*names_in(Subject.SYMBOL, self.text), *re.findall(r"\b(\w+)\s*:?=(?!=)", self.text)}
