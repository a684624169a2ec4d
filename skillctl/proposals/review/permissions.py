"""Changes to a skill's frontmatter: the tools that it may use, and how hosts run it."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from skillctl.checks.lint.frontmatter import read_frontmatter

_ALLOWED, _DISALLOWED = "allowed-tools", "disallowed-tools"
_TOOL = re.compile(r"[^\s,()]++(?:\((?:[^()]|\([^()]*+\))*+\)?)?")
_LINE = re.compile(r"^([\w-]++):(.*+(?:\n[ -].*+)*+)", re.MULTILINE)
_INERT = ("name", "license", "version", "author", "homepage", "metadata")


@dataclass(frozen=True)
class ToolChanges:
    widened: tuple[str, ...] = ()
    """What is newly pre-approved, or no longer disallowed."""
    narrowed: tuple[str, ...] = ()


@dataclass(frozen=True)
class ValueChange:
    """A key of the frontmatter or of the settings. None means that it is not set."""

    key: str
    before: str | None
    after: str | None


def read_fields(text: str) -> dict[str, Any]:
    """Read frontmatter, even if it is broken.

    Some hosts read broken YAML line by line, so it must not hide a key from the review.
    """
    header = read_frontmatter(text)
    if header.error:
        return {key: value.replace("- ", " ") for key, value in _LINE.findall(text, header.start, header.end)}
    return {str(key): field.value for key, field in header.fields.items()}


def compare_tools(before: Mapping[str, Any], after: Mapping[str, Any]) -> ToolChanges:
    return ToolChanges(
        widened=(*_uncovered_tools(after, before, _ALLOWED), *_uncovered_tools(before, after, _DISALLOWED)),
        narrowed=(*_uncovered_tools(before, after, _ALLOWED), *_uncovered_tools(after, before, _DISALLOWED)),
    )


def compare_fields(before: Mapping[str, Any], after: Mapping[str, Any]) -> Iterator[ValueChange]:
    for key in dict.fromkeys([*before, *after]):
        old, new = format_value(before.get(key)), format_value(after.get(key))
        if key not in (*_INERT, _ALLOWED, _DISALLOWED) and old != new:
            yield ValueChange(key, old, new)


def has_unlisted_change(before: Mapping[str, Any], after: Mapping[str, Any]) -> bool:
    """Tell whether a key differs that neither `compare_fields` nor `compare_tools` reports."""
    return any(format_value(before.get(key)) != format_value(after.get(key)) for key in _INERT)


def format_value(value: object) -> str | None:
    if value is None:
        return None
    return (
        " ".join(value.split())
        if isinstance(value, str)
        else json.dumps(value, default=str, skipkeys=True, ensure_ascii=False)
    )


def _uncovered_tools(fields: Mapping[str, Any], others: Mapping[str, Any], key: str) -> list[str]:
    """Return the tools that `fields` lists and `others` doesn't cover."""
    known = dict.fromkeys(_tools(others.get(key)))
    # `Bash` covers every `Bash(...)`, and `Bash(git:*)` covers `Bash(git push:*)` but not `Bash(gitk)`.
    prefixes = [f"{tool}(" for tool in known if "(" not in tool]
    for tool in known:
        if tool.endswith((":*)", " *)")):
            prefixes += [tool[:-3] + boundary for boundary in " :)"]
        elif tool.endswith(("*", "*)")):
            prefixes.append(tool.rstrip("*)"))
    covered, lengths = set(prefixes), set(map(len, prefixes))
    unknown = (tool for tool in dict.fromkeys(_tools(fields.get(key))) if tool not in known)
    return [tool for tool in unknown if covered.isdisjoint(tool[:length] for length in lengths)]


def _tools(value: object) -> list[str]:
    """Parse a list of tools. Hosts take a YAML list, or text separated by spaces or commas."""
    entries = value if isinstance(value, list) else [value]
    return [tool for entry in entries if entry is not None for tool in _TOOL.findall(str(entry))]
