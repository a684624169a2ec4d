"""Which SKILL.md files each host refuses to load. `tests/hosts/test_doctor.py` holds these rules to the real hosts."""

import re
from collections.abc import Callable

from skillctl._core.text import BOM
from skillctl.checks.lint.frontmatter import Frontmatter, Unquoted, read_frontmatter
from skillctl.skills.hosts.registry import Host

_INVALID = "its frontmatter is not valid YAML"
_NO_DESCRIPTION = "its description can't be read"
_NO_NAME = "it has no name"
_LONGEST_NAME = 64
_TOP_LEVEL_ENTRY = re.compile(r"^([\w-]+):.*\n(?:[ \t].*\n)*", re.MULTILINE)


def why_refused(host: Host, text: str, header: Frontmatter) -> str | None:
    if not text:
        return "its SKILL.md is empty or unreadable"
    if text.startswith(BOM) and not host.reads_bom:
        return "its SKILL.md starts with a byte order mark"
    if not host.needs_description:
        return None
    if parse := _PARSERS.get(host.id):
        is_at_the_top = header.end and header.blank_before[0] == header.blank_before[1]
        return parse(text, header) if is_at_the_top else "its SKILL.md doesn't start with frontmatter"
    is_readable = header.text("description") and (host.forgives_yaml or not header.unquoted)
    return None if is_readable else _NO_DESCRIPTION


def loose_value(text: str, header: Frontmatter, key: str) -> str | None:
    """Read a key's first line as a host does that needs no valid YAML."""
    found = re.findall(rf"^[ \t]*{key}[ \t]*:(.*)", text[header.start : header.end], re.MULTILINE)
    return found[-1].strip().strip("\"'") if found else None


def _codex(text: str, header: Frontmatter) -> str | None:
    def is_repaired(value: str) -> bool:
        return "\n" not in value and value[0] not in "\"'" and (": " in value or value[0] in "[{@`")

    if header.error:  # it minds no repetition of a key that it doesn't read
        text = _without_repeats(text, header, keep=("name", "description", "metadata"))
        header = read_frontmatter(text)
    if header.error or not all(is_repaired(_value(text, value)) for value in header.unquoted):
        return _INVALID
    if "metadata" in header.fields and not isinstance(header.fields["metadata"].value, dict | None):
        return "its metadata is not a mapping"
    if len(header.text("name")) > _LONGEST_NAME:
        return f"its name is longer than {_LONGEST_NAME} characters"
    return None if header.text("description") else _NO_DESCRIPTION


def _gemini(text: str, header: Frontmatter) -> str | None:
    def lacks(key: str) -> bool:
        return key not in header.fields and loose_value(text, header, key) is None

    return _NO_NAME if lacks("name") else _NO_DESCRIPTION if lacks("description") else None


def _opencode(text: str, header: Frontmatter) -> str | None:
    def is_repaired(value: Unquoted) -> bool:
        return value.key in header.fields and ":" in _value(text, value).partition("\n")[0]

    if header.error:  # its parser takes a tab for the end of an indented block
        text = text[: header.start] + re.sub(r"(?m)^\t", "  ", text[header.start :])
        header = read_frontmatter(text)
    if header.error or not all(map(is_repaired, header.unquoted)):
        return _INVALID
    is_text = {key for key, field in header.fields.items() if isinstance(field.value, str)}
    return _NO_NAME if "name" not in is_text else None if "description" in is_text else _NO_DESCRIPTION


def _value(text: str, value: Unquoted) -> str:
    return text[value.edit.start : value.edit.end]


def _without_repeats(text: str, header: Frontmatter, keep: tuple[str, ...]) -> str:
    entries = list(_TOP_LEVEL_ENTRY.finditer(text, header.start, header.end))
    kept = {entry.start() if entry[1] in keep else entry[1]: entry[0] for entry in entries}
    return f"---\n{''.join(kept.values())}---\n"


_PARSERS: dict[str, Callable[[str, Frontmatter], str | None]] = {
    "codex": _codex,
    "gemini": _gemini,
    "opencode": _opencode,
}
