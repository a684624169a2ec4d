"""Code that a compiler or an engine refuses although the grammar reads it."""

from collections.abc import Iterator
from typing import Any

from ast_grep_py import SgNode

from skillctl.skills.fix.parsing import SourceTree

# Where a language assigns. In C and C++ a call may be a macro or give a reference; other grammars refuse one there.
_TARGETS: dict[str, list[Any]] = {
    "go": [
        {"kind": "expression_list", "inside": {"kind": "assignment_statement", "field": "left"}},
        {"kind": "inc_statement"},
        {"kind": "dec_statement"},
    ],
    "php": [
        {"kind": "assignment_expression", "field": "left"},
        {"kind": "augmented_assignment_expression", "field": "left"},
        {"kind": "update_expression"},
    ],
    "rust": [{"kind": "assignment_expression", "field": "left"}, {"kind": "compound_assignment_expr", "field": "left"}],
}
_CALLS = ("call_expression", "function_call_expression", "member_call_expression", "scoped_call_expression")
LANGUAGES = ("javascript", "typescript", "tsx", *_TARGETS)

_BODIES = [{"kind": f"{kind}_statement", "field": "body"} for kind in ("for", "for_in", "while", "do")]
_RULES: dict[str, Any] = {
    "an object where a block is read": {
        "kind": "object",
        "inside": {"any": [{"kind": "arrow_function"}, {"kind": "expression_statement"}]},
    },
    "a unary operator before `**`": {
        "kind": "unary_expression",
        "precedes": {"regex": r"^\*\*$"},
    },
    "a declaration as a body without braces": {
        "kind": "lexical_declaration",
        "any": [{"inside": body} for body in (*_BODIES, {"kind": "if_statement"}, {"kind": "else_clause"})],
    },
}
_ASSIGNMENTS = ("assignment_expression", "augmented_assignment_expression", "update_expression")


def early_errors(tree: SourceTree) -> list[str]:
    """Describe each such place. An assignment to a constant counts too, though it only fails when it runs."""
    if tree.language in _TARGETS:
        places = [{"inside": target} for target in _TARGETS[tree.language]]
        return ["a call is assigned to" for _ in tree.of_kind(_CALLS, {"any": places})]
    found = [message for message, rule in _RULES.items() for _ in tree.root.find_all(**rule)]
    return [*found, *_misused_constants(tree)]


def _misused_constants(tree: SourceTree) -> Iterator[str]:
    declared: dict[tuple[SgNode | None, str], bool] = {}
    for declaration in tree.of_kind(["lexical_declaration"]):
        is_constant = declaration.text().startswith("const")
        for declarator in declaration.children():
            if not (name := declarator.field("name")):
                continue
            if (declaration.parent(), name.text()) in declared:
                yield f"`{name.text()}` is declared twice"
            if is_constant and not declarator.field("value"):
                yield f"the constant `{name.text()}` has no value"
            declared[declaration.parent(), name.text()] = is_constant
    constants = {name for (_, name), is_constant in declared.items() if is_constant}
    for assignment in tree.of_kind(_ASSIGNMENTS):
        target = assignment.field("left") or assignment.field("argument")
        if target and target.text() in constants:
            scopes = ((scope, target.text()) for scope in assignment.ancestors())
            if next((declared[scope] for scope in scopes if scope in declared), False):
                yield f"the constant `{target.text()}` is assigned to"
