"""Codex's logs: `sessions/YEAR/MONTH/DAY/rollout-*.jsonl`, one for each thread."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from skillctl.skills.hosts.logs.events import Edit, Event, Log, Prompt, SkillLoad
from skillctl.skills.hosts.logs.hunks import absolute, replacements_in
from skillctl.skills.hosts.logs.rows import Row, Tally, json_rows, objects_in, seconds, text_or_none, typed

_BOOKKEEPING = frozenset(
    """compacted event_msg inter_agent_communication_metadata response_item session_meta token_usage_record
    world_state""".split()  # noqa: SIM905
)
_AFTER_EDITOR_CONTEXT = "## My request for Codex:"
_NAMED_SKILL = re.compile(r"<skill>\s*<name>([^<\n]+)</name>")
_SKILL_FILE = re.compile(r"([^/\\]+)[/\\]SKILL\.md$")


def default_places() -> list[Path]:
    home = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")
    return [home / "sessions", home / "archived_sessions"]


def log_from(row: Row, path: Path, tally: Tally) -> Log | None:
    """Open the file as a log, if `row` shows that it is one of this host's."""
    match row:
        case {"type": "session_meta", "payload": {"cwd": str(cwd)} as meta}:
            return Log(
                "codex",
                str(meta.get("id", path.stem)),
                cwd,
                seconds(row.get("timestamp")),
                path.stat().st_size,
                lambda: _events(path, cwd, tally),
                parent=text_or_none(meta.get("parent_thread_id") or meta.get("forked_from_id")),
                is_subagent=isinstance(meta.get("source"), dict) and "subagent" in meta["source"],
            )
    return None


def _events(path: Path, cwd: str, tally: Tally) -> Iterator[Event]:
    turn = ""
    for row in json_rows(path, tally):
        match row:
            case {"type": "turn_context", "payload": dict(context)}:
                cwd, turn = text_or_none(context.get("cwd")) or cwd, str(context.get("turn_id", ""))
            case {"type": "event_msg", "payload": {"type": "item_completed", "item": dict(item)}}:
                yield from _item(item, cwd, seconds(row.get("timestamp")), turn)
            # The same, as a thread in the "legacy" history mode records it.
            case {"type": "event_msg", "payload": {"type": "user_message" | "patch_apply_end"} as item}:
                yield from _item(item, cwd, seconds(row.get("timestamp")), turn)
            case {"type": "response_item", "payload": {"role": "user", "content": [{"text": str(text)}]} as message}:
                if named := _NAMED_SKILL.match(text):
                    time = seconds(row.get("timestamp"))
                    yield SkillLoad(str(message.get("id", time)), time, named[1])
            case {"type": str(kind)} if kind in _BOOKKEEPING:
                pass
            case _:
                tally.unknown_rows += 1


def _item(item: Row, cwd: str, time: float, turn: str) -> Iterator[Event]:
    key = str(item.get("id") or turn or time)
    match item:
        case {"type": "UserMessage" | "user_message"}:
            parts = (text_or_none(part.get("text")) or "" for part in objects_in(item.get("content")))
            text = text_or_none(item.get("message")) or "\n".join(parts)
            if said := typed(text.rpartition(_AFTER_EDITOR_CONTEXT)[2]):
                yield Prompt(key, time, said, cwd)
        case {"changes": dict(changes), "status": "completed"} | {"changes": dict(changes), "success": True}:
            for name, change in changes.items():
                yield from _edit(absolute(name, cwd), change, time)
        case {"type": "CommandExecution", "status": "completed", "parsed_cmd": steps}:
            paths = (str(step.get("path")) for step in objects_in(steps) if step.get("type") == "read")
            for name in dict.fromkeys(found[1] for found in map(_SKILL_FILE.search, paths) if found):
                # It reads a long file in parts, so the turn stands for the load.
                yield SkillLoad(f"{turn or key} {name}", time, name)


def _edit(path: str, change: object, time: float) -> Iterator[Edit]:
    match change:
        case {"type": "add", "content": str(content)}:
            yield Edit(time, path, after=content)
        case {"unified_diff": str(diff), "move_path": str(moved_to)}:
            yield Edit(time, moved_to, replacements_in(diff), old_path=path)
        case {"unified_diff": str(diff)}:
            yield Edit(time, path, replacements_in(diff))
