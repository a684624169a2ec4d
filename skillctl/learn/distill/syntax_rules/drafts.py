"""From changes of one shape to an ast-grep rule: what stays literal, what becomes a set of names, and what is free."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any

from skillctl.learn.distill.syntax_rules.patterns import escaped, pattern_for, regex_for
from skillctl.learn.distill.syntax_rules.shapes import ChangeShape, ShapeSlot, SlotRole
from skillctl.learn.distill.syntax_rules.tree import KEYWORD_ARGUMENT, SyntaxNode, key_of
from skillctl.skills.fix.parsing import STRINGS, SourceTree

ENOUGH_TO_VARY = 3
"""With this many values, a slot is taken to hold anything; with this many of one kind, to hold only that kind."""
_LAST_CALL = re.compile(r"^[^(]*?(\w+)\(.*\)$", re.DOTALL)
_KEYWORD_LANGUAGES = ("csharp", "dart", "kotlin", "php", "python", "ruby", "scala", "swift")
_EITHER_QUOTE = ("javascript", "lua", "php", "python", "ruby", "tsx", "typescript")


@dataclass
class SyntaxDraft:
    """A rule before any restrictions that counter-examples call for."""

    code: list[str]
    """The pattern of each old statement."""
    template: str
    rule: dict[str, Any] = field(default_factory=dict)
    constraints: dict[str, dict[str, Any]] = field(default_factory=dict)
    extras: dict[str, Any] = field(default_factory=dict)
    """Other top-level keys of the rule."""

    def config(self) -> dict[str, Any]:
        """Return what decides where the rule matches."""
        return {"rule": self.rule} | ({"constraints": self.constraints} if self.constraints else {})

    def exclude(self, rule: dict[str, Any]) -> None:
        """Add an exception."""
        known = self.rule.get("not")
        self.rule["not"] = {"any": [*known.get("any", [known]), rule]} if known else rule


def draft_for(shapes: Sequence[ChangeShape], tree: SourceTree, imported: set[str]) -> SyntaxDraft | None:
    """Generalise changes of one shape. `tree` holds the first, and `imported` are the names that their files import."""
    first, spellings, constraints = shapes[0], list[str](), dict[str, dict[str, Any]]()
    for slots in zip(*(shape.slots for shape in shapes), strict=True):
        name = ascii_uppercase[sum(spelling.startswith("$") for spelling in spellings) % len(ascii_uppercase)]
        texts, constraint = {slot.text for slot in slots}, _constraint(slots, imported)
        if "regex" in constraint and tree.language in _EITHER_QUOTE and all(text[0] in "'\"" for text in texts):
            constraint = {"regex": regex_for({f"'{text[1:-1]}'" for text in texts}).replace("'", "['\"]")}
            texts = set()
        if "regex" in constraint and len({key_of(text) for text in texts}) == 1:
            spellings.append(slots[0].text)
        else:
            spellings.append(f"$$${name}" if slots[0].role is SlotRole.LIST else f"${name}")
            constraints |= {name: constraint} if constraint else {}
    draft = SyntaxDraft([pattern.format(*spellings) for pattern in first.patterns], first.template.format(*spellings))
    draft.constraints = constraints
    _keep_shared_calls(draft, shapes, spellings)
    for spelling, slot in zip(spellings, first.slots, strict=True):
        if slot.role is SlotRole.LIST and slot.kind.startswith("tuple"):
            _capture_whole_tuple(draft, spelling, slot.kind)
    return draft if _write_rule(draft, shapes, tree) else None


def _write_rule(draft: SyntaxDraft, shapes: Sequence[ChangeShape], tree: SourceTree) -> bool:
    """Fill in the draft's `rule`. Returns whether ast-grep can express it."""
    first = shapes[0]
    patterns = [pattern_for(code, node, tree) for code, node in zip(draft.code, first.change.old, strict=True)]
    if all(patterns):
        draft.rule = {"pattern": patterns[0]}
    elif len(patterns) == 1 and "$" not in draft.code[0]:
        draft.rule = {"kind": first.change.old[0].kind, "regex": regex_for({draft.code[0]})}
    else:
        return False
    if len(patterns) > 1:
        draft.rule["precedes"] = {"pattern": patterns[1]}
        draft.extras["fix"] = {"template": draft.template, "expandEnd": {"kind": first.change.old[1].kind}}
    parents = {shape.change.old[0].parent.kind for shape in shapes if shape.change.old[0].parent}
    is_part = all(shape.change.old[0].is_in_header for shape in shapes)
    if is_part or (len(parents) == 1 and all(shape.change.old[0].is_receiver for shape in shapes)):
        draft.rule["inside"] = any_kind(sorted(parents))
    _exclude_given_arguments(draft, shapes)
    if tree.language in _KEYWORD_LANGUAGES:
        _exclude_unseen_keywords(draft, shapes)
    return True


def added_keywords(shape: ChangeShape) -> list[tuple[SyntaxNode, str]]:
    """List the keyword arguments that a change adds to a call's own list: that list, and the name."""
    if len(shape.change.old) != 1 or len(shape.change.new) != 1:
        return []
    old, new = (keywords_of(side[0]) for side in (shape.change.old, shape.change.new))
    lists = [child for child in shape.change.old[0].children if child.is_bracketed]
    return [(lists[-1], name) for name in new if name not in old] if lists else []


def keywords_of(node: SyntaxNode) -> list[str]:
    """List the names of a call's keyword arguments."""
    items = (item for child in node.children if child.is_bracketed for item in child.items if item.is_keyword_argument)
    return [found[1] for item in items if (found := KEYWORD_ARGUMENT.match(item.text))]


def keyword_rule(list_kind: str, names: Sequence[str], *, or_splat: bool = False) -> dict[str, Any]:
    """Write a rule for a call that has one of these keyword arguments."""
    regex = rf"^({'|'.join(map(escaped, names))})\s*[=:]" + r"|^\*\*" * or_splat
    return {"has": {"kind": list_kind, "has": {"regex": regex}}}


def _constraint(slots: Sequence[ShapeSlot], imported: set[str]) -> dict[str, Any]:
    """Say what a slot may hold: the texts that were seen, their kinds, or anything."""
    role, texts, kinds = slots[0].role, {slot.text for slot in slots}, sorted({slot.kind for slot in slots})
    varies = len(texts) >= ENOUGH_TO_VARY
    are_variables = len(texts) > 1 and all(slot.text.islower() and slot.kind == "identifier" for slot in slots)
    is_seen_only = {
        SlotRole.NAME: True,
        SlotRole.OPERAND: len(texts) == 1 and slots[0].is_literal and (len(slots) > 1 or kinds[0] not in STRINGS),
        SlotRole.MEMBER: not varies,
        SlotRole.RECEIVER: (len(texts) == 1 and slots[0].text.isidentifier()) or texts <= imported,
        SlotRole.DROPPED: not (varies or are_variables) or texts <= imported,
    }
    if is_seen_only.get(role):
        return {"regex": regex_for(texts)}
    is_always_literal = len(slots) >= ENOUGH_TO_VARY and STRINGS.issuperset(kinds) and role is SlotRole.OPERAND
    return any_kind(kinds) if role is SlotRole.DROPPED or is_always_literal else {}


def any_kind(kinds: Sequence[str]) -> dict[str, Any]:
    """Write a rule for a node of one of these kinds."""
    return {"any": [{"kind": kind} for kind in kinds]} if len(kinds) > 1 else {"kind": kinds[0]}


def _keep_shared_calls(draft: SyntaxDraft, shapes: Sequence[ChangeShape], spellings: Sequence[str]) -> None:
    """Require the functions that all examples call, where a pattern names nothing. They are what it is about."""
    slots = list(zip(*(shape.slots for shape in shapes), strict=True))
    if any(column[0].role in (SlotRole.NAME, SlotRole.DROPPED) for column in slots):
        return
    for spelling, column in zip(spellings, slots, strict=True):
        callees = {found[1] if (found := _LAST_CALL.search(slot.text)) else "" for slot in column}
        if column[0].role is SlotRole.OPERAND and spelling.startswith("$") and len(callees) == 1 and all(callees):
            draft.constraints[spelling[1:]] = {"regex": rf"(?s)\b{callees.pop()}\(.*\)$"}


def _exclude_unseen_keywords(draft: SyntaxDraft, shapes: Sequence[ChangeShape]) -> None:
    """Exclude keyword arguments, unless some were seen, where a list moves to a function that may not take them."""
    old, new = shapes[0].change.old[0], shapes[0].change.new[:1]
    lists = [child for child in old.children if child.is_bracketed and "argument" in child.kind]
    is_moved = lists and new and "$$$" in draft.code[0] and not new[0].text.startswith(old.text[: -len(lists[-1].text)])
    if is_moved and not any(keywords_of(shape.change.old[0]) for shape in shapes):
        draft.exclude({"has": {"kind": lists[-1].kind, "has": {"regex": r"^\w+\s*(=[^=>]|:[^:])"}}})


def _capture_whole_tuple(draft: SyntaxDraft, spelling: str, kind: str) -> None:
    """Capture a tuple and cut off its brackets, since `($$$A)` would be read as one expression in parentheses."""
    name = spelling.lstrip("$")
    if any(f"({spelling})" in code for code in draft.code):
        draft.code = [code.replace(f"({spelling})", f"${name}") for code in draft.code]
        draft.template = draft.template.replace(spelling, f"${name}_ITEMS")
        draft.constraints[name] = {"kind": kind}
        cut = {"substring": {"source": f"${name}", "startChar": 1, "endChar": -1}}
        draft.extras.setdefault("transform", {})[f"{name}_ITEMS"] = cut


def _exclude_given_arguments(draft: SyntaxDraft, shapes: Sequence[ChangeShape]) -> None:
    """Exclude the calls that have the added argument already, by name or within `**options`."""
    added = added_keywords(shapes[0])
    if added and "$$$" in draft.code[0]:
        items = [item for shape in shapes for node, _ in added_keywords(shape) for item in node.items]
        has_splat = any(re.match(r"\*\*", item.text) for item in items)
        draft.exclude(keyword_rule(added[0][0].kind, [name for _, name in added], or_splat=not has_splat))
