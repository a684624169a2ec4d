"""Rebuilding whole files from logs, most of which record only the lines that changed."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain

from skillctl._core.errors import SkillctlError
from skillctl._core.git import GitFailed
from skillctl._core.repository import Project
from skillctl._core.text import plain
from skillctl.learn.mine.changes import SNAPSHOT_BYTES, UnusableFile, read_text
from skillctl.skills.hosts.logs.events import Edit, Replacement

_COMMITS_TRIED = 3


class Rebuilder:
    """Completes an edit from the session's own earlier edits, the commits around its time, or the work tree."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def sides(self, edit: Edit, path: str, last_seen: str | None) -> tuple[str, str] | None:
        """Return a file before and after an edit, or None if no known version of it fits."""
        known = [plain(text) for text in (edit.before, last_seen) if text is not None]
        earlier = chain(known, self._committed(path, edit.time, direction=-1))
        if edit.after is not None:
            return _usable(next(earlier, ""), plain(edit.after))
        forward = [Replacement(plain(r.old), plain(r.new), r.everywhere, r.line) for r in edit.replacements]
        for before in earlier:
            if (after := replaced(before, forward)) is not None:
                return _usable(before, after)
        backward = [Replacement(r.new, r.old, r.everywhere, r.line) for r in reversed(forward)]
        for after in chain(self._committed(path, edit.time, direction=1), self._on_disk(path)):
            if (undone := replaced(after, backward)) is not None:
                return _usable(undone, after)
        return None

    @cached_property
    def _commits(self) -> list[tuple[int, str]]:
        """Those of every branch, oldest first, since nothing says which one an agent worked on."""
        lines = self._project.git.text("rev-list", "--all", "--timestamp", "--reverse").splitlines()
        return sorted(((int(time), commit) for time, commit in map(str.split, lines)), key=lambda pair: pair[0])

    def _committed(self, path: str, time: float, direction: int) -> Iterator[str]:
        now = bisect_right(self._commits, time, key=lambda pair: pair[0])
        start = now if direction > 0 else max(now - _COMMITS_TRIED, 0)
        nearest = self._commits[start : now + _COMMITS_TRIED if direction > 0 else now][::direction]
        for _, commit in nearest:
            # Asking for a file that is not there would end git's reader of objects, and a new one is slow to start.
            if path in self._project.git.at(commit).list(path):
                with suppress(UnusableFile, GitFailed):
                    yield plain(read_text(self._project.git, f"{commit}:{path}", path))

    def _on_disk(self, path: str) -> Iterator[str]:
        with suppress(SkillctlError, OSError, UnicodeDecodeError):
            if self._project.tree.is_file(path):
                yield plain(self._project.tree.read(path).decode())


def _usable(before: str, after: str) -> tuple[str, str] | None:
    try:
        sizes = [len(side.encode()) for side in (before, after)]
    except UnicodeEncodeError:  # JSON can hold half a character
        return None
    return (before, after) if max(sizes) <= SNAPSHOT_BYTES and "\0" not in before + after else None


def replaced(text: str, replacements: Sequence[Replacement]) -> str | None:
    for one in replacements:
        if one.old not in text or (text and not one.old):
            return None
        if one.everywhere:
            text = text.replace(one.old, one.new)
        else:
            start = min(_places(text, one.old), key=lambda place: abs(place[1] - one.line))[0]
            text = text[:start] + one.new + text[start + len(one.old) :]
    return text


def _places(text: str, wanted: str) -> Iterable[tuple[int, int]]:
    """Yield the offset and the line of each occurrence."""
    last = line = 0
    start = text.find(wanted)
    while start >= 0:
        line += text.count("\n", last, start)
        yield start, line
        last, start = start, text.find(wanted, start + 1)
