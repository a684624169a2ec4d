"""ES imports, top-level `require` and scopes in JavaScript and TypeScript."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from ast_grep_py import SgNode

from skillctl.skills.fix.imports import formatting
from skillctl.skills.fix.imports.editing import EditableFile
from skillctl.skills.fix.imports.source import Binding, enclosing, field_text, parent_of, role_of
from skillctl.skills.fix.parsing import Span, span_of

_REQUIRE = re.compile(r"""require\(\s*["']([^"']+)["']\s*\)(?:\.([\w$]+))?;?""")
_PATTERNS = {"object_pattern", "array_pattern", "rest_pattern", "pair_pattern.value", "assignment_pattern.left"}
_PATTERNS |= {"object_assignment_pattern.left", "required_parameter.pattern", "optional_parameter.pattern"}
_DECLARATIONS = {"variable_declarator", "function_declaration", "generator_function_declaration", "class_declaration"}
_DECLARATIONS |= {"abstract_class_declaration", "interface_declaration", "type_alias_declaration", "enum_declaration"}
_BLOCKS = ("statement_block", "for_statement", "switch_body")
_WHOLE_MODULE = ("", "default")


class JavaScriptFile(EditableFile):
    """A JavaScript or TypeScript module."""

    statement_kinds = ("import_statement", "lexical_declaration", "variable_declaration", "expression_statement")
    separates_sections = False

    def read_items(self, node: SgNode) -> Iterator[tuple[Binding, SgNode]]:
        if node.kind() == "import_statement":
            yield from _read_import(node)
        elif node.kind() == "expression_statement":
            if (match := _REQUIRE.fullmatch(node.text())) and not match[2]:
                yield Binding("", match[1], modifier="require"), node
        elif "require" in node.text():
            declarators = [_read_require(declarator) for declarator in formatting.elements_of(node)]
            if all(declarators):
                yield from (item for items in declarators for item in items)

    def render(self, binding: Binding) -> str:
        sample = self.statements[0].node.text() if self.statements else self._first_text("string")
        quote = next(iter(re.findall("[\"']", sample)), '"')
        module = quote + binding.module + quote
        ending = self.statements[0].node.text() if self.statements else self._first_text(*self.statement_kinds)
        semicolon = ";" if not ending or ending.endswith(";") else ""
        pad = "" if any(re.match(r"[^{]*\{\S", s.node.text()) for s in self.statements) else " "
        is_commonjs = self._is_commonjs(binding)
        target = binding.name
        if binding.member not in _WHOLE_MODULE:
            target = "{" + pad + _spell(binding, is_commonjs) + pad + "}"
        if is_commonjs:
            keyword = "var" if self.statements and sample.startswith("var") else "const"
            return f"{f'{keyword} {target} = ' if target else ''}require({module}){semicolon}"
        if target and not binding.member:
            target = f"* as {target}"
        parts = ("import", "type" * (binding.modifier == "type"), target and f"{target} from", module)
        return " ".join(filter(None, (*parts, binding.attributes))) + semicolon

    def _first_text(self, *kinds: str) -> str:
        nodes = (node for node in self.tree.of_kind(kinds) if parent_of(node).kind() != "jsx_attribute")
        return next((node.text() for node in nodes), "")

    def _is_commonjs(self, binding: Binding) -> bool:
        if self.path.endswith((".cjs", ".mjs")):
            return self.path.endswith(".cjs")
        if binding.modifier == "type" or self.tree.of_kind(("import_statement", "export_statement")):
            return False
        if re.search(r"\brequire\(|\bmodule\.exports\b|^exports\.", self.text, re.M):
            return True
        return binding.modifier == "require" and self.tree.language == "javascript"

    def is_reference(self, node: SgNode) -> bool:
        role = role_of(node, "name", "alias")
        if role == "export_specifier.name":
            return enclosing(node, "export_statement").field("source") is None
        if role.startswith("jsx_") and role.endswith(".name"):
            return not node.text()[0].islower()  # `<path>` is an HTML tag.
        return role not in ("export_specifier.alias", "nested_type_identifier.name")

    def scope_of(self, node: SgNode) -> Span | None:
        while (role := role_of(node, "name", "left", "value", "pattern", "parameter")) in _PATTERNS:
            node = parent_of(node)
        parent = parent_of(node)
        if role in ("formal_parameters", "type_parameter.name"):
            return span_of(parent_of(parent) if role == "formal_parameters" else parent_of(parent_of(parent)))
        if role in ("arrow_function.parameter", "catch_clause.parameter", "function_expression.name"):
            return span_of(parent)
        if role == "for_in_statement.left" and parent.field("kind"):
            return span_of(parent)
        if role.endswith(".name") and parent.kind() in _DECLARATIONS:
            return span_of(enclosing(parent, *_BLOCKS))
        return None

    def sees(self, use: SgNode, definition: SgNode, scope: Span) -> bool:
        # A variable hides no type, while a class is both a type and a value.
        is_type = use.kind() == "type_identifier" or parent_of(use).kind() == "nested_type_identifier"
        return super().sees(use, definition, scope) and (not is_type or definition.kind() == "type_identifier")

    def is_mentioned(self, name: str) -> bool:
        if name == "React" and self.tree.of_kind(("jsx_element", "jsx_self_closing_element")):
            return any(binding.name == name for binding in self.bindings)  # JSX may compile to calls on it.
        return self.comments_match(rf"(@\w+\s*\{{[^}}]*|\{{@link\s+|@jsx\s+)(?<![\w$.]){re.escape(name)}(?![\w$])")

    def is_header(self, node: SgNode) -> bool:
        return node.kind() == "expression_statement" and node.children()[0].kind() == "string"

    def is_same(self, first: Binding, second: Binding) -> bool:
        members = {first.member, second.member}
        is_same_member = len(members) == 1 or members <= set(_WHOLE_MODULE)
        return is_same_member and _canonical(first.module) == _canonical(second.module)

    def is_too_weak(self, present: Binding, wanted: Binding) -> bool:
        if present.modifier != "type" or wanted.modifier == "type":
            return False
        uses = (use for use in self.uses(present.name) if use.kind() != "type_identifier")
        return any(parent_of(use).kind() not in ("nested_type_identifier", "type_query") for use in uses)

    def is_relative(self, binding: Binding) -> bool:
        return binding.module.startswith(".")

    def rebase(self, binding: Binding, written_in: str) -> Binding:
        target = posixpath.join("/", posixpath.dirname(written_in), binding.module)
        module = posixpath.relpath(target, posixpath.join("/", posixpath.dirname(self.path)))
        return replace(binding, module=module if module.partition("/")[0] in (".", "..") else f"./{module}")

    def is_self_import(self, binding: Binding) -> bool:
        target = posixpath.normpath(posixpath.join("/", posixpath.dirname(self.path), binding.module))
        return self.is_relative(binding) and _canonical(target) == _canonical(posixpath.join("/", self.path))

    def section(self, binding: Binding) -> int:
        return int(self.is_relative(binding))

    def merge(self, binding: Binding) -> str | None:
        if binding.member in _WHOLE_MODULE:
            return None
        for statement in self.block:
            is_type = bool(re.match(r"import\s+type\b", statement.node.text()))
            if _canonical(statement.first.module) != _canonical(binding.module):
                continue
            if is_type != (binding.modifier == "type"):
                continue
            is_commonjs = statement.first.modifier == "require"
            braces = parent_of(statement.items[-1][1])
            is_sole = len(formatting.elements_of(statement.node)) == 1
            if braces.kind() == "named_imports" or (braces.kind() == "object_pattern" and is_sole):
                elements = formatting.elements_of(braces)
                return formatting.insert_element(self.text, elements, _spell(binding, is_commonjs), (str.lower, str))
            if braces.kind() == "import_clause" and statement.items[-1][0].member == "default" and not is_type:
                end = span_of(braces)[1]
                return formatting.splice(self.text, (end, end), f", {{ {_spell(binding, is_commonjs)} }}")
        return None


def _read_import(node: SgNode) -> Iterator[tuple[Binding, SgNode]]:
    if clause := next((child for child in node.children() if child.kind() == "import_require_clause"), None):
        yield Binding(clause.children()[0].text(), field_text(clause, "source")[1:-1]), clause
        return
    children = {child.kind(): child for child in node.children()}
    attributes = children["import_attribute"].text() if "import_attribute" in children else ""
    base = Binding("", field_text(node, "source")[1:-1], "", "type" * ("type" in children), attributes)
    parts = formatting.elements_of(children["import_clause"]) if "import_clause" in children else []
    if not any(part.find(kind="identifier") for part in parts):
        yield base, node
    for part in parts:
        if part.kind() == "identifier":
            yield replace(base, name=part.text(), member="default"), part
        elif part.kind() == "namespace_import":
            yield replace(base, name=part.children()[-1].text()), part
        else:
            for item in formatting.elements_of(part):
                member = field_text(item, "name")
                modifier = "type" if any(child.kind() == "type" for child in item.children()) else base.modifier
                yield replace(base, name=field_text(item, "alias") or member, member=member, modifier=modifier), item


def _read_require(declarator: SgNode) -> list[tuple[Binding, SgNode]]:
    """List what a declarator requires, which is nothing if it does anything more."""
    match, target = _REQUIRE.fullmatch(field_text(declarator, "value")), declarator.field("name")
    if not match or not target:
        return []
    if target.kind() == "identifier":
        return [(Binding(target.text(), match[1], match[2] or "default", "require"), declarator)]
    items = []
    for item in formatting.elements_of(target):
        names = re.fullmatch(r"([\w$]+)(?:\s*:\s*([\w$]+))?", item.text())
        if not names or match[2] or target.kind() != "object_pattern":
            return []
        items.append((Binding(names[2] or names[1], match[1], names[1], "require"), item))
    return items


def _spell(binding: Binding, is_commonjs: bool) -> str:
    if binding.name == binding.member:
        return binding.name
    return binding.member + (": " if is_commonjs else " as ") + binding.name


def _canonical(module: str) -> str:
    """Drop the parts of a module's name that are optional."""
    if module.startswith((".", "/")):
        return re.sub(r"(/index)?(\.[cm]?[jt]sx?)?/?$", "", module)
    return module.removeprefix("node:")
