"""What a host tells a hook, in one form for all hosts."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

_PROMPT_EVENTS = ("UserPromptSubmit", "BeforeAgent")
_TOOL_EVENTS = ("PostToolUse", "AfterTool")
_SKILL_TOOLS = ("Skill", "activate_skill", "skill")
_PATCHED_FILE = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)\n(?:\*\*\* Move to: (.+)\n)?", re.MULTILINE)
_HUNK_HEADER = re.compile(r"^@@.*\n", re.MULTILINE)


@dataclass(frozen=True)
class Prompt:
    """The user has asked for something."""

    text: str


@dataclass(frozen=True)
class SkillLoad:
    """The agent has loaded a skill."""

    name: str


@dataclass(frozen=True)
class Replacement:
    """A text that the agent put in the place of another."""

    old: str
    new: str
    is_everywhere: bool = False


@dataclass(frozen=True)
class FileEdit:
    """The agent has changed a file. With neither `original` nor `replacements`, it wrote the whole file."""

    path: str
    """Absolute, or from the agent's working directory."""
    original: str | None = None
    """The file as it was before, if the host says."""
    replacements: tuple[Replacement, ...] = ()


Event = Prompt | SkillLoad | FileEdit


def read_events(payload: Mapping[str, Any]) -> list[Event]:
    """Read a host's JSON. An event or a tool that is of no interest gives nothing."""
    name, tool = payload.get("hook_event_name"), payload.get("tool_name")
    arguments, response = _object(payload, "tool_input"), _object(payload, "tool_response")
    if name in _PROMPT_EVENTS:
        return [Prompt(_text(payload, "prompt"))]
    if name not in _TOOL_EVENTS or response.get("error"):
        return []
    if tool in _SKILL_TOOLS:
        return [SkillLoad(_text(arguments, "skill", "name"))]
    if tool == "apply_patch":
        return list(_patched_files(_text(arguments, "command", "patchText")))
    path = _text(arguments, "file_path", "filePath")
    replacements = tuple(filter(None, map(_replacement, arguments.get("edits") or [arguments])))
    if path and (replacements or "content" in arguments):
        return [FileEdit(path, _original(response), replacements)]
    return []


def _replacement(arguments: Mapping[str, Any]) -> Replacement | None:
    if arguments.keys().isdisjoint(("new_string", "newString")):
        return None
    is_everywhere = any(map(arguments.get, ("replace_all", "replaceAll", "allow_multiple")))
    old, new = _text(arguments, "old_string", "oldString"), _text(arguments, "new_string", "newString")
    return Replacement(old, new, is_everywhere)


def _original(response: Mapping[str, Any]) -> str | None:
    if response.get("type") == "create":
        return ""
    return _text(response, "originalFile") or _text(_object(response, "returnDisplay"), "originalContent") or None


def _patched_files(patch: str) -> Iterator[FileEdit]:
    """Read the patch format of OpenAI's models, whose hunks have context and no line numbers."""
    _, *parts = _PATCHED_FILE.split(patch.replace("\r\n", "\n"))
    for start in range(0, len(parts), 4):
        action, path, moved_to, body = parts[start : start + 4]
        hunks = tuple(Replacement(_side(hunk, "-"), _side(hunk, "+")) for hunk in _HUNK_HEADER.split(body))
        if action != "Delete":
            yield FileEdit((moved_to or path).strip(), replacements=hunks if action == "Update" else ())


def _side(hunk: str, sign: str) -> str:
    return "\n".join(line[1:] for line in hunk.removesuffix("\n").split("\n") if line[:1] in (sign, " ", ""))


def _text(holder: Mapping[str, Any], *keys: str) -> str:
    return next((value for value in map(holder.get, keys) if isinstance(value, str)), "")


def _object(holder: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    return value if isinstance(value := holder.get(key), dict) else {}
