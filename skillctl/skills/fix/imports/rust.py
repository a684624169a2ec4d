"""Rust's `use` trees and scopes."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from ast_grep_py import SgNode

from skillctl.skills.fix.imports import formatting
from skillctl.skills.fix.imports.editing import EditableFile
from skillctl.skills.fix.imports.source import (
    Binding,
    ImportStatement,
    enclosing,
    field_text,
    parent_of,
    role_of,
)
from skillctl.skills.fix.parsing import Span, span_of

_ITEMS = {f"{kind}_item.name" for kind in ("function", "struct", "enum", "union", "type", "trait", "mod", "const")}
_ITEMS |= {"static_item.name", "function_signature_item.name", "macro_definition.name"}
_PATTERNS = {"tuple_pattern", "tuple_struct_pattern", "slice_pattern", "ref_pattern", "mut_pattern"}
_PATTERNS |= {"reference_pattern", "struct_pattern", "field_pattern", "field_pattern.pattern", "match_pattern"}
_LOCAL = ("crate", "self", "super")


class RustFile(EditableFile):
    """A Rust module."""

    statement_kinds = ("use_declaration",)

    def read_items(self, node: SgNode) -> Iterator[tuple[Binding, SgNode]]:
        first = node.children()[0]
        visibility = first.text() if first.kind() == "visibility_modifier" else ""
        for path, alias, leaf in _leaves(node.field("argument") or node, []):
            name = alias or path[-1]
            yield Binding("" if name in ("_", "*") else name, "::".join(path[:-1]), path[-1], visibility), leaf

    def statement_span(self, node: SgNode) -> Span:
        first = node
        while (previous := first.prev()) and previous.kind() == "attribute_item":
            first = previous
        return span_of(first)[0], span_of(node)[1]

    def render(self, binding: Binding) -> str:
        return f"{binding.modifier} use {_spell(binding)};".lstrip()

    def is_in_import(self, node: SgNode) -> bool:
        # `use io::Read;` uses the name `io`, and an inline module's `use super::io;` does too.
        start, end = span_of(node)
        before = self.text[formatting.line_start(self.text, start) : start]
        if re.search(r"\buse $", before) and self.text.startswith("::", end):
            return False
        if re.search(r"\buse super::", before) and enclosing(node, "mod_item").parent():
            return False
        return super().is_in_import(node)

    def is_reference(self, node: SgNode) -> bool:
        role = role_of(node, "name")
        if role == "token_tree":  # A macro's arguments aren't parsed.
            return not ((previous := node.prev()) and previous.text() in (".", "::"))
        if role in ("scoped_identifier.name", "scoped_type_identifier.name"):
            return field_text(parent_of(node), "path") == "super" and enclosing(node, "mod_item").parent() is not None
        return role != "enum_variant.name"

    def scope_of(self, node: SgNode) -> Span | None:
        if role_of(node, "name") in _ITEMS:
            holder = parent_of(parent_of(node))
            # A method is reached only through its type.
            return span_of(node if parent_of(holder).kind() in ("impl_item", "trait_item") else holder)
        if node.text()[0].isupper():  # In a pattern, this is a constant or a variant.
            return None
        while (role := role_of(node, "pattern", "type")) in _PATTERNS:
            node = parent_of(node)
        parent = parent_of(node)
        if role == "let_declaration.pattern":
            return span_of(parent)[1], span_of(parent_of(parent))[1]
        if role in ("parameter.pattern", "closure_parameters"):
            return span_of(enclosing(node, "function_item", "closure_expression").field("body") or node)
        if role == "for_expression.pattern":
            return span_of(parent.field("body") or node)
        return span_of(parent) if role == "match_arm.pattern" else None

    def namespace(self, node: SgNode) -> str:
        following = self.text[span_of(node)[1] :][:2]
        if re.match(r"![^=]", following) or parent_of(node).kind() == "macro_definition":
            return "macro"
        return "type" if following == "::" or node.text()[0].isupper() or role_of(node) == "mod_item" else "value"

    def obstacle(self, use: SgNode) -> str | None:
        if self.nested_imports(use):
            return None
        modules = (node for node in use.ancestors() if node.kind() == "mod_item")
        if any(not re.search(r"\buse super::(\*|\{\s*\*)", module.text()) for module in modules):
            return f"`{use.text()}` is used in an inline module, which doesn't see the file's imports"
        importers = [s for s in self.statements if any(binding.name == use.text() for binding, _ in s.items)]
        if len(importers) == 1 and "#[cfg(" in self.text[slice(*importers[0].span)]:
            return f"`{use.text()}` is imported only in some configurations"
        return None

    def is_mentioned(self, name: str) -> bool:
        is_formatted = any(re.search(rf"\{{{name}[:}}]", self.text[start:end]) for start, end in self.tree.strings)
        return is_formatted or self.comments_match(rf"^//[/!].*\[`?{name}(::\w+)*(\(\)|!)?`?\](?![(:\[])")

    def is_header(self, node: SgNode) -> bool:
        is_inner = node.text().startswith(("//!", "/*!"))
        return is_inner or node.kind() in ("inner_attribute_item", "shebang", "extern_crate_declaration")

    def is_pinned(self, binding: Binding) -> bool:
        return bool(binding.modifier)

    def may_be_used_unnamed(self, binding: Binding) -> bool:
        # It may be a trait whose methods are called, or a child module may reach it through `super`.
        has_children = any(not module.field("body") for module in self.tree.of_kind(("mod_item",)))
        return binding.member[0].isupper() or has_children

    def is_relative(self, binding: Binding) -> bool:
        return binding.module.partition("::")[0] in ("self", "super")

    def rebase(self, binding: Binding, written_in: str) -> Binding:
        return binding if written_in == self.path else replace(binding, module=_resolve(binding.module, written_in))

    def is_same(self, first: Binding, second: Binding) -> bool:
        return len({(_resolve(binding.module, self.path), binding.member) for binding in (first, second)}) == 1

    def is_self_import(self, binding: Binding) -> bool:
        return _resolve(binding.module, self.path) == _resolve("self", self.path)

    def section(self, binding: Binding) -> int:
        if binding.modifier:
            return 3
        top = binding.module.partition("::")[0]
        return 0 if top in ("std", "core", "alloc") else 2 if top in _LOCAL else 1

    def sort_orders(self) -> Sequence[Callable[[Binding], Any]]:
        return (lambda binding: _rustfmt_order(_spell(binding)), lambda binding: _spell(binding).split("::"))

    def sorts_as(self, statement: ImportStatement) -> Binding:
        braces = statement.node.find(kind="use_list")
        return Binding("{", _prefix(braces), "{") if braces else statement.first

    def remove(self, binding: Binding) -> str:
        leaf = next(node for statement in self.statements for found, node in statement.items if found == binding)
        braces = parent_of(leaf)
        rest = [node for node in formatting.elements_of(braces) if span_of(node) != span_of(leaf)]
        if braces.kind() != "use_list" or len(rest) != 1 or self.has_comment(span_of(braces)):
            return super().remove(binding)
        # As rustfmt does, write `a::b` for `a::{b}` and `a` for `a::{self}`.
        path = field_text(parent_of(braces), "path")
        if not path or "\n" in rest[0].text():
            return super().remove(binding)
        return formatting.splice(
            self.text, span_of(parent_of(braces)), re.sub(r"::self\b", "", f"{path}::{rest[0].text()}")
        )

    def add(self, binding: Binding) -> str:
        # A `use` holds throughout its module, so one that follows code is as good a neighbour as any.
        if not self.statements:
            return self.insert_first(self.render(binding))
        return self.merge(binding) or self.insert_among(self.statements, binding, self.render(binding))

    def merge(self, binding: Binding) -> str | None:
        plain = [s for s in self.statements if s.span == span_of(s.node) and s.first.modifier == binding.modifier]
        full = _spell(binding)
        lists = [(_prefix(braces), braces) for s in plain for braces in s.node.find_all(kind="use_list")]
        for prefix, braces in sorted(lists, key=lambda found: -len(found[0])):
            elements = formatting.elements_of(braces)
            if not elements or not f"{full}::".startswith(f"{prefix}::"):
                continue
            rest = full[len(prefix) + 2 :] or "self"
            # A longer path joins only a list that already nests them.
            if "::" not in rest or any("::" in element.text() for element in elements):
                return formatting.insert_element(self.text, elements, rest, (_rustfmt_order, str))
        siblings = [s for s in plain if len(s.items) == 1 and s.first.module == binding.module]
        if len(siblings) != 1 or "::" not in binding.module or not siblings[0].first.name:
            return None
        names = [_spell(replace(found, module="")) for found in (siblings[0].first, binding)]
        tree = f"{binding.module}::{{{', '.join(sorted(names, key=_rustfmt_order))}}}"
        return formatting.splice(self.text, span_of(siblings[0].node.field("argument") or siblings[0].node), tree)


def _leaves(node: SgNode, prefix: list[str]) -> Iterator[tuple[list[str], str, SgNode]]:
    """Flatten a `use` tree into paths, each with its alias and its node."""
    if node.kind() == "scoped_use_list":
        path = field_text(node, "path")
        yield from _leaves(node.children()[-1], [*prefix, *filter(None, path.split("::"))])
    elif node.kind() == "use_list":
        for element in formatting.elements_of(node):
            yield from _leaves(element, prefix)
    else:
        path = field_text(node, "path") if node.kind() == "use_as_clause" else node.text()
        parts = prefix if path == "self" and prefix else [*prefix, *filter(None, path.split("::"))]
        if parts:
            yield parts, field_text(node, "alias"), node


def _prefix(braces: SgNode) -> str:
    paths = [field_text(node, "path") for node in braces.ancestors() if node.kind() == "scoped_use_list"]
    return "::".join(reversed(paths))


def _spell(binding: Binding) -> str:
    alias = "" if binding.member in (binding.name, "*") else f" as {binding.name or '_'}"
    return "::".join(filter(None, (binding.module, binding.member))) + alias


def _rustfmt_order(path: str) -> list[tuple[int, str]]:
    """Sort keywords first, then snake_case, CamelCase and SCREAMING_CASE."""
    keywords = {"self": -3, "super": -2, "crate": -1, "*": 3, "{": 4}
    return [(keywords.get(part, part[:1].isupper() + part.isupper()), part) for part in path.split("::")]


def _resolve(module: str, path: str) -> str:
    """Rewrite a path that starts with `self` or `super` to start at the crate."""
    parts = module.split("::")
    if parts[0] not in ("self", "super"):
        return module
    own = re.sub(r"^(.*/)?src/", "", str(PurePosixPath(path).with_suffix(""))).split("/")
    if own[-1] == "mod" or own in (["lib"], ["main"]):
        own.pop()
    own = own[: max(0, len(own) - parts.count("super"))]
    return "::".join(["crate", *own, *(part for part in parts if part not in _LOCAL)])
