"""The edits of a whole history, from one streamed `git log`."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from io import BufferedReader
from itertools import count
from typing import IO, cast

from skillctl._core.git import Git, GitFailed
from skillctl._core.limits import MEGABYTE
from skillctl.learn.mine.edits import LineEdit, split_hunk

COMMIT_LINES = 20_000
"""Past this many lines of edits, the rest of a commit's files are not read."""
_MOST_FAILURES = 50
_DIFF_BYTES = 2 * MEGABYTE
_SECTION = b"\ndiff --git "
"""Starts each file's diff and, by the format below, each commit, so that one split finds both."""
_HEADER, _OVERSIZED = b"\x01", b"\x02"

# Each setting that could change the output is overridden. The indicators keep a removed `-- a` apart from a header.
_DIFF_OPTIONS = (
    *("--patch", "--unified=0", "--inter-hunk-context=0", "--diff-algorithm=myers", "--find-renames"),
    *("--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--ignore-submodules"),
    *("--src-prefix=a/", "--dst-prefix=b/", "--output-indicator-old=<", "--output-indicator-new=>"),
    *("--diff-filter=ADMR", "--format=%ndiff --git %x01%H%x01%P%x01%ct%x01%an%x01%aN%x01%ae%x01%s"),
)
_LOG_OPTIONS = ("--no-show-signature", "--no-notes", "--no-follow", "--encoding=UTF-8")
_OLD_LINE, _NEW_LINE = re.compile(rb"\n<(.*)"), re.compile(rb"\n>(.*)")
_REVERTS = re.compile(r"This reverts commit ([0-9a-f]{40,64})")


@dataclass(frozen=True)
class HistoryScope:
    """Which part of the history is read."""

    since: int | None
    """Seconds since 1970."""
    paths: Sequence[str]
    excludes: Callable[[str], bool]

    @property
    def arguments(self) -> list[str]:
        since = [] if self.since is None else [f"--max-age={self.since}"]
        return ["--no-merges", "--full-history", *since, "HEAD", "--", *(path or "." for path in self.paths)]


@dataclass(slots=True)
class FileDiff:
    """One file of a commit. A file that came or went has one path for both, and no edits."""

    old_path: str
    path: str
    hunks: bytes
    """As git prints them, with `<` before each old line and `>` before each new one."""
    is_edit: bool

    @property
    def edits(self) -> list[LineEdit]:
        hunks = self.hunks.decode(errors="replace").split("\n@@") if self.is_edit else ()
        return [edit for hunk in hunks for edit in _read_hunk(hunk)]

    @property
    def erased(self) -> str:
        return b"\n".join(_OLD_LINE.findall(self.hunks)).decode(errors="replace")

    @property
    def written(self) -> str:
        return b"\n".join(_NEW_LINE.findall(self.hunks)).decode(errors="replace")

    @property
    def is_new(self) -> bool:
        return not self.is_edit and self.hunks.startswith(b" -0,0 ")


@dataclass
class Commit:
    id: str
    parent: str
    time: int
    author: str
    person: str
    """The author's name after `.mailmap`."""
    address: str
    subject: str
    files: list[FileDiff] = field(default_factory=list)
    binary_files: int = 0
    is_huge: bool = False


def count_commits(git: Git, scope: HistoryScope) -> int:
    return int(git.text("rev-list", "--count", *scope.arguments))


def reverted_commits(git: Git) -> set[str]:
    """Find reverts and what they undid. A commit whose revert was itself reverted counts again."""
    listing = git.text("log", *_LOG_OPTIONS, "--grep=This reverts commit", "--format=%x00%H%n%B", "HEAD", "--")
    dropped: set[str] = set()
    for entry in listing.split("\0")[1:]:
        commit, _, message = entry.partition("\n")
        if commit not in dropped:
            dropped |= {commit, *_REVERTS.findall(message)}
    return dropped


def read_commits(git: Git, scope: HistoryScope, notes: list[str]) -> Iterator[Commit]:
    """Yield commits, newest first, with their text files. A few whose files git lacks are passed over, with a note."""
    skip, last = 0, None
    for failures in count():
        try:
            with git.stream("log", *_LOG_OPTIONS, *_DIFF_OPTIONS, f"--skip={skip}", *scope.arguments) as stream:
                _widen(stream)
                for commit in _parse_log(cast(BufferedReader, stream)):
                    last = commit.id
                    yield commit
        except GitFailed as error:
            if failures == _MOST_FAILURES or "unable to read" not in error.message:
                raise
            # git stops either within the last commit that it named, or before it names the next.
            skip = max(skip, git.text("rev-list", *scope.arguments).split().index(last) if last else 0) + 1
        else:
            if failures:
                notes.append("This clone lacks the content of some files, so their commits were not read in full.")
            return


def _widen(pipe: IO[bytes]) -> None:
    """Let git run further ahead, as some commits are slow for it and others for us."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # past a user's limit
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, MEGABYTE)


def _parse_log(stream: BufferedReader) -> Iterator[Commit]:
    commit, lines = None, 0
    for section in _sections(stream):
        if section.startswith(_HEADER):
            if commit:
                yield commit
            commit, lines = _read_header(section), 0
        elif not commit or commit.is_huge or section.startswith(_OVERSIZED):
            continue
        elif diff := _read_file(section):
            lines += diff.hunks.count(b"\n") if diff.is_edit else 0
            commit.is_huge = lines >= COMMIT_LINES
            commit.files += [] if commit.is_huge else [diff]
        else:
            commit.binary_files += b"\nBinary files a/" in section and b" and b/" in section
    if commit:
        yield commit


def _sections(stream: BufferedReader) -> Iterator[bytes]:
    rest = b""
    while block := stream.read1(MEGABYTE):
        *whole, rest = (rest + block).split(_SECTION)
        yield from whole
        if len(rest) > _DIFF_BYTES:  # no evidence is this large, so keep only what may start the next section
            rest = _OVERSIZED + rest[-len(_SECTION) :]
    yield rest


def _read_header(section: bytes) -> Commit:
    _, commit_id, parent, time, author, person, address, subject = section.decode(errors="replace").split("\x01", 7)
    return Commit(commit_id, parent, int(time or 0), author, person, address, subject.strip())


def _read_file(section: bytes) -> FileDiff | None:
    head, _, hunks = section.partition(b"\n@@")
    if not hunks or b" 120000\n" in head:  # that mode is a link's
        return None
    *_, old_name, new_name = head.split(b"\n")
    paths = [_path(name) for name in (old_name, new_name) if name.startswith((b"--- a/", b"+++ b/"))]
    # git quotes a name with a control character in it
    if not paths or b'"' in (old_name[4:5], new_name[4:5]):
        return None
    return FileDiff(paths[0], paths[-1], hunks, is_edit=len(paths) == 2)


def _read_hunk(hunk: str) -> Iterable[LineEdit]:
    """Split a hunk, which has its old lines first, with a few searches and none for each line."""
    rest, has_new, new = hunk.rstrip("\n").partition("\n>")
    header, has_old, old = rest.partition("\n<")
    return split_hunk(header, _side(old, "\n<") if has_old else "", _side(new, "\n>") if has_new else "")


def _side(marked: str, mark: str) -> str:
    lines, has_no_end, _ = marked.partition("\n\\")  # "No newline at end of file"
    return lines.replace(mark, "\n") + ("" if has_no_end else "\n")


def _path(name: bytes) -> str:
    return os.fsdecode(name[len("--- a/") :].removesuffix(b"\t"))
