"""Edits that still parse, but no longer mean what the rule intends."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from skillctl.skills.fix.parsing import STATEMENT_LISTS, SourceTree, Span, span_of

_OPERATOR = re.compile(r"binary|unary|boolean|operator|conditional|ternary|await|lambda|arrow_f|cast|range|^as_|^ref")
_CONTROL = re.compile(r"(if|else|for|foreach|enhanced_for|for_in|for_range|while|do|with|labeled)_")
_FUNCTION = re.compile(r"(function|method)(_definition|_declaration|_item)?$")
_CALL = re.compile(r"(?<![\w.>:])(?:(\w+)(?:\.|->|::))?(\w+)\(")


def is_regrouped(tree: SourceTree, spans: Sequence[Span]) -> bool:
    """Whether one of these spans is no longer a unit, as `a or b` isn't in `a or b.items()`.

    So it is with a comparison that joins a chain, and with a second statement in a body that has no braces.
    """
    for start, end in spans:
        node = tree.covering((start, end))
        bounds = [span_of(child) for child in node.children()]
        is_cut = any(low < start < high < end or start < low < end < high for low, high in bounds)
        if is_cut and (_OPERATOR.search(node.kind()) or _leaves_a_body(tree, node.kind(), bounds, start)):
            return True
        if node.kind() == "comparison_operator" and (start, end) not in (span_of(node), *bounds):
            return True
    return False


def is_whole_body(tree: SourceTree, span: Span) -> bool:
    """Whether the span is a body without braces. If it were deleted, the next statement would take its place."""
    code = tree.text[slice(*span)]
    start = span[1] - len(code.lstrip())
    node = tree.covering((start, start + len(code.strip().rstrip(";"))))
    for above in (node, *node.ancestors()):
        if above.text().rstrip(";") != code.strip().rstrip(";"):
            return bool(_CONTROL.match(above.kind())) and code.strip().endswith(above.text()[-1])
    return False


def calls_itself(tree: SourceTree, path: str, span: Span, old: str, new: str) -> bool:
    """Whether the edit would have a function call itself. That function is the very one that the rule switches to."""
    own_receivers = ("", "self", "this", "Self", "cls", PurePosixPath(path).stem.lower())
    added = set(_CALL.findall(new)) - set(_CALL.findall(old))
    called = {name for receiver, name in added if receiver.lower() in own_receivers}
    functions = (node for node in tree.covering(span).ancestors() if _FUNCTION.search(node.kind())) if called else ()
    return any((name := node.field("name")) is not None and name.text() in called for node in functions)


def _leaves_a_body(tree: SourceTree, kind: str, bounds: Sequence[Span], start: int) -> bool:
    cut = (tree.covering(span) for span in bounds if span[0] < start < span[1])
    return bool(STATEMENT_LISTS.search(kind)) and any(_CONTROL.match(node.kind()) for node in cut)
