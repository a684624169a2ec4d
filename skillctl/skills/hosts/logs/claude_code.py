"""Claude Code's logs: `projects/DIRECTORY/SESSION.jsonl`, with its subagents' in `SESSION/subagents/`."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from skillctl.skills.hosts.logs.events import Edit, Event, Log, Prompt, Replacement, SkillLoad
from skillctl.skills.hosts.logs.hunks import absolute
from skillctl.skills.hosts.logs.rows import Row, Tally, json_rows, objects_in, seconds, text_or_none, typed

_BOOKKEEPING = frozenset(
    """agent-name ai-title api-request api-request-blob api-request-route api-request-shape atis-latch attachment
    call-started cost-state custom-title file-history-snapshot last-prompt mode permission-mode pr-link progress
    queue-operation summary system tag tools-used""".split()  # noqa: SIM905
)
_TOOLS = ("Edit", "MultiEdit", "Write", "Skill")
_REFUSAL = re.compile(r"The user doesn't want to proceed with this tool use\..*?the user said:\s*(.+)", re.DOTALL)
_COMMAND = re.compile(r"<command-name>/?([^<\n]+)</command-name>")
_SKILL_TEXT = "Base directory for this skill: "


def default_places() -> list[Path]:
    return [Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude", "projects")]


def log_from(row: Row, path: Path, tally: Tally) -> Log | None:
    """Open the file as a log, if `row` shows that it is one of this host's."""
    match row:
        case {"type": "user" | "assistant" | "system", "cwd": str(cwd), "timestamp": stamp}:
            session = str(row.get("sessionId", path.stem))
            is_subagent = row.get("isSidechain") is True
            return Log(
                "claude-code",
                path.stem if is_subagent else session,
                cwd,
                seconds(stamp),
                path.stat().st_size,
                lambda: _Reader(cwd, tally).events(path),
                parent=session if is_subagent else None,
                is_subagent=is_subagent,
            )
    return None


class _Reader:
    def __init__(self, cwd: str, tally: Tally) -> None:
        self.cwd, self.time, self.tally = cwd, 0.0, tally
        self.calls: dict[str, tuple[str, Row]] = {}
        """The tool calls that have no result yet."""
        self.command = ""

    def events(self, path: Path) -> Iterator[Event]:
        for row in json_rows(path, self.tally):
            match row:
                case {"type": "assistant", "message": {"content": content}}:
                    self._note_calls(content)
                case {"type": "user", "message": {"content": str() | list() as content}}:
                    yield from self._user_row(row, content)
                # What the user types while the agent is at work.
                case {"attachment": {"type": "queued_command", "commandMode": "prompt", "prompt": content} as queued}:
                    yield from self._user_row(row | queued, content)
                case {"type": str(kind)} if kind in _BOOKKEEPING:
                    pass
                case _:
                    self.tally.unknown_rows += 1

    def _note_calls(self, content: object) -> None:
        for block in objects_in(content):
            match block:
                case {"type": "tool_use", "id": str(call), "name": name, "input": dict(given)} if name in _TOOLS:
                    self.calls[call] = name, given

    def _user_row(self, row: Row, content: object) -> Iterator[Event]:
        self.cwd, self.time = text_or_none(row.get("cwd")) or self.cwd, seconds(row.get("timestamp"))
        key = str(row.get("uuid") or self.time)
        blocks = [{"text": content}] if isinstance(content, str) else objects_in(content)
        results = [block for block in blocks if block.get("type") == "tool_result"]
        for result in results:
            yield from self._result(key, result, row.get("toolUseResult"))
        text = "\n".join(text_or_none(block.get("text")) or "" for block in blocks)
        if self.command and row.get("isMeta") and text.startswith(_SKILL_TEXT):
            yield SkillLoad(key, self.time, self.command)
        command = _COMMAND.search(text) if text.startswith("<command-") else None
        self.command = command[1] if command else ""
        if not results and _is_the_users(row) and not text.startswith("[Request interrupted") and (said := typed(text)):
            yield Prompt(key, self.time, said, self.cwd)

    def _result(self, key: str, result: Row, details: object) -> Iterator[Event]:
        name, given = self.calls.pop(str(result.get("tool_use_id")), ("", {}))
        if result.get("is_error"):
            if refusal := _REFUSAL.match(text_or_none(result.get("content")) or ""):
                yield Prompt(key, self.time, typed(refusal[1]), self.cwd)
        elif name == "Skill":
            if skill := text_or_none(given.get("skill")):
                yield SkillLoad(key, self.time, skill.removeprefix("/"))
        elif edit := self._edit(given, details if isinstance(details, dict) else {}):
            yield edit

    def _edit(self, given: Row, details: Row) -> Edit | None:
        """Prefer the result to the call, as the user may have changed the edit. A subagent's log has only the call."""
        path = text_or_none(given.get("file_path") or ("originalFile" in details and details.get("filePath")))
        if path is None:
            return None
        # The original is left out where it is long.
        before = "" if details.get("type") == "create" else text_or_none(details.get("originalFile"))
        match details | {"call": given}:
            case {"content": str(content)} | {"call": {"content": str(content)}}:
                return Edit(self.time, absolute(path, self.cwd), before=before, after=content)
            case {"oldString": str(old), "newString": str(new)}:
                replacements = [Replacement(old, new, details.get("replaceAll") is True)]
            case _:
                replacements = [
                    Replacement(one["old_string"], one["new_string"], one.get("replace_all") is True)
                    for one in objects_in(given.get("edits", [given]))
                    if isinstance(one.get("old_string"), str) and isinstance(one.get("new_string"), str)
                ]
        return Edit(self.time, absolute(path, self.cwd), tuple(replacements), before)


def _is_the_users(row: Row) -> bool:
    match row:
        case {"isMeta": True} | {"isCompactSummary": True} | {"isSidechain": True} | {"rowSource": "harness"}:
            return False
        case {"origin": {"kind": kind}}:
            return bool(kind == "human")
    return True
