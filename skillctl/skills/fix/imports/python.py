"""Python's imports and scopes."""

import builtins
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from ast_grep_py import SgNode

from skillctl.skills.fix.imports import formatting
from skillctl.skills.fix.imports.editing import EditableFile
from skillctl.skills.fix.imports.source import (
    Binding,
    contains,
    enclosing,
    field_text,
    parent_of,
    role_of,
    shared_length,
)
from skillctl.skills.fix.parsing import Span, span_of

_PREDEFINED = {*dir(builtins), "WindowsError", "reveal_type"}
_PATTERNS = {"pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "dictionary_splat_pattern"}
_PATTERNS |= {"tuple", "list", "parenthesized_expression"}
_PARAMETERS = {"parameters", "lambda_parameters", "typed_parameter", "default_parameter.name"}
_PARAMETERS |= {"typed_default_parameter.name"}
_TARGETS = {"assignment.left", "for_statement.left", "named_expression.name", "as_pattern_target", "splat_pattern"}
_TARGETS |= {"function_definition.name", "class_definition.name"}
_FUNCTIONS = ("function_definition", "lambda")
# Code in which a string may name something: `__all__`, casts, aliases and generics such as `Optional["A"]`.
_NAMING_CODE = re.compile(r"__all__\b|(\w+\.)?(cast|TypeVar)\(|\w+: *(\w+\.)?TypeAlias|(\w+\.)?[A-Z][a-z]\w*\[")
_LINE_LENGTH = 88


class PythonFile(EditableFile):
    """A Python module."""

    statement_kinds = ("import_statement", "import_from_statement", "future_import_statement")
    blank_lines_after_imports = 2

    def read_items(self, node: SgNode) -> Iterator[tuple[Binding, SgNode]]:
        module = "__future__" if node.kind() == "future_import_statement" else field_text(node, "module_name")
        if star := node.find(kind="wildcard_import"):
            yield Binding("", module, "*"), star
        for item in node.field_children("name"):
            target, alias = field_text(item, "name") or item.text(), field_text(item, "alias")
            name = "" if module == "__future__" else alias or target
            modifier = "re-export" if alias == target else ""
            yield Binding(name, module or target, target if module else "", modifier), item

    def render(self, binding: Binding) -> str:
        return f"{f'from {binding.module} ' if binding.member else ''}import {_spell(binding)}"

    def is_reference(self, node: SgNode) -> bool:
        role = role_of(node, "attribute", "name")
        if role in ("dotted_name", "keyword_pattern"):  # Both are parts of a `case` pattern.
            return role == "dotted_name" and node.prev() is None
        return role not in ("attribute.attribute", "keyword_argument.name")

    def scope_of(self, node: SgNode) -> Span | None:
        target = node
        while parent_of(target).kind() in _PATTERNS:
            target = parent_of(target)
        role = role_of(target, "left", "name")
        if role == "for_in_clause.left":
            return span_of(parent_of(parent_of(target)))
        if role in _PARAMETERS:
            return span_of(enclosing(node, *_FUNCTIONS).field("body") or node)
        if role in ("type", "splat_type") and (scope := self._type_scope(node)):
            return scope
        if role not in _TARGETS and not _is_capture(node):
            return None
        owner = enclosing(parent_of(target), "class_definition", *_FUNCTIONS)
        if owner.kind() == "class_definition":  # In `json = json`, the right side is still the module's.
            end = span_of(parent_of(target) if role == "assignment.left" else node)[1]
            return end, span_of(owner)[1]
        if re.search(rf"^\s*global\b.*\b{node.text()}\b", owner.text(), re.M):
            return span_of(self.tree.root)
        return span_of(owner.field("body") or owner)

    def _type_scope(self, node: SgNode) -> Span | None:
        """Return the scope of a name that `type A[T] = ...` or `def f[T]()` declares."""
        owner = enclosing(node, "type_alias_statement", "function_definition", "class_definition")
        declared = owner.field("type_parameters") or owner.field("left")
        before = self.text[span_of(owner)[0] : span_of(node)[0]].rstrip()
        if not declared or not contains(span_of(declared), span_of(node)) or before.endswith(":"):
            return None
        return span_of(self.tree.root if before == "type" else owner)

    def sees(self, use: SgNode, definition: SgNode, scope: Span) -> bool:
        if not contains(scope, span_of(use)):
            return False
        # A method's body doesn't see the names in its class.
        owner = enclosing(parent_of(definition), "class_definition", *_FUNCTIONS)
        if owner.kind() != "class_definition" or scope[0] < span_of(definition)[1]:
            return True
        bodies = (node.field("body") for node in use.ancestors() if node.kind() in _FUNCTIONS)
        spans = (span_of(body) for body in bodies if body)
        return not any(contains(span_of(owner), span) and contains(span, span_of(use)) for span in spans)

    def import_scope(self, node: SgNode) -> Span:
        return span_of(enclosing(node, "function_definition", "class_definition"))

    def obstacle(self, use: SgNode) -> str | None:
        importers = [s.node for s in self.all_statements if any(found.root == use.text() for found, _ in s.items)]
        guards = [
            enclosing(node, "if_statement") for node in importers if contains(self.import_scope(node), span_of(use))
        ]
        if not guards or any(contains(span_of(guard), span_of(use)) for guard in guards):
            return None
        if any(guard.field("alternative") for guard in guards):
            return None
        if not all(field_text(guard, "condition").endswith("TYPE_CHECKING") for guard in guards):
            return f"`{use.text()}` is imported only under a condition"
        is_annotation = any(node.kind() == "type" for node in use.ancestors())
        return None if is_annotation else f"`{use.text()}` is imported only for type checking"

    def is_mentioned(self, name: str) -> bool:
        word = rf"(?<![\w.]){re.escape(name)}\b"
        for string in self.tree.root.find_all(kind="string", regex=rf"\b{re.escape(name)}\b"):
            around = [node for node in string.ancestors() if node.kind() not in ("block", "module")]
            if (
                not re.search(word, string.text())
                or _is_prose(string)
                or any(re.match(r"(\w+\.)?Literal\[", n.text()) for n in around)
            ):
                continue
            if any(node.kind() == "type" or _NAMING_CODE.match(node.text()) for node in around):
                return True
        return self.comments_match(rf"^#\s*type:(?!\s*ignore).*{word}")

    def names_needing_import(self) -> set[str]:
        if any(binding.member == "*" for statement in self.all_statements for binding, _ in statement.items):
            return set()
        return {name for name in self.identifiers.keys() - _PREDEFINED if not name.startswith("__")}

    def is_header(self, node: SgNode) -> bool:
        return node.kind() == "expression_statement" and node.children()[0].kind() in ("string", "concatenated_string")

    def is_pinned(self, binding: Binding) -> bool:
        path, package = PurePosixPath(self.path), binding.module.partition(".")[0]
        # A package offers its own modules' names through __init__.py; another's it only uses.
        is_offered = path.stem == "__init__" and (not package or package in path.parts)
        return is_offered or binding.modifier == "re-export"

    def is_implicit(self, binding: Binding) -> bool:
        # `import a.b` imports `a` too. What a star brings depends on the other module's `__all__`.
        return not binding.member and any(found.name.startswith(f"{binding.name}.") for found in self.bindings)

    def is_same(self, first: Binding, second: Binding) -> bool:
        targets = [self._target(binding) for binding in (first, second)]
        shorter, longer = sorted(targets, key=len)
        # The path may start with directories such as `src` that aren't part of the module's name.
        is_relative = self.is_relative(first) != self.is_relative(second)
        return shorter == longer or (is_relative and len(shorter) > 1 and longer[-len(shorter) :] == shorter)

    def _target(self, binding: Binding) -> list[str]:
        if binding.member:
            return [*_resolve(binding.module, self.path), binding.member]
        return [binding.root] if binding.name == binding.module else binding.module.split(".")

    def is_relative(self, binding: Binding) -> bool:
        return binding.module.startswith(".")

    def rebase(self, binding: Binding, written_in: str) -> Binding:
        target, package = _resolve(binding.module, written_in), _resolve(".", self.path)
        shared = shared_length(target, package)
        top = int(target[:1] == ["src"] and len(target) > 1)
        if target and shared <= top:  # A relative import can't leave its top-level package.
            return replace(binding, module=".".join(target[top:]))
        return replace(binding, module="." * (len(package) - shared + 1) + ".".join(target[shared:]))

    def is_self_import(self, binding: Binding) -> bool:
        own = [part for part in PurePosixPath(self.path).with_suffix("").parts if part != "__init__"]
        module = _resolve(binding.module, self.path)
        if self.section(binding) == 0:
            return False
        # Only a longer name tells the file `app/redis.py` from the library `redis`.
        return any(
            own == target or own == ["src", *target] or (len(target) > 1 and own[-len(target) :] == target)
            for target in (module, [*module, binding.member])
        )

    def section(self, binding: Binding) -> int:
        top = binding.module.partition(".")[0]
        if top == "__future__":
            return -1
        if top in sys.stdlib_module_names:
            return 0
        return 3 if not top else 2 if top in PurePosixPath(self.path).parts[:-1] else 1

    def sort_orders(self) -> Sequence[Callable[[Binding], Any]]:
        def module(binding: Binding) -> tuple[int, str, str]:
            name = binding.module.lstrip(".")
            return len(name) - len(binding.module), name.lower(), binding.member.lower()

        return (lambda b: (self.section(b), bool(b.member), module(b)), lambda b: (bool(b.member), module(b)), module)

    def merge(self, binding: Binding) -> str | None:
        same = [s for s in self.block if s.first.module == binding.module and s.first.member not in ("", "*")]
        is_one_per_line = len(same) > 1 and all(len(statement.items) == 1 for statement in same)
        if binding.member in ("", "*") or not same or is_one_per_line:
            return None
        statement = max(same, key=lambda statement: len(statement.items))
        nodes = [node for _, node in statement.items]
        text = formatting.insert_element(self.text, nodes, _spell(binding), (_isort_order, str.lower, str))
        start, end = statement.span[0], statement.span[1] + len(text) - len(self.text)
        if "\\" in statement.node.text() and "(" not in statement.node.text():
            return formatting.splice(self.text, (statement.span[1],) * 2, f", {_spell(binding)}")
        limit = max(_LINE_LENGTH, *map(len, self.text.splitlines()))
        if "\n" in text[start:end] or end - start <= limit or self.has_comment(statement.span):
            return text
        names = text[start:end].partition(" import ")[2].strip("(), ").split(",")
        lines = "".join(f"    {name.strip()},\n" for name in names)
        return formatting.splice(text, (start, end), f"from {binding.module} import (\n{lines})")


def _spell(binding: Binding) -> str:
    target = binding.member or binding.module
    return f"{target} as {binding.name}" if binding.modifier or binding.name not in ("", target) else target


def _isort_order(name: str) -> tuple[bool, bool, str]:
    """Sort constants first, then classes, then the rest."""
    name = name.split()[0]
    return not (name.isupper() and len(name) > 1), not name[0].isupper(), name.lower()


def _resolve(module: str, path: str) -> list[str]:
    """Split a module's name into parts. Those of a relative one start at the repository's root."""
    name = module.lstrip(".")
    dots = len(module) - len(name)
    return [*(PurePosixPath(path).parts[:-dots] if dots else ()), *filter(None, name.split("."))]


def _is_prose(string: SgNode) -> bool:
    """Say whether a string can't be an expression, because it has two words in a row."""
    return bool(re.search(r"\w +\w", string.text()))


def _is_capture(node: SgNode) -> bool:
    """Say whether a `case` pattern binds the identifier."""
    parent = parent_of(node)
    if parent.kind() == "as_pattern":
        return node.prev() is not None
    is_bare = parent.kind() == "dotted_name" and len(parent.children()) == 1
    return is_bare and parent_of(parent).kind() != "class_pattern"
