"""OpenCode's logs: its SQLite database, or one session as `opencode export` prints it."""

import os
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from skillctl._core.streams import json_objects
from skillctl.skills.hosts.logs.events import Edit, Event, Log, Prompt, Replacement, SkillLoad
from skillctl.skills.hosts.logs.hunks import absolute, edits_in_patch
from skillctl.skills.hosts.logs.rows import Row, Tally, objects_in, parse_row, seconds, text_or_none, typed

_BOOKKEEPING = ("agent", "compaction", "file", "patch", "reasoning", "retry", "snapshot", "subtask", "text")
_STEPS = ("step-start", "step-finish")
_REFUSAL = "The user rejected permission to use this specific tool call with the following feedback: "
_SKILL_TEXT = re.compile(r"^Base directory for this skill: .*[/\\](.+)$", re.MULTILINE)
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"', re.DOTALL)


def default_places() -> list[Path]:
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "opencode")
    return [data / name] if (name := os.environ.get("OPENCODE_DB")) else sorted(data.glob("opencode*.db"))


def logs_in_database(path: Path, tally: Tally) -> list[Log]:
    with closing(_connect(path)) as database:
        sessions = database.execute("SELECT id, parent_id, directory, time_created FROM session").fetchall()
    size = path.stat().st_size // max(len(sessions), 1)  # to measure each would be to read them all
    return [
        Log(
            "opencode",
            session,
            str(cwd),
            seconds(created),
            size,
            partial(_stored_events, path, session, str(cwd), tally),
            parent,
            is_subagent=parent is not None,
        )
        for session, parent, cwd, created in sessions
    ]


def logs_in_export(path: Path, tally: Tally) -> list[Log]:
    match next(json_objects(path, "info"), None):
        case {"id": str(session), "directory": str(cwd), **info}:
            parent, size = text_or_none(info.get("parentID")), path.stat().st_size

            def events() -> Iterator[Event]:
                yield from _events(json_objects(path, "messages.item"), cwd, tally)
                tally.on_read(size)

            return [Log("opencode", session, cwd, 0, size, events, parent, is_subagent=parent is not None)]
    return []


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)


def _stored_events(path: Path, session: str, cwd: str, tally: Tally) -> Iterator[Event]:
    def parsed(text: str) -> Row:
        tally.on_read(len(text))
        return parse_row(text, tally)

    with closing(_connect(path)) as database:
        messages = database.execute(
            "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id", (session,)
        )
        parts = "SELECT data FROM part WHERE message_id = ? ORDER BY id"
        exported = (
            {"info": parsed(info), "parts": [parsed(part) for (part,) in database.execute(parts, (message,))]}
            for message, info in messages
        )
        yield from _events(exported, cwd, tally)


def _events(messages: Iterable[Row], cwd: str, tally: Tally) -> Iterator[Event]:
    for message in messages:
        parts = [part for part in objects_in(message.get("parts")) if part]
        tally.unknown_rows += sum(part.get("type") not in ("tool", *_STEPS, *_BOOKKEEPING) for part in parts)
        match message.get("info"):
            case {"role": "user", "time": {"created": stamp}}:
                yield from _user_turn(parts, cwd, seconds(stamp))
            case {"role": "assistant", "time": {"created": stamp}}:
                for part in parts:
                    yield from _tool(part, cwd, seconds(stamp))
            case info if info:
                tally.unknown_rows += 1


def _user_turn(parts: list[Row], cwd: str, time: float) -> Iterator[Event]:
    own = (part for part in parts if part.get("type") == "text" and not part.get("synthetic"))
    text = "\n".join(text_or_none(part.get("text")) or "" for part in own)
    # A fork gives its copies new ids, and keeps their times.
    if skill := _SKILL_TEXT.search(text):
        yield SkillLoad(str(time), time, skill[1])
    elif said := typed(
        text[1:-1].replace('\\"', '"') if _QUOTED.fullmatch(text) else text
    ):  # `run` quotes its argument
        yield Prompt(str(time), time, said, cwd)


def _tool(part: Row, cwd: str, time: float) -> Iterator[Event]:
    key = f"{time} {part.get('callID')}"
    match part.get("state"):
        case {"status": "error", "error": str(error)} if error.startswith(_REFUSAL):
            yield Prompt(key, time, typed(error.removeprefix(_REFUSAL)), cwd)
        case {"status": "completed", "input": given}:
            # The diffs in a result have lost their indentation, so the call is read instead.
            match part.get("tool"), given:
                case "skill", {"name": str(name)}:
                    yield SkillLoad(key, time, name)
                case "write", {"filePath": str(path), "content": str(after)}:
                    yield Edit(time, absolute(path, cwd), after=after)
                case "edit", {"filePath": str(path), "oldString": str(old), "newString": str(new)}:
                    yield Edit(time, absolute(path, cwd), (Replacement(old, new, given.get("replaceAll") is True),))
                case "apply_patch", {"patchText": str(patch)}:
                    yield from edits_in_patch(patch, cwd, time)
