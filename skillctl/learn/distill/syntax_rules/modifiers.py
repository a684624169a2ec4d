"""A keyword that a fix takes from declarations, or swaps for another, whatever else they say."""

from collections.abc import Sequence

from skillctl.learn.distill.rule_names import changed_words
from skillctl.learn.distill.syntax_rules.diff import NodeChange
from skillctl.learn.distill.syntax_rules.drafts import SyntaxDraft, any_kind
from skillctl.learn.distill.syntax_rules.shapes import ChangeShape


def modifier_shape(change: NodeChange) -> ChangeShape | None:
    """Return the change as its old and new keyword, if that is all that it does."""
    if len(change.old) != 1 or not change.old[0].is_modifier:
        return None
    removed, added = changed_words(change.old[0].text, " ".join(node.text for node in change.new))
    return ChangeShape(change, (removed[0],), "".join(added), ()) if len(removed) == 1 and len(added) <= 1 else None


def modifier_draft(shapes: Sequence[ChangeShape]) -> SyntaxDraft | None:
    """Write the rule for these changes, on the kinds of declaration where they were seen."""
    first = shapes[0]
    if not modifier_shape(first.change):
        return None
    owners = sorted({node.parent.kind for shape in shapes for node in shape.change.old if node.parent})
    word, new = first.patterns[0], first.template
    rule = {"kind": first.change.old[0].kind, "pattern": "$OLD", "regex": rf"\b{word}\b", "inside": any_kind(owners)}
    old = rf"\b{word}\b" if new else rf"\s*\b{word}$|\b{word}\s+"
    transform = {"NEW": {"replace": {"source": "$OLD", "replace": old, "by": new}}}
    return SyntaxDraft(["$OLD"], "$NEW", rule, extras={"transform": transform})
