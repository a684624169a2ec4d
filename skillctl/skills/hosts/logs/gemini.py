"""Gemini CLI's logs: `tmp/PROJECT/chats/session-*.jsonl`, with its subagents' in `chats/SESSION/`."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from skillctl._core.text import digest
from skillctl.skills.hosts.logs.events import Edit, Event, Log, Prompt, Replacement, SkillLoad
from skillctl.skills.hosts.logs.hunks import absolute
from skillctl.skills.hosts.logs.rows import Row, Tally, json_rows, objects_in, seconds, text_or_none, typed

_NOT_TYPED = ("System: ", "I ran the following shell command")


def default_places() -> list[Path]:
    return sorted(Path(os.environ.get("GEMINI_CLI_HOME") or Path.home(), ".gemini/tmp").glob("*/chats"))


def log_from(row: Row, path: Path, tally: Tally, roots: Iterable[Path]) -> Log | None:
    """Open the file as a log, if `row` shows that it is one of this host's."""
    match row:
        case {"sessionId": str(session), "projectHash": str(project)}:
            cwd = _directory_of(project, path, roots)
            is_subagent = row.get("kind") == "subagent"
            return Log(
                "gemini",
                session,
                cwd,
                seconds(row.get("startTime")),
                path.stat().st_size,
                lambda: _events(path, cwd, tally),
                parent=path.parent.name if is_subagent else None,
                is_subagent=is_subagent,
            )
    return None


def _directory_of(project: str, log: Path, roots: Iterable[Path]) -> str:
    """Find the directory that a log names only by its hash. Gemini CLI writes it down beside `chats`."""
    notes = (directory / ".project_root" for directory in log.absolute().parents[:3])
    noted = [os.fsdecode(note.read_bytes()).strip() for note in notes if note.is_file()]
    return next((name for name in (*noted, *map(str, roots)) if digest(os.fsencode(name)) == project), "")


def _events(path: Path, cwd: str, tally: Tally) -> Iterator[Event]:
    seen: set[str] = set()  # a message is written again whenever one of its tool calls moves on
    for row in json_rows(path, tally):
        match row:
            case {"type": "user", "id": str(key)}:
                said = typed(_first_text(row.get("displayContent") or row.get("content")))
                if said and key not in seen and not said.startswith(_NOT_TYPED):
                    seen.add(key)
                    yield Prompt(key, seconds(row.get("timestamp")), said, cwd)
            case {"type": "gemini"}:
                for call in objects_in(row.get("toolCalls")):
                    if call.get("status") == "success" and (key := str(call.get("id"))) not in seen:
                        seen.add(key)
                        yield from _call(call, cwd, seconds(call.get("timestamp") or row.get("timestamp")))
            case {"type": "info" | "warning" | "error"} | {"projectHash": _}:
                pass
            case {"$set": _} | {"$patch": _} | {"$rewindTo": _}:
                pass
            case _:
                tally.unknown_rows += 1


def _first_text(content: object) -> str:
    """Return what the user typed. Any further parts are files that it names, and the output of hooks."""
    match content:
        case str(text) | [{"text": str(text)}, *_]:
            return text
    return ""


def _call(call: Row, cwd: str, time: float) -> Iterator[Event]:
    match call:
        case {"name": "activate_skill", "args": {"name": str(name)}}:
            yield SkillLoad(str(call.get("id")), time, name)
        case {"resultDisplay": {"filePath": str(path), "newContent": str(after)} as shown}:
            yield Edit(time, absolute(path, cwd), before=text_or_none(shown.get("originalContent")), after=after)
        case {"name": "write_file", "args": {"file_path": str(path), "content": str(after)}}:
            yield Edit(time, absolute(path, cwd), after=after)
        case {"name": "replace", "args": {"file_path": str(path), "old_string": str(old), "new_string": str(new)}}:
            yield Edit(time, absolute(path, cwd), (Replacement(old, new, call["args"].get("allow_multiple") is True),))
