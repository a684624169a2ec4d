"""Files before and after a fix, read from git."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from skillctl._core import layout
from skillctl._core.errors import BadInput, SkillctlError, WrongUsage
from skillctl._core.filetree import Kind
from skillctl._core.git import Git, GitFailed
from skillctl._core.limits import MEGABYTE
from skillctl._core.text import plain
from skillctl.learn.conventions.comments import SUGGESTION
from skillctl.learn.mine.edits import LineEdit, edits_between
from skillctl.learn.mine.noise import is_machine_path
from skillctl.skills.fix.generated import is_generated

SNAPSHOT_BYTES = MEGABYTE // 2
"""Evidence holds whole files, and people review it."""
_PLAIN_FILES = (Kind.FILE, Kind.EXECUTABLE)
_NOT_AN_EDIT = {"A": "it is a new file", "D": "it was deleted", "U": "it has a merge conflict"}


_SOMEONE = "someone"
_CODE = re.compile(r"(```.*?```|`[^`\n]*`)", re.DOTALL)
_ADDRESS = re.compile(r"<?(?<![\w.+-])[\w.+-]+@(?:[\w-]+\.)+[a-z]{2,}\b>?", re.IGNORECASE)
_MENTION = re.compile(r"(?<![\w@/])@[a-z\d][a-z\d-]*(?![\w/(-]|\.\w)", re.IGNORECASE)
_GREETING = re.compile(r"\A(\s*@[a-z\d-]+[,:]?\s)+", re.IGNORECASE)
_TRAILER = re.compile(r"\b[a-z]+(-[a-z]+){0,3}-by:.*", re.IGNORECASE)
_PULL_NUMBER = re.compile(r"\s?\(#\d+\)$")


@dataclass(frozen=True)
class FixOrigin:
    """Where a fix was made. `old` and `new` name commits or trees."""

    old: str
    new: str
    label: str
    correction: str = ""


@dataclass(frozen=True)
class FileFix:
    path: str
    before: str
    after: str
    edits: tuple[LineEdit, ...]
    origin: FixOrigin
    old_path: str


@dataclass(frozen=True)
class Skipped:
    path: str
    reason: str


class UnusableFile(Exception):
    """A file that can't be evidence, and why."""


@dataclass(frozen=True)
class DiffEntry:
    """One entry of a diff."""

    status: str
    path: str
    old_path: str
    old_blob: str
    new_blob: str
    is_plain_file: bool


def commit_origin(git: Git, revision: str) -> FixOrigin:
    """Compare a commit with its first parent, so that a merge stands for all that it brought in."""
    if ".." in revision and git.resolve(revision) is None:
        raise WrongUsage(f"{revision} is a range, and --commit takes one commit", "Run this once for each commit.")
    commit = _head(git) if revision == "HEAD" else git.commit_of(revision)
    parent = git.resolve(f"{commit}^")
    if parent is None:
        raise SkillctlError(
            f"{revision} has no parent here, so no file has a state before it",
            "Name a later commit. In a shallow clone, run `git fetch --unshallow` first.",
        )
    facts = git.run("log", "-1", "--no-show-signature", "--encoding=UTF-8", "--format=%an%x00%s%x00%b", commit, "--")
    author, subject, body = facts.decode(errors="replace").split("\0", 2)
    if subject.startswith("Merge pull request"):  # GitHub puts the title below, and an account's name here
        subject = body.strip().partition("\n")[0]
    return FixOrigin(parent, commit, f"commit {commit}", correction_from(subject, author))


def index_origin(git: Git) -> FixOrigin:
    return FixOrigin(_head(git), git.text("write-tree"), "staged changes")


def diff_entries(git: Git, origin: FixOrigin) -> list[DiffEntry]:
    fields = iter(git.fields("diff-tree", "-r", "-z", "--find-renames", origin.old, origin.new))
    touched = []
    for facts in fields:
        old_mode, new_mode, old_blob, new_blob, status = facts.removeprefix(":").split()
        old_path = next(fields)
        path = next(fields) if status.startswith("R") else old_path
        is_plain_file = old_mode in _PLAIN_FILES and new_mode in _PLAIN_FILES
        touched.append(DiffEntry(status[0], path, old_path, old_blob, new_blob, is_plain_file))
    return touched


def read_changes(git: Git, origin: FixOrigin, under: Sequence[str] = ()) -> tuple[list[FileFix], list[Skipped]]:
    """Read the edited text files at or below any of `under`, and list what else changed there."""
    changes, skipped = [], []
    for touched in diff_entries(git, origin):
        if is_own_record(touched.path) or not is_within(touched.path, under):
            continue
        try:
            changes.append(_read_change(git, origin, touched, is_named=touched.path in under))
        except UnusableFile as reason:
            skipped.append(Skipped(touched.path, str(reason)))
    return changes, skipped


def read_text(git: Git, blob: str, path: str) -> str:
    """Read a file that can be a snapshot, or raise `UnusableFile`."""
    too_large = UnusableFile(f"it is larger than {SNAPSHOT_BYTES // 1024} KB")
    try:
        data = git.blob(blob, path)
        text = data.decode()
    except BadInput:
        raise too_large from None
    except GitFailed:
        raise UnusableFile("the clone lacks its content; run `git fetch`") from None
    except UnicodeDecodeError:
        raise UnusableFile("it is binary, or not UTF-8") from None
    if len(data) > SNAPSHOT_BYTES:
        raise too_large
    if "\0" in text:
        raise UnusableFile("it is binary, or not UTF-8")
    return text


def file_type(path: str) -> str:
    """Return the suffix, or the name of a file such as `Makefile`."""
    return path.rpartition("/")[2].rpartition(".")[2]


@lru_cache(maxsize=1 << 14)
def is_evidence_path(path: str) -> bool:
    return path.isprintable() and not is_machine_path(path) and not is_own_record(path)


def is_own_record(path: str) -> bool:
    """Say whether a path is one of skillctl's own records, which would teach nothing."""
    return is_within(path, (layout.RECEIPTS, layout.HOLDOUTS, layout.LIBRARY))


def is_within(path: str, directories: Iterable[str]) -> bool:
    """Say whether a path is under any of the directories. None means everywhere."""
    return not directories or any(layout.is_under(path, directory) for directory in directories)


def correction_from(text: str, author: str = "") -> str:
    """Remove people's names and addresses from a message. Inside code, `@name` is a decorator or scope, and stays."""
    text = _ADDRESS.sub(_SOMEONE, _TRAILER.sub("", _GREETING.sub("", plain(text))))
    if " " in author.strip():  # a one-word name, such as "test", is too often an ordinary word
        text = text.replace(author, _SOMEONE)
    pieces = _CODE.split(text)
    pieces[::2] = [_MENTION.sub(_SOMEONE, prose) for prose in pieces[::2]]
    return _PULL_NUMBER.sub("", "".join(pieces).strip())


def correction_from_review(body: str) -> str:
    """Extract a reviewer's words. A suggestion is in the patch already, so it is quoted only if there are none."""
    body = plain(body)
    words = correction_from(SUGGESTION.sub("", body))
    suggestion = SUGGESTION.search(body)
    if words or suggestion is None:
        return words
    code = " ".join(suggestion[2].split())
    return correction_from(f"Write `{code}`.") if code else "Remove these lines."


def _head(git: Git) -> str:
    commit = git.resolve("HEAD")
    if commit is None:
        raise SkillctlError("this branch has no commits yet", "Commit the files as they were, and then fix them.")
    return commit


def _read_change(git: Git, origin: FixOrigin, touched: DiffEntry, *, is_named: bool) -> FileFix:
    if touched.status in _NOT_AN_EDIT:
        raise UnusableFile(_NOT_AN_EDIT[touched.status])
    if not touched.path.isprintable():
        raise UnusableFile("its name has a control character, or is not UTF-8")
    if not touched.is_plain_file:
        raise UnusableFile("it is a link or a submodule")
    before = read_text(git, touched.old_blob, touched.path)
    after = read_text(git, touched.new_blob, touched.path)
    if not is_named and (is_machine_path(touched.path) or is_generated(before)):
        raise UnusableFile("it looks generated; name it to record it anyway")
    if plain(before) == plain(after):
        raise UnusableFile("only its name, mode or line endings changed")
    return FileFix(touched.path, before, after, tuple(edits_between(before, after)), origin, touched.old_path)
