"""Java's imports and scopes."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any

from ast_grep_py import SgNode

from skillctl.skills.fix.imports import formatting
from skillctl.skills.fix.imports.editing import EditableFile
from skillctl.skills.fix.imports.source import Binding, enclosing, role_of
from skillctl.skills.fix.parsing import Span, span_of

_TYPES = {f"{kind}_declaration.name" for kind in ("class", "interface", "enum", "record", "annotation_type")}
_MEMBERS = {"method_declaration.name", "enum_constant.name"}
_VARIABLES = {"variable_declarator.name", "formal_parameter.name", "catch_formal_parameter.name", "resource.name"}
_VARIABLES |= {"enhanced_for_statement.name", "inferred_parameters", "lambda_expression.parameters"}
_VARIABLES |= {"instanceof_expression.name"}
_BODIES = ("class_body", "interface_body", "enum_body", "annotation_type_body")
_BLOCKS = ("block", "constructor_body", "method_declaration", "constructor_declaration", "record_declaration")
_CLAUSES = ("lambda_expression", "catch_clause", "for_statement", "enhanced_for_statement", "switch_block")


class JavaFile(EditableFile):
    """A Java compilation unit."""

    statement_kinds = ("import_declaration",)

    def read_items(self, node: SgNode) -> Iterator[tuple[Binding, SgNode]]:
        module, _, member = ".".join(part.text() for part in formatting.elements_of(node)).rpartition(".")
        modifier = "static" if any(child.kind() == "static" for child in node.children()) else ""
        yield Binding("" if member == "*" else member, module, member, modifier), node

    def render(self, binding: Binding) -> str:
        return f"import {'static ' if binding.modifier else ''}{binding.module}.{binding.member};"

    def is_reference(self, node: SgNode) -> bool:
        role = role_of(node, "name", "field", "key")
        if role in ("method_invocation.name", "method_reference", "scoped_type_identifier"):
            return node.prev() is None
        return role not in ("field_access.field", "scoped_identifier.name", "element_value_pair.key")

    def scope_of(self, node: SgNode) -> Span | None:
        role = role_of(node, "name", "parameters")
        if role in _TYPES | _MEMBERS:
            return span_of(enclosing(node, *_BODIES, "block"))
        if role not in _VARIABLES:
            return None
        owner = enclosing(node, *_BODIES, *_BLOCKS, *_CLAUSES, "try_with_resources_statement")
        return span_of(owner) if owner.kind() in _BODIES else (span_of(node)[0], span_of(owner)[1])

    def namespace(self, node: SgNode) -> str:
        # The variable in `List mock = mock(List.class)` doesn't hide the method.
        return "method" if role_of(node, "name") in ("method_invocation.name", "method_declaration.name") else ""

    def is_mentioned(self, name: str) -> bool:
        tag = r"\{@(link|linkplain|value)\s[^}]*?|@(see|throws|exception)\s+([\w.]*#\w+\([^)]*?)?"
        return self.comments_match(rf"({tag})(?<![\w.#]){re.escape(name)}\b")

    def is_header(self, node: SgNode) -> bool:
        return node.kind() == "package_declaration"

    def is_defined_here(self, binding: Binding) -> bool:
        is_home = PurePosixPath(self.path).stem in (binding.module.rpartition(".")[2], binding.member)
        return is_home and bool(self.definitions(binding.name))

    def is_implicit(self, binding: Binding) -> bool:
        clause = self.tree.root.find(kind="package_declaration")
        package = formatting.elements_of(clause)[-1].text() if clause else ""
        own_class = f"{package}.{PurePosixPath(self.path).stem}"
        if binding.module in (package, "java.lang"):
            return True
        return (binding.module == own_class and bool(binding.modifier)) or super().is_implicit(binding)

    def section(self, binding: Binding) -> int:
        return int(not binding.modifier)

    def sort_orders(self) -> Sequence[Callable[[Binding], Any]]:
        return (lambda b: f"{b.module}.{b.member}", lambda b: f"{b.module}.{b.member}".lower())
