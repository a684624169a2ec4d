"""Finding this repository's sessions in the hosts' logs, and reading each as one stream of events."""

import heapq
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path

from skillctl._core.errors import BadInput, SkillctlError
from skillctl._core.limits import MEGABYTE
from skillctl._core.progress import Progress, silent
from skillctl._core.repository import Project
from skillctl.skills.hosts.logs import claude_code, codex, gemini, opencode
from skillctl.skills.hosts.logs.checkouts import Checkouts
from skillctl.skills.hosts.logs.events import Event, Log, Prompt, SkillLoad
from skillctl.skills.hosts.logs.rows import Tally, json_rows

_SUFFIXES = (".jsonl", ".json", ".db", ".zst")
_ROWS_TO_RECOGNISE = 200
_SQLITE = b"SQLite format 3\0"
_EXPORT = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"(?:info|messages)"')
_UNREADABLE = (OSError, sqlite3.Error, BadInput)


@dataclass(frozen=True)
class Sessions:
    """The sessions that were started in a repository. Each is a conversation with its subagents' and its forks."""

    checkouts: Checkouts
    ours: Sequence[Sequence[Log]]
    elsewhere: int
    """How many logs are of other directories."""
    tally: Tally

    def read(self, progress: Progress = silent) -> Iterator[Iterator[Event]]:
        """Yield each session's events in order of time, and report progress in megabytes."""
        total = sum(log.size for logs in self.ours for log in logs) // MEGABYTE
        steps, size = iter(progress(range(total), "Reading logs (MB)", total)), 0

        def advance(more: int) -> None:
            nonlocal size
            size += more
            while size >= MEGABYTE:
                size -= MEGABYTE
                next(steps, None)

        self.tally.on_read = advance
        for logs in self.ours:
            merged = heapq.merge(*map(self._timed_events, logs), key=itemgetter(0))
            # Two copies of a log give each event twice at one time.
            moments = (dict.fromkeys(event for _, event in moment) for _, moment in groupby(merged, itemgetter(0)))
            yield (event for moment in moments for event in moment if event)
        for _ in steps:
            pass

    def _timed_events(self, log: Log) -> Iterator[tuple[float, Event | None]]:
        yield log.started, None  # so that a session's hundreds of subagents are not all open at once
        try:
            for event in log.events():
                if not (log.is_subagent and isinstance(event, Prompt)):
                    yield event.time, event
        except _UNREADABLE:
            self.tally.unreadable_files += 1


def find_sessions(project: Project, source: Path | None = None) -> Sessions:
    """Find a repository's sessions where the hosts keep them, or else in one file or directory."""
    checkouts, tally = Checkouts.of(project), Tally()
    if source is not None and not source.is_dir():
        logs = _logs_in_named_file(source, checkouts, tally)
    else:
        hosts = (claude_code, codex, gemini, opencode)
        places = [source] if source else [place for host in hosts for place in host.default_places()]
        logs = list(_logs_under(places, checkouts, tally))
    ours = sorted((log for log in logs if checkouts.relative(log.cwd)), key=lambda log: log.started)
    return Sessions(checkouts, _by_session(ours), len(logs) - len(ours), tally)


def skill_loads(sessions: Sessions, progress: Progress = silent) -> Iterator[SkillLoad]:
    """Yield each time that an agent loaded a skill, once even where a fork repeats it."""
    seen = set()
    for events in sessions.read(progress):
        for event in events:
            if isinstance(event, SkillLoad) and event.id not in seen:
                seen.add(event.id)
                yield event


def _logs_in_named_file(path: Path, checkouts: Checkouts, tally: Tally) -> list[Log]:
    try:
        logs = _logs_in(path, checkouts, tally)
    except sqlite3.Error as error:
        raise SkillctlError(f"{path} can't be read as OpenCode's database: {error}") from None
    if not logs:
        raise SkillctlError(
            f"{path} is no session log of Claude Code, Codex, Gemini CLI or OpenCode",
            "Give a log as its host wrote it, or the output of `opencode export`, in UTF-8 and not compressed.",
        )
    return logs


def _logs_under(places: Iterable[Path], checkouts: Checkouts, tally: Tally) -> Iterator[Log]:
    for place in places:
        for path in sorted(place.rglob("*")) if place.is_dir() else [place]:
            try:
                if path.suffix in _SUFFIXES and path.is_file():
                    logs = _logs_in(path, checkouts, tally)
                    tally.unreadable_files += not logs and path.name.startswith(("rollout-", "session-"))
                    yield from logs
            except _UNREADABLE:
                tally.unreadable_files += 1


def _logs_in(path: Path, checkouts: Checkouts, tally: Tally) -> list[Log]:
    """Recognise a file by its content, since a copy may have any name."""
    with path.open("rb") as stream:
        start = stream.read(64)
    if start.startswith(_SQLITE):
        return opencode.logs_in_database(path, tally)
    if _EXPORT.match(start):
        return opencode.logs_in_export(path, tally)
    for row in islice(json_rows(path, Tally()), _ROWS_TO_RECOGNISE):
        if log := (
            codex.log_from(row, path, tally)
            or gemini.log_from(row, path, tally, checkouts.roots)
            or claude_code.log_from(row, path, tally)
        ):
            return [log]
    return []


def _by_session(logs: Sequence[Log]) -> list[list[Log]]:
    parents = {(log.host, log.id): log.parent for log in logs}
    sessions = defaultdict(list)
    for log in logs:
        line = [log.id]
        while (parent := parents.get((log.host, line[-1]))) and parent not in line:
            line.append(parent)
        sessions[log.host, line[-1]].append(log)
    return list(sessions.values())
