"""Syntax trees as the learner reads them. Grammars name their nodes differently, so roles are told by shape."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from ast_grep_py import SgNode

from skillctl.skills.fix.parsing import COMMENTS, STATEMENT_LISTS, STRINGS, Span, span_of

_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_ACCESSORS = (".", "?.", "::", "->", "&.", "?->")
_TRAILING_COMMA = re.compile(r",(?=[)\]}])")
KEYWORD_ARGUMENT = re.compile(r"(\w+)\s*(?:=(?![=>])|:(?!:))")


@lru_cache(maxsize=1 << 14)  # each level of a change asks again about all that is below it
def key_of(code: str) -> str:
    """Reduce code to what two layouts of it have in common."""
    return _TRAILING_COMMA.sub("", "".join(code.split()))


class SyntaxNode:
    """A node without its comments and trailing comma. Children are read when first asked for."""

    def __init__(self, node: SgNode, parent: "SyntaxNode | None" = None) -> None:
        self._node, self.parent = node, parent
        self.kind, self.text, self.is_named = node.kind(), node.text(), node.is_named()

    @cached_property
    def span(self) -> Span:
        return span_of(self._node)

    @cached_property
    def key(self) -> str:
        return self.text if self.kind in STRINGS else key_of(self.text)

    @cached_property
    def children(self) -> list["SyntaxNode"]:
        found = [] if self.kind in STRINGS else self._node.children()
        every = [SyntaxNode(child, self) for child in found]
        nodes = [node for node in every if node.kind not in COMMENTS and node.text.strip()]
        if len(nodes) > 2 and nodes[-2].text == "," and nodes[-1].text in _BRACKETS.values():
            del nodes[-2]
        return nodes

    def walk(self) -> Iterator["SyntaxNode"]:
        """List this node and all below it, parents first."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(node.children)

    @cached_property
    def holds_statements(self) -> bool:
        return bool(STATEMENT_LISTS.search(self.kind))

    @property
    def is_bracketed(self) -> bool:
        return len(self.children) > 1 and _BRACKETS.get(self.children[0].text) == self.children[-1].text

    @property
    def items(self) -> list["SyntaxNode"]:
        """The children between its brackets, if it has any."""
        return self.children[1:-1] if self.is_bracketed else self.children

    @property
    def is_word(self) -> bool:
        return self.text.replace("$", "_").rstrip("?!").isidentifier()

    @property
    def is_literal(self) -> bool:
        return self.kind in STRINGS or (not self.children and not re.search("identifier|name|constant$", self.kind))

    @property
    def is_modifier(self) -> bool:
        """Whether it holds a declaration's keywords, such as `public static`."""
        return self.kind.endswith(("modifier", "modifiers", "_qualifier", "storage_class_specifier"))

    @property
    def is_in_header(self) -> bool:
        """Whether it is a list in a declaration's header, such as a function's parameters or a class's bases."""
        is_list = self.is_bracketed and not self.holds_statements and not self.kind.startswith("parenthesized")
        return is_list and self.parent is not None and self.parent.children[-1].holds_statements

    @property
    def is_keyword_argument(self) -> bool:
        is_item = self.parent is not None and self.parent.is_bracketed and not self.parent.holds_statements
        return is_item and bool(KEYWORD_ARGUMENT.match(self.text))

    @property
    def is_receiver(self) -> bool:
        """Whether it is the `a` of `a.b`."""
        return self._neighbour(1).startswith(_ACCESSORS) and not self._neighbour(1).startswith("..")

    @property
    def is_member(self) -> bool:
        """Whether it is the `b` of `a.b`."""
        return self._neighbour(-1) in _ACCESSORS

    @property
    def is_callee(self) -> bool:
        """Whether it is the `f` of `f(x)`, or the `b` or `a.b` of `a.b(x)`."""
        following = self._neighbour(1)
        if not following and self.is_member and self.parent:
            return self.parent.is_callee
        return self.is_named and (following.startswith("(") or (following == "!" and self.is_word))

    def _neighbour(self, step: int) -> str:
        siblings = self.parent.children if self.parent else [self]
        index = siblings.index(self) + step
        return siblings[index].text if 0 <= index < len(siblings) else ""
