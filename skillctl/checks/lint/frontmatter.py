"""A SKILL.md's frontmatter with the position of everything in it, read even where the YAML needs quotes."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Any, NamedTuple

import yaml

from skillctl._core import yamlio
from skillctl._core.errors import BadInput
from skillctl._core.findings import Finding
from skillctl._core.text import Lines
from skillctl.checks.lint.rule import LintEdit

_OPENING = re.compile(r"\ufeff?(\s*+)---[ \t]*+\r?\n")
_CLOSING = re.compile(r"^---[ \t]*+\r?$", re.MULTILINE)
# A key and its value, which goes on over the lines that are indented further.
_ENTRY = re.compile(
    r"^(?P<indent> *+)(?P<key>[\w.-]++):(?:[ \t]++|(?=\r?\n))(?P<value>.*+(?:\n(?:\r?\n)*+(?P=indent) .*+)*+)",
    re.MULTILINE,
)
_INDENTED_KEY = re.compile(r"\n *+[a-z][\w-]*+:\s")
TEXT_KEYS = frozenset({"name", "description", "license", "compatibility", "when_to_use"})


class FrontmatterField(NamedTuple):
    key: str
    value: Any
    line: int
    node: yaml.Node
    text: str
    """A scalar as its author spelt it, or nothing."""


class Unquoted(NamedTuple):
    """A value that breaks the YAML until it is in quotes."""

    key: str
    line: int
    edit: LintEdit


class Frontmatter(NamedTuple):
    start: int = 0
    """Where the YAML starts in the file; 0 if there is none. A node's marks count from here."""
    end: int = 0
    """Where the closing `---` starts; 0 if there is none."""
    blank_before: tuple[int, int] = (0, 0)
    fields: Mapping[str, FrontmatterField] = MappingProxyType({})
    unquoted: tuple[Unquoted, ...] = ()
    """If there are any, `fields` is what the file will say once they are quoted, and only its lines are exact."""
    error: Finding | None = None
    """What is wrong, when quotes don't help."""

    def text(self, key: str) -> str:
        return self.fields[key].text if key in self.fields else ""

    def line(self, key: str) -> int:
        return self.fields[key].line if key in self.fields else 1


def read_frontmatter(text: str) -> Frontmatter:
    opening = _OPENING.match(text)
    if not opening:
        return Frontmatter()
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        return Frontmatter(opening.end())
    start, end, blank = opening.end(), closing.start(), opening.span(1)
    first_line = text.count("\n", 0, start) + 1
    try:
        return Frontmatter(start, end, blank, _fields(text[start:end], first_line))
    except BadInput as error:
        cause = error.finding.message.removeprefix("invalid YAML: ")
        fault = replace(error.finding, line=first_line + error.finding.line - 1, message=cause)
    unquoted = tuple(_unquoted_values(text, start, end))
    repaired = text[:end]
    for edit in (value.edit for value in reversed(unquoted)):
        repaired = repaired[: edit.start] + edit.replacement + repaired[edit.end :]
    try:
        return Frontmatter(start, end, blank, _fields(repaired[start:], first_line), unquoted)
    except BadInput:
        return Frontmatter(start, end, blank, error=fault)


def quoted(value: str) -> str:
    """Return the same text in YAML quotes, of the kind that needs the fewest escapes."""
    if '"' in value or "\\" in value:
        return "'" + value.replace("'", "''") + "'"
    return f'"{value}"'


def _fields(source: str, first_line: int) -> dict[str, FrontmatterField]:
    values, root = yamlio.parse(source, "")
    if root is None:
        return {}
    if not isinstance(root, yaml.MappingNode) or not isinstance(values, dict):
        raise BadInput("", 1, "the frontmatter is not a list of `key: value` lines")
    fields = {}
    for key, node in root.value:
        value = values.get(key.value)
        text = node.value.strip() if value is not None and isinstance(node, yaml.ScalarNode) else ""
        fields[key.value] = FrontmatterField(key.value, value, first_line + key.start_mark.line, node, text)
    return fields


def _unquoted_values(text: str, start: int, end: int) -> Iterator[Unquoted]:
    position, lines = start, Lines(text)
    while entry := _ENTRY.search(text, position, end):
        value = entry["value"].strip()
        opens_a_block = not entry["value"].partition("\n")[0].strip() or value.startswith("#")
        if opens_a_block and (entry["key"] not in TEXT_KEYS or _INDENTED_KEY.search(entry["value"])):
            position = entry.start("value")
            continue
        position = entry.end()
        # An indented key is a slip of indentation, which quotes would turn into part of the text.
        if _parses(f"{entry['indent']}key: {entry['value']}") or _INDENTED_KEY.search(value):
            continue
        if re.match(r"[|>][+-]?\r?\n", value) or (value.startswith("*") and f"&{value[1:]}" in text[start:end]):
            continue
        first = text.index(value, entry.start("value"))
        yield Unquoted(entry["key"], lines.number_at(first), LintEdit(first, first + len(value), quoted(value)))


def _parses(source: str) -> bool:
    try:
        yamlio.parse(source, "")
    except BadInput:
        return False
    return True
