"""One change as a pattern and a template with slots, so that changes of the same shape can be grouped."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from skillctl.learn.distill.syntax_rules.diff import NodeChange
from skillctl.learn.distill.syntax_rules.tree import SyntaxNode, key_of
from skillctl.skills.fix.formatting import indentation
from skillctl.skills.fix.parsing import STRINGS, Span

_LONGEST_LIST = 60
_LONGEST_CODE = 6000
_LONGEST_SHAPE = 500
_LAYOUT = re.compile(r"(?<=[(\[])\s*\n\s*|,?\s*\n\s*(?=[)\]])|\s*\n\s*(?=\??\.[\w{])")


class SlotRole(Enum):
    """What a slot holds."""

    OPERAND = auto()
    """An expression that the edit carries over."""
    RECEIVER = auto()
    """The same, before a dot."""
    NAME = auto()
    """The name of a function or of an argument."""
    MEMBER = auto()
    """A name after a dot, which isn't called."""
    LIST = auto()
    """Any number of items or statements that the edit carries over."""
    DROPPED = auto()
    """What the edit replaces."""


@dataclass(frozen=True)
class ShapeSlot:
    """A part of the old code that may differ from one change to the next."""

    role: SlotRole
    text: str
    kind: str
    is_literal: bool = False


@dataclass(frozen=True)
class ChangeShape:
    """A change with `{0}`, `{1}` and so on for its slots, as in `str.format`."""

    change: NodeChange
    patterns: tuple[str, ...]
    """One for each old statement."""
    template: str
    slots: tuple[ShapeSlot, ...]

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for changes that one rule could make."""
        kinds = tuple(node.kind for node in self.change.old)
        return kinds, tuple(map(key_of, self.patterns)), key_of(self.template), tuple(slot.role for slot in self.slots)


def shapes_of(change: NodeChange, before: str, after: str) -> Iterator[tuple[bool, ChangeShape]]:
    """Abstract a change plainly, and then as variadic: with one slot for a run of arguments that it carries over."""
    if any(sum(len(node.text) for node in side) > _LONGEST_CODE for side in (change.old, change.new)):
        return
    builder = _Builder(change, before, after)
    for variadic in (False, True):
        builder.start(variadic=variadic)
        patterns = tuple(_spelled(before, [node], list(builder.holes_in(node, is_root=True))) for node in change.old)
        if sum(map(len, patterns)) > _LONGEST_SHAPE or "{0}" in patterns:
            continue
        template = _spelled(after, change.new, builder.holes_in_new()) if change.new else ""
        if sum(map(len, (*patterns, template))) <= _LONGEST_SHAPE:
            yield variadic, ChangeShape(change, patterns, template, tuple(builder.slots))


class _Builder:
    """Finds what the new code carries over from the old, largest parts first."""

    def __init__(self, change: NodeChange, before: str, after: str) -> None:
        self.before = before
        self.nodes: dict[str, list[SyntaxNode]] = {}
        self.runs: dict[str, list[Span]] = {}
        names = Counter(node.text for root in change.old for node in root.walk() if _is_variable(node))
        self.repeated = {name for name, count in names.items() if count > 1}
        """Variables that must be the same in several places, even if the edit drops them."""
        for node in (node for root in change.new for node in root.walk()):
            if node.is_named:
                self.nodes.setdefault(key_of(node.text), []).append(node)
            if node.is_bracketed or node.holds_statements:
                for run in _runs(node):
                    self.runs.setdefault(key_of(after[slice(*run)]), []).append(run)

    def start(self, *, variadic: bool) -> None:
        """Begin a shape."""
        self.variadic = variadic
        self.slots: list[ShapeSlot] = []
        self.numbers: dict[str, int] = {}
        """By its key, the number of each slot that is carried over."""

    def holes_in(self, node: SyntaxNode, *, is_root: bool = False) -> Iterator[tuple[Span, int]]:
        """List the slots of an old node, with their numbers."""
        if not node.is_named:
            return
        is_carried = key_of(node.text) in self.nodes or node.text in self.repeated
        is_opened = node.children and (node.is_callee or node.holds_statements or _is_argument_list(node))
        if is_carried and not is_opened and not is_root:
            yield node.span, self._number(ShapeSlot(_role_of(node), node.text, node.kind, node.is_literal))
        elif node.is_bracketed or node.holds_statements:
            yield from self._holes_in_list(node)
        elif is_root or is_opened or any(self._is_carried(below) for below in node.walk()):
            yield from (hole for child in node.children for hole in self.holes_in(child))
        else:
            self.slots.append(
                ShapeSlot(SlotRole.NAME if node.is_callee or node.is_member else SlotRole.DROPPED, node.text, node.kind)
            )
            yield node.span, len(self.slots) - 1

    def holes_in_new(self) -> list[tuple[Span, int]]:
        """List where the new code has the slots that are carried over."""
        found = []
        for key, number in self.numbers.items():
            role = self.slots[number].role
            nodes = [
                node
                for node in self.nodes.get(key, ())
                if node.is_member == (role is SlotRole.MEMBER) or role is SlotRole.NAME
            ]
            spans = self.runs.get(key, []) if role is SlotRole.LIST else []
            found += [(span, number) for span in spans or [node.span for node in nodes or self.nodes.get(key, [])]]
        holes: list[tuple[Span, int]] = []
        for span, number in sorted(found, key=lambda hole: (hole[0][0], -hole[0][1])):
            holes += [(span, number)] if not holes or span[0] >= holes[-1][0][1] else []
        return holes

    def _holes_in_list(self, node: SyntaxNode) -> Iterator[tuple[Span, int]]:
        is_flat = node.kind == "token_tree"  # a macro's arguments, which have no structure
        runs = _runs(node) if self.variadic or is_flat or (node.holds_statements and len(node.items) > 1) else []
        for start, end in sorted(runs, key=lambda run: run[0] - run[1]):
            key = key_of(self.before[start:end])
            if key in self.runs or (is_flat and key in self.nodes):
                for child in node.items:
                    if child.span[0] == start:
                        yield (start, end), self._number(ShapeSlot(SlotRole.LIST, self.before[start:end], node.kind))
                    elif not start <= child.span[0] < end:
                        yield from self.holes_in(child)
                return
        yield from (hole for child in node.items for hole in self.holes_in(child))

    def _is_carried(self, node: SyntaxNode) -> bool:
        is_empty = node.is_bracketed and not node.items
        return node.is_named and not is_empty and (key_of(node.text) in self.nodes or node.text in self.repeated)

    def _number(self, slot: ShapeSlot) -> int:
        if key_of(slot.text) not in self.numbers:
            self.numbers[key_of(slot.text)] = len(self.slots)
            self.slots.append(slot)
        return self.numbers[key_of(slot.text)]


def _is_variable(node: SyntaxNode) -> bool:
    return node.is_named and node.is_word and not (node.children or node.is_literal or node.is_member or node.is_callee)


def _is_argument_list(node: SyntaxNode) -> bool:
    return node.is_bracketed and ("argument" in node.kind or "parameter" in node.kind or node.kind == "token_tree")


def _role_of(node: SyntaxNode) -> SlotRole:
    is_keyword = node.parent is not None and node.parent.is_keyword_argument and node is node.parent.children[0]
    if node.is_callee or is_keyword:
        return SlotRole.NAME
    return SlotRole.MEMBER if node.is_member else SlotRole.RECEIVER if node.is_receiver else SlotRole.OPERAND


def _runs(node: SyntaxNode) -> list[Span]:
    """List the stretches of a list's items that start or end where the list does."""
    items = [item for item in node.items if item.text != ","]
    if len(items) > _LONGEST_LIST:
        items = [items[0], items[-1]]
    return [run for item in items for run in ((items[0].span[0], item.span[1]), (item.span[0], items[-1].span[1]))]


def _spelled(text: str, nodes: Sequence[SyntaxNode], holes: Sequence[tuple[Span, int]]) -> str:
    """Write code with its slots, without the indentation of its place. Only statements keep their line breaks."""
    spelled, position, stop = "", nodes[0].span[0], nodes[-1].span[1]
    for (start, end), number in [*holes, ((stop, stop), -1)]:
        spelled += text[position:start].replace("{", "{{").replace("}", "}}") + (f"{{{number}}}" if number >= 0 else "")
        position = end
    parts = (part for part in _multiline(nodes) if part.holds_statements or part.kind in STRINGS)
    is_in_slot = (any(low < part.span[0] < high for (low, high), _ in holes) for part in parts)
    spelled = _LAYOUT.sub("", spelled)
    if len(nodes) == 1 and all(is_in_slot) and not re.search(r":\n|\bend$|//|#", spelled):
        return " ".join(line.strip() for line in spelled.split("\n")).replace(", }}", " }}")
    spelled = re.sub(r"(?<=,)\s*\n\s*(?!\s|}})", " ", spelled)
    return spelled.replace("\n" + indentation(text, nodes[0].span[0]), "\n").strip()


def _multiline(nodes: Sequence[SyntaxNode]) -> Iterator[SyntaxNode]:
    """List the nodes at or below these that span several lines."""
    for node in nodes:
        if "\n" in node.text:
            yield node
            yield from _multiline(node.children)
