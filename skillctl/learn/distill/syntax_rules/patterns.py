"""Spelling a pattern so that ast-grep reads it as the node that was meant."""

import re
from collections.abc import Iterator
from typing import Any

from ast_grep_py import SgNode

from skillctl.learn.distill.syntax_rules.tree import SyntaxNode
from skillctl.skills.fix.parsing import SourceTree, span_of

# Many grammars read a fragment only in its usual surroundings.
_CONTEXTS = (
    "@",
    "@;",
    "x = @",
    "x = @;",
    "func f() { @ }",
    "func f() { x = @ }",
    "var x @",
    "fn f() { @ }",
    "type T = @;",
    "void f() { @ }",
    "void f() { @; }",
    "class C { @ }",
    "class C { void f() { @ } }",
    "class C { void f() { x = @; } }",
    "class C { @ x; }",
    "<?php @",
    "<?php @;",
)
_LONGEST_CONTEXT = 200
_MOST_LEVELS = 3


def pattern_for(code: str, node: SyntaxNode, tree: SourceTree) -> str | dict[str, str] | None:
    """Find the shortest spelling of `code` that matches the node which it was made from."""
    spellings: list[str | dict[str, str]] = [code]
    spellings += ({"context": context, "selector": node.kind} for context in _contexts(code, node, tree.text))
    for pattern in spellings:
        found = find_all(tree, {"rule": {"pattern": pattern}})
        if any(span_of(match) == node.span and match.kind() == node.kind for match in found):
            return pattern
    return None


def find_all(tree: SourceTree, config: Any) -> list[SgNode]:
    """Run a rule on a tree. One that ast-grep refuses matches nothing."""
    try:
        return tree.root.find_all(config)
    except RuntimeError:
        return []


def regex_for(texts: set[str]) -> str:
    """Write a regular expression for exactly these texts, in any layout."""
    options = sorted({r"\s*".join(map(escaped, text.split())) for text in texts})
    return f"^({'|'.join(options)})$" if len(options) > 1 else f"^{options[0]}$"


def escaped(text: str) -> str:
    """Escape text for ast-grep's regular expressions, and no more than it must be."""
    return re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", text)


def _contexts(code: str, node: SyntaxNode, text: str) -> Iterator[str]:
    outer: SyntaxNode | None = node
    for _ in range(_MOST_LEVELS):
        if outer is None or len(outer.text) - len(node.text) > _LONGEST_CONTEXT:
            return
        fragment = text[outer.span[0] : node.span[0]] + code + text[node.span[1] : outer.span[1]]
        yield from (context.replace("@", fragment) for context in _CONTEXTS)
        outer = outer.parent
