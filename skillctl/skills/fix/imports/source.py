"""Reading a file in any language: what it imports, and what its names refer to."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

from ast_grep_py import SgNode

from skillctl.skills.fix.parsing import Span, parse, span_of

_IDENTIFIERS = (
    *("identifier", "type_identifier", "package_identifier"),
    *("shorthand_property_identifier", "shorthand_property_identifier_pattern"),
)
_MEMBER = re.compile(r"\s*(\.|::)\s*([\w$]+)")


@dataclass(frozen=True)
class Binding:
    """One thing that an import brings into a file."""

    name: str
    """What the file calls it. Empty for a wildcard or a side effect, and dotted for Python's `import a.b`."""
    module: str
    member: str = ""
    """What the module calls it. Empty for the module itself, and `*` for all of its members."""
    modifier: str = ""
    """A keyword such as `static`, `type` or `pub`."""
    attributes: str = ""
    """JavaScript's `with { type: "json" }`."""

    @property
    def root(self) -> str:
        """The identifier that it binds."""
        return self.name.partition(".")[0]


@dataclass(frozen=True)
class ImportStatement:
    """An import statement. Each item is a binding and the node that spells it."""

    node: SgNode
    span: Span
    items: tuple[tuple[Binding, SgNode], ...]

    @property
    def first(self) -> Binding:
        """The first binding."""
        return self.items[0][0]


def parent_of(node: SgNode) -> SgNode:
    """Return the node's parent, or the node itself if it is the root."""
    return node.parent() or node


def enclosing(node: SgNode, *kinds: str) -> SgNode:
    """Return the nearest ancestor of one of these kinds, or else the root."""
    while (parent := node.parent()) and parent.kind() not in kinds:
        node = parent
    return parent or node


def role_of(node: SgNode, *fields: str) -> str:
    """Describe a node's place as `parent_kind.field`, or as `parent_kind` if it is in none of these fields."""
    parent = parent_of(node)
    for field in fields:
        if span_of(node) in map(span_of, parent.field_children(field)):
            return f"{parent.kind()}.{field}"
    return parent.kind()


def field_text(node: SgNode, field: str) -> str:
    """Return the text of a field, which is empty if the node lacks it."""
    child = node.field(field)
    return child.text() if child else ""


def shared_length(first: Sequence[str], second: Sequence[str]) -> int:
    """Count the leading parts that two paths have in common."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))


def contains(outer: Span, inner: Span) -> bool:
    """Say whether one span lies within another."""
    return outer[0] <= inner[0] and inner[1] <= outer[1]


class SourceFile(ABC):
    """A file's imports and its uses of names."""

    statement_kinds: ClassVar[tuple[str, ...]]
    unused_is_error: ClassVar[bool] = False

    def __init__(self, path: str, language: str, text: str) -> None:
        self.path = path
        self.text = text
        self.tree = parse(language, text)
        self._definitions: dict[str, list[tuple[SgNode, Span]]] = {}

    def with_text(self, text: str) -> Self:
        """Return the same file with other contents."""
        return type(self)(self.path, self.tree.language, text)

    # What every language defines.

    @abstractmethod
    def read_items(self, node: SgNode) -> Iterator[tuple[Binding, SgNode]]:
        """List what a statement imports."""

    @abstractmethod
    def is_reference(self, node: SgNode) -> bool:
        """Say whether an identifier that defines nothing is looked up in scope, unlike a member or a label."""

    @abstractmethod
    def scope_of(self, node: SgNode) -> Span | None:
        """Return where an identifier's definition holds, or None if it isn't a definition."""

    # What a language may refine.

    def read_entry(self, entry: str) -> list[Binding]:
        """Parse an entry of a rule's `add`."""
        parsed = self.with_text(entry.strip().rstrip(";") + ";\n")
        return [] if parsed.tree.errors else parsed.bindings

    def is_relative(self, binding: Binding) -> bool:
        """Say whether the module is named from the file's own location."""
        return False

    def rebase(self, binding: Binding, written_in: str) -> Binding:
        """Rewrite another file's relative import for this file."""
        return binding

    def is_self_import(self, binding: Binding) -> bool:
        """Say whether the file would import itself or its own package."""
        return False

    def is_defined_here(self, binding: Binding) -> bool:
        """Say whether the file's own definition is what the import refers to, perhaps through a re-export."""
        is_inside = re.split(r"[./:]", binding.module)[-1] in re.split(r"[./]", self.path)
        is_home = is_inside or self.is_self_import(binding)
        return bool(binding.member) and is_home and self.is_defined_at_top(binding.root)

    def is_implicit(self, binding: Binding) -> bool:
        """Say whether the binding is in scope without an import of its own."""
        return Binding("", binding.module, "*", binding.modifier) in self.bindings

    def is_same(self, first: Binding, second: Binding) -> bool:
        """Say whether two bindings refer to the same thing."""
        return (first.module, first.member) == (second.module, second.member)

    def is_too_weak(self, present: Binding, wanted: Binding) -> bool:
        """Say whether an import of the right thing doesn't allow the file's uses of it."""
        return False

    def is_pinned(self, binding: Binding) -> bool:
        """Say whether an import matters even if the file doesn't use it, as a re-export does."""
        return False

    def may_be_used_unnamed(self, binding: Binding) -> bool:
        """Say whether a file that never spells the binding's name may still need it."""
        return False

    def is_mentioned(self, name: str) -> bool:
        """Say whether a name is used other than as an identifier, as in a string annotation."""
        return False

    def obstacle(self, use: SgNode) -> str | None:
        """Say why an import at the top of the file can't serve this use."""
        return None

    def namespace(self, node: SgNode) -> str:
        """Name an identifier's namespace. A definition hides only the names in its own."""
        return ""

    def names_needing_import(self) -> set[str]:
        """List the names in use that must be bound in this very file."""
        return set()

    # Imports.

    @cached_property
    def all_statements(self) -> list[ImportStatement]:
        """The import statements at any depth."""
        found = ((node, tuple(self.read_items(node))) for node in self.tree.of_kind(self.statement_kinds))
        return [ImportStatement(node, self.statement_span(node), items) for node, items in found if items]

    def statement_span(self, node: SgNode) -> Span:
        """Return the span of everything that belongs to a statement."""
        return span_of(node)

    @cached_property
    def statements(self) -> list[ImportStatement]:
        """The top-level import statements."""
        return [statement for statement in self.all_statements if parent_of(statement.node).parent() is None]

    @cached_property
    def bindings(self) -> list[Binding]:
        """What the top-level statements import."""
        return [binding for statement in self.statements for binding, _ in statement.items]

    def is_blank(self, span: Span) -> bool:
        """Say whether a span holds no code."""
        start, end = span
        comments = self.tree.comments
        for comment in comments[bisect_left(comments, (start,)) : bisect_left(comments, (end,))]:
            if contains((start, end), comment) and not self.text[start : comment[0]].strip("; \t\r\n"):
                start = comment[1]
        return not self.text[start:end].strip("; \t\r\n")

    # Names.

    @cached_property
    def identifiers(self) -> dict[str, list[SgNode]]:
        """Every identifier, by its text."""
        found = defaultdict(list)
        for node in self.tree.of_kind(_IDENTIFIERS):
            found[node.text()].append(node)
        return dict(found)

    def is_in_import(self, node: SgNode) -> bool:
        """Say whether an identifier only spells out an import."""
        span = span_of(node)
        return any(contains(statement.span, span) for statement in self.all_statements)

    def definitions(self, name: str) -> list[tuple[SgNode, Span]]:
        """Find the definitions of a name other than imports, each with its scope."""
        if name not in self._definitions:
            scoped = ((node, scope) for node in self.identifiers.get(name, ()) if (scope := self.scope_of(node)))
            self._definitions[name] = [(node, scope) for node, scope in scoped if not self.is_in_import(node)]
        return self._definitions[name]

    def references(self, name: str) -> Iterator[SgNode]:
        """Find the identifiers that look a name up."""
        nodes = (node for node in self.identifiers.get(name, ()) if not self.is_in_import(node))
        return (node for node in nodes if not self.scope_of(node) and self.is_reference(node))

    def is_defined_at_top(self, name: str) -> bool:
        """Say whether a definition of the name holds throughout the file."""
        return any(scope == span_of(self.tree.root) for _, scope in self.definitions(name))

    def nested_imports(self, use: SgNode) -> list[Binding]:
        """Find the imports of a name that are below the top level and in scope at its use."""
        return [
            binding
            for statement in self.all_statements
            for binding, _ in statement.items
            if binding.root == use.text() and parent_of(statement.node).parent()
            if contains(self.import_scope(statement.node), span_of(use))
        ]

    def import_scope(self, node: SgNode) -> Span:
        """Return where an import below the top level holds."""
        return span_of(parent_of(node))

    def sees(self, use: SgNode, definition: SgNode, scope: Span) -> bool:
        """Say whether a definition is in scope at a use."""
        return contains(scope, span_of(use)) and self.namespace(use) == self.namespace(definition)

    def resolve(self, name: str) -> tuple[list[SgNode], list[SgNode]]:
        """Split the references to a name into those that reach the top level and those that a local hides."""
        free: list[SgNode] = []
        shadowed: list[SgNode] = []
        for use in self.references(name):
            (shadowed if self._is_shadowed(use, name) else free).append(use)
        return free, shadowed

    def uses(self, name: str) -> list[SgNode]:
        """Find the references to a name, which may be dotted, that no local definition hides."""
        return list(self._uses(name))

    def is_used(self, name: str) -> bool:
        """Say whether anything in the file would refer to a top-level import of this name."""
        return any(self._uses(name)) or self.is_mentioned(name)

    def _uses(self, name: str) -> Iterator[SgNode]:
        root, whole = name.partition(".")[0], re.compile(rf"{re.escape(name)}(?![\w$])")
        spelled = (use for use in self.references(root) if whole.match(self.text, span_of(use)[0]))
        return (use for use in spelled if not self._is_shadowed(use, root))

    def _is_shadowed(self, use: SgNode, name: str) -> bool:
        top = span_of(self.tree.root)
        return any(scope != top and self.sees(use, node, scope) for node, scope in self.definitions(name))

    def is_unbound(self, name: str) -> bool:
        """Say whether the name is used where nothing in the file binds it."""
        if any(binding.root == name for binding in self.bindings) or self.is_defined_at_top(name):
            return False
        if uses := self.uses(name):
            return any(not self.nested_imports(use) for use in uses)
        is_imported = any(found.root == name for statement in self.all_statements for found, _ in statement.items)
        return not is_imported and not self.definitions(name) and self.is_mentioned(name)

    def with_member(self, use: SgNode) -> str:
        """Spell a use together with the member that it selects, as in `errors.New`."""
        member = _MEMBER.match(self.text, span_of(use)[1])
        return use.text() + (member[1] + member[2] if member else "")

    def comments_match(self, pattern: str) -> bool:
        """Say whether a regular expression is found in any comment."""
        return any(re.search(pattern, self.text[start:end]) for start, end in self.tree.comments)
