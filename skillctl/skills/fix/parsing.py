"""Syntax trees, and where a file's comments, strings and syntax errors are."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from typing import Any

from ast_grep_py import SgNode, SgRoot

Span = tuple[int, int]
"""Start and end, in characters."""

COMMENTS = frozenset(
    {"comment", "line_comment", "block_comment", "multiline_comment", "documentation_block_comment", "haddock"}
    | {"html_comment"}
)
STRINGS = frozenset(
    {"string", "string_literal", "interpreted_string_literal", "raw_string_literal", "template_string", "regex"}
    | {"char_literal", "character_literal", "rune_literal", "heredoc_body", "encapsed_string", "raw_string"}
    | {"verbatim_string_literal", "interpolated_string_expression", "line_string_literal", "jsx_text", "string_lit"}
    | {"multi_line_string_literal", "string_expression", "indented_string_expression", "system_lib_string"}
)
STATEMENT_LISTS = re.compile(
    r"(^|_)(block|body|statements|program|module|source_file|unit)$|^(compound|body)_statement$"
    r"|(statement|declaration)_list$|_case$"
)
"""Matches the kinds of node that hold statements."""
_INTERPOLATIONS = frozenset({"interpolation", "template_substitution", "string_interpolation", "command_substitution"})
_CHARACTERS_KEPT = 3_000_000


class SourceTree:
    """A parsed text."""

    def __init__(self, language: str, text: str) -> None:
        self.language = language
        self.text = text
        self.root = SgRoot(text, language).root()
        self._top = _Branch(self.root)

    def of_kind(self, kinds: Iterable[str], *rules: Any) -> list[SgNode]:
        """Find the nodes of these kinds that match the rules, in order. Kinds that the grammar lacks are ignored."""
        known: list[Any] = [{"kind": kind} for kind in kinds if _has_kind(self.language, kind)]
        return self.root.find_all(all=[{"any": known}, *rules]) if known else []

    @cached_property
    def comments(self) -> list[Span]:
        # Some grammars count the line break as part of a comment.
        spans = map(span_of, self.of_kind(COMMENTS))
        return _outermost((start, start + len(self.text[start:end].rstrip())) for start, end in spans)

    @cached_property
    def strings(self) -> list[Span]:
        # Checking for a child leaves out TypeScript's type `string`.
        nodes = (node for node in self.of_kind(STRINGS) if node.kind() != "string" or not node.text().isalpha())
        return _outermost(map(span_of, nodes))

    @cached_property
    def errors(self) -> list[Span]:
        """What the grammar couldn't read, and the empty nodes that it put in for missing tokens."""
        spans = map(span_of, self.root.find_all(any=[{"kind": "ERROR"}, {"regex": "^$"}]))
        return list(spans) if self.text.strip() else []

    def region_at(self, position: int) -> str | None:
        """Say whether a position is strictly within one of the `comments` or `strings`."""
        if _is_within(self.comments, position):
            return "comments"
        if not _is_within(self.strings, position):
            return None
        node = self.covering((position, position))
        kinds = (above.kind() for above in (node, *node.ancestors()))
        return "strings" if next((k for k in kinds if k in STRINGS | _INTERPOLATIONS), "") in STRINGS else None

    def covering(self, span: Span) -> SgNode:
        """Find the smallest node that holds the whole span."""
        branch = self._top
        while (child := branch.child_at(span[0])) and child.span[1] >= span[1]:
            branch = child
        return branch.node


class _Branch:
    """A node that remembers its children's places, since each edit in a file walks down from the same root."""

    def __init__(self, node: SgNode) -> None:
        self.node = node

    @cached_property
    def span(self) -> Span:
        return span_of(self.node)

    @cached_property
    def children(self) -> list["_Branch"]:
        return list(map(_Branch, self.node.children()))

    def child_at(self, position: int) -> "_Branch | None":
        """Find the last child that starts at or before a position."""
        index = bisect_right(self.children, position, key=lambda child: child.span[0])
        return self.children[index - 1] if index else None


class _KeptTrees:
    """Trees that outlast the cache of recent ones. The first stay, or one scan of many files would evict them all."""

    def __init__(self) -> None:
        self.trees: dict[tuple[str, str], SourceTree] = {}
        self._room = _CHARACTERS_KEPT

    def add(self, tree: SourceTree) -> None:
        if len(tree.text) <= self._room and (tree.language, tree.text) not in self.trees:
            self.trees[tree.language, tree.text] = tree
            self._room -= len(tree.text)


_kept = _KeptTrees()


@lru_cache(maxsize=64)
def parse(language: str, text: str) -> SourceTree:
    """Parse a text. Recent trees are cached, since several checks look at each file."""
    return _kept.trees.get((language, text)) or SourceTree(language, text)


def parse_to_keep(language: str, text: str) -> SourceTree:
    """Parse a file that the rules of other fixes will be run on too."""
    tree = parse(language, text)
    _kept.add(tree)
    return tree


def span_of(node: SgNode) -> Span:
    """Return where a node starts and ends."""
    found = node.range()
    return found.start.index, found.end.index


@cache
def _has_kind(language: str, kind: str) -> bool:
    try:
        SgRoot("", language).root().find(kind=kind)
    except RuntimeError:
        return False
    return True


def _outermost(spans: Iterable[Span]) -> list[Span]:
    kept: list[Span] = []
    for span in spans:
        if not kept or span[0] >= kept[-1][1]:
            kept.append(span)
    return kept


def _is_within(spans: list[Span], position: int) -> bool:
    index = bisect_right(spans, (position, -1)) - 1
    return index >= 0 and position < spans[index][1]
