"""The edits of a whole history, from one streamed `git log`."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from skillctl._core.git import Git
from skillctl.learn.mine.edits import LineEdit, split_hunk

COMMIT_LINES = 20_000
"""Past this many changed lines, the rest of a commit's files are not read."""

# Each setting that could change the output is overridden. The indicators keep a removed `-- a` apart from a header.
_DIFF_OPTIONS = (
    *("--patch", "--unified=0", "--inter-hunk-context=0", "--diff-algorithm=myers", "--find-renames"),
    *("--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--ignore-submodules"),
    *("--src-prefix=a/", "--dst-prefix=b/", "--output-indicator-old=<", "--output-indicator-new=>"),
    *("--diff-filter=MR", "--format=%x01%H%x01%P%x01%ct%x01%an%x01%ae%x01%s"),
)
_LOG_OPTIONS = ("--no-show-signature", "--no-notes", "--no-follow", "--encoding=UTF-8")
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


@dataclass
class FileDiff:
    old_path: str
    path: str = ""
    edits: list[LineEdit] = field(default_factory=list)


@dataclass
class Commit:
    id: str
    parent: str
    time: int
    author: str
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


def read_commits(git: Git, scope: HistoryScope) -> Iterator[Commit]:
    """Yield commits, newest first, with their modified and renamed files."""
    with git.stream("log", *_LOG_OPTIONS, *_DIFF_OPTIONS, *scope.arguments) as stream:
        for header, lines, is_huge in _split_commits(stream):
            commit_id, parent, time, author, address, subject = header.decode(errors="replace").split("\x01", 5)
            commit = Commit(commit_id, parent, int(time or 0), author, address, subject.strip(), is_huge=is_huge)
            _read_files(commit, lines)
            yield commit


def _split_commits(stream: Iterable[bytes]) -> Iterator[tuple[bytes, list[bytes], bool]]:
    header, lines = b"", list[bytes]()
    for line in stream:
        if line[0] == 1:
            if header:
                yield header, lines, len(lines) >= COMMIT_LINES
            header, lines = line[1:], []
        elif len(lines) < COMMIT_LINES:
            lines.append(line)
    if header:
        yield header, lines, len(lines) >= COMMIT_LINES


def _read_files(commit: Commit, lines: list[bytes]) -> None:
    sections = b"".join(lines).split(b"\ndiff --git ")[1:]
    for section in sections[:-1] if commit.is_huge else sections:  # the last one was cut short
        head, *hunks = section.split(b"\n@@")
        if not hunks:
            commit.binary_files += b"\nBinary files " in head
            continue
        *_, facts, old_name, new_name = head.split(b"\n")
        if facts.endswith(b" 120000"):
            continue  # a link
        if not old_name.startswith(b"--- a/") or not new_name.startswith(b"+++ b/"):
            continue  # git quotes a name with a control character in it
        diff = FileDiff(_path(old_name), _path(new_name))
        for hunk in hunks:
            diff.edits += _read_hunk(hunk)
        commit.files.append(diff)


def _read_hunk(hunk: bytes) -> Iterator[LineEdit]:
    header, *lines = hunk.decode(errors="replace").split("\n")
    old: list[str] = []
    new: list[str] = []
    side = old
    for line in filter(None, lines):
        if line[0] == "\\":  # "No newline at end of file"
            side[-1] = side[-1].removesuffix("\n")
        else:
            side = old if line[0] == "<" else new
            side.append(line[1:] + "\n")
    return split_hunk(header, old, new)


def _path(name: bytes) -> str:
    return os.fsdecode(name[len("--- a/") :].removesuffix(b"\t"))
