"""Go's imports and scopes."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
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

_STANDARD_NAMES = """
    adler32 aes ascii85 asn1 ast atomic base32 base64 big binary bits bufio build bytes bzip2 cipher cmp cmplx color
    constant context crc32 crc64 crypto csv debug des draw driver dsa ecdh ecdsa ed25519 elf elliptic embed encoding
    errors exec expvar filepath flag flate fmt fnv format fs fstest gif gob gzip hash heap hex hkdf hmac html http
    httptest httptrace httputil image io iotest ioutil iter jpeg json list log lzw mail maphash maps math md5 mime
    multipart net netip os parser path pbkdf2 pem pkix plugin png pprof printer quick rand rc4 reflect regexp ring rpc
    rsa runtime scanner sha1 sha256 sha3 sha512 signal slices slog smtp sort sql strconv strings subtle sync synctest
    syscall syslog tabwriter tar template testing textproto time tls token trace types unicode unique unsafe url user
    utf16 utf8 weak x509 xml zip zlib
"""
_PARAMETERS = {"parameter_declaration.name", "variadic_parameter_declaration.name", "type_parameter_declaration.name"}
_DECLARATIONS = {"var_spec.name", "const_spec.name", "type_spec.name", "type_alias.name", "function_declaration.name"}
_BLOCKS = ("block", "if_statement", "for_statement", "expression_switch_statement", "type_switch_statement")
_CASES = ("expression_case", "type_case", "default_case", "communication_case")


class GoFile(EditableFile):
    """A Go source file."""

    statement_kinds = ("import_declaration",)
    unused_is_error = True

    def read_items(self, node: SgNode) -> Iterator[tuple[Binding, SgNode]]:
        for spec in node.find_all(kind="import_spec"):
            module, alias = field_text(spec, "path")[1:-1], field_text(spec, "name")
            if alias in ("_", "."):
                yield Binding("", module, modifier=alias), spec
            else:
                yield Binding(alias or _package_name(module), module, modifier=alias), spec

    def read_entry(self, entry: str) -> list[Binding]:
        entry = re.sub(r"^import\b", "", entry.strip())
        if '"' not in entry:  # YAML takes the quotes off `- "io"`.
            entry = re.sub(r"\S+$", r'"\g<0>"', entry)
        return super().read_entry(f"package p\nimport {entry}")

    def render(self, binding: Binding) -> str:
        return f'{binding.modifier} "{binding.module}"'.lstrip()

    def is_reference(self, node: SgNode) -> bool:
        # A package's name can only be a qualifier.
        return role_of(node, "operand", "package") in ("selector_expression.operand", "qualified_type.package")

    def scope_of(self, node: SgNode) -> Span | None:
        parent = parent_of(node)
        role = role_of(node, "name")
        if role in _PARAMETERS:
            return span_of(parent_of(parent_of(parent)).field("body") or node)
        if role == "expression_list":
            operator = parent.next()
            if not operator or operator.kind() != ":=":
                return None
            parent = parent_of(parent)
            if parent.kind() == "type_switch_statement":
                return span_of(parent.field("value") or node)[1], span_of(parent)[1]
        elif role not in _DECLARATIONS:
            return None
        block = enclosing(parent, *_BLOCKS, *_CASES)
        # In `url := url.Parse(s)`, the right side is still the package.
        return (span_of(parent)[1], span_of(block)[1]) if block.parent() else span_of(block)

    def names_needing_import(self) -> set[str]:
        return self.identifiers.keys() & set(_STANDARD_NAMES.split())

    def is_header(self, node: SgNode) -> bool:
        return node.kind() in ("package_clause", "import_declaration")

    def is_pinned(self, binding: Binding) -> bool:
        return binding.module == "C" or (binding.module == "embed" and self.comments_match("^//go:embed"))

    def may_be_used_unnamed(self, binding: Binding) -> bool:
        # Only the package's source says for certain what it is called.
        return not binding.modifier and binding.name != posixpath.basename(binding.module)

    def is_self_import(self, binding: Binding) -> bool:
        package = self.tree.root.find(kind="package_identifier")
        if not package or package.text() != _package_name(binding.module) or self.section(binding) == 0:
            return False
        directory = posixpath.dirname(self.path)
        return not directory or binding.module.endswith(f"/{directory}")

    def section(self, binding: Binding) -> int:
        return int("." in binding.module.partition("/")[0])

    def sort_orders(self) -> Sequence[Callable[[Binding], Any]]:
        return (lambda binding: binding.module,)

    def add(self, binding: Binding) -> str:
        spec = self.render(binding)
        # The comment above `import "C"` is C code, so that statement must stay as it is.
        statements = [statement for statement in self.statements if statement.first.module != "C"]
        blocks = [s for s in statements if formatting.starts_line(self.text, span_of(s.items[0][1])[0])]
        if blocks:
            entries = [
                ImportStatement(node, span_of(node), ((found, node),)) for s in blocks for found, node in s.items
            ]
            return self.insert_among(entries, binding, spec)
        if len(statements) == 1 and len(statements[0].items) == 1 and not self.has_comment(statements[0].span):
            block = f"import (\n\t{statements[0].items[0][1].text()}\n)"
            return self.with_text(formatting.splice(self.text, statements[0].span, block)).add(binding)
        if statements:
            return self.insert_among(statements, binding, f"import {spec}")
        return self.insert_first(f"import {spec}")


def _package_name(module: str) -> str:
    """Guess a package's name from its path, as goimports does."""
    last = posixpath.basename(re.sub(r"/v([2-9]|[1-9]\d+)$", "", module))
    return re.split(r"\W", last.removeprefix("go-"))[0]
