"""Atomic writes: the old state or the new one remains, whenever the process dies."""

import os
import shutil
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

from skillctl._core.filetree import DiskTree, Files, Kind, digest_files, read_dir
from skillctl._core.layout import CANDIDATES, PRIVATE, inside, is_under, may_hold_work
from skillctl._core.text import digest
from skillctl._core.worktrees import lock_file, lock_worktree

_LONGEST_NAME = 240  # bytes; file systems allow 255, and a draft's name is longer than its file's


def write_file(path: Path, data: bytes) -> None:
    """Create or replace a file, keeping its permissions."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = _temporary_path(path, "new")
    try:
        draft.unlink(missing_ok=True)
        with draft.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def fill_dir(directory: Path, files: Files) -> None:
    """Write files into a directory that nothing else reads yet."""
    directory.mkdir(parents=True, exist_ok=True)
    for name, file in files.items():
        path = inside(directory, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if file.kind is Kind.LINK:
            _write_symlink(path, file.data)
            continue
        path.write_bytes(file.data)
        if file.kind is Kind.EXECUTABLE:
            path.chmod(path.stat().st_mode | 0o111)


def replace_dir(directory: Path, files: Files) -> None:
    """Make `directory` hold exactly `files`. Readers call `recover_dir` first, as the swap takes two renames."""
    recover_dir(directory)
    draft, old = _temporary_path(directory, "new"), _temporary_path(directory, "old")
    for leftover in (draft, old):
        shutil.rmtree(leftover, ignore_errors=True)
    try:
        fill_dir(draft, files)
        if directory.exists():
            directory.rename(old)
        _put_in_place(draft, directory)
    finally:
        recover_dir(directory)
        for leftover in (old, draft):
            shutil.rmtree(leftover, ignore_errors=True)


def recover_dir(directory: Path) -> None:
    """Finish a swap that stopped between its renames: only then do both halves exist, and the new one is whole."""
    draft, old = _temporary_path(directory, "new"), _temporary_path(directory, "old")
    if not directory.exists() and old.exists() and draft.exists():
        _put_in_place(draft, directory)


def recover_dirs(parent: Path) -> None:
    """Recover every directory in `parent`, for a reader that is about to list it."""
    for draft in parent.glob(_temporary_path(Path("*"), "new").name):
        recover_dir(parent / draft.stem.removeprefix("."))


def remove_dir(directory: Path) -> None:
    """Remove a directory so that it is never seen half empty, and the copies of it that killed runs left."""
    recover_dir(directory)
    for role in ("old", "new", "gone"):
        shutil.rmtree(_temporary_path(directory, role), ignore_errors=True)
    if directory.exists():
        trash = _temporary_path(directory, "gone")
        directory.rename(trash)
        shutil.rmtree(trash)


def back_up(parent: Path, files: Files) -> Path:
    """Copy files into a subdirectory of `parent` that is named after their content, and return it."""
    name = digest_files(files)[:12]
    directories = (parent / (f"{name}-{attempt}" if attempt else name) for attempt in count())
    # An earlier backup may have been edited since.
    directory = next(
        directory for directory in directories if not directory.exists() or read_dir(DiskTree(directory), "") == files
    )
    if not directory.exists():
        replace_dir(directory, files)
    return directory


def nested_repository(directory: Path) -> Path | None:
    """Find a `.git` below `directory`. Listings skip it, so no backup would hold it."""
    return next(directory.rglob(".git"), None)


def private_path(root: Path, path: str) -> Path:
    """Prepare a path under `candidates/` or `.local/`: keep it out of git, and safe from `git worktree remove`."""
    if may_hold_work(path):
        lock_worktree(root)
    directory = next(directory for directory in PRIVATE if is_under(path, directory))
    target, ignore = inside(root, path), inside(root, f"{directory}/.gitignore")
    if path == CANDIDATES and lock_file(root):
        return target  # nothing locks this worktree yet, so git must see a candidate that is made by hand
    if not ignore.exists() or ignore.read_bytes().strip() != b"*":
        # A run that holds no lock may be writing the same file.
        with suppress(FileExistsError, FileNotFoundError):
            write_file(ignore, b"*\n")
    return target


def _write_symlink(path: Path, target: bytes) -> None:
    """Create a symlink. Where Windows allows none, write a file that holds the target, as git does."""
    if sys.platform != "win32":
        path.symlink_to(os.fsdecode(target))
        return
    try:
        path.symlink_to(Path(os.fsdecode(target)))  # Windows follows only backslashes
    except OSError:
        path.write_bytes(target)


def _put_in_place(draft: Path, directory: Path) -> None:
    try:
        draft.rename(directory)
    except FileNotFoundError:
        if not directory.exists():  # or else a reader, who holds no lock, has finished the swap
            raise


def _temporary_path(path: Path, role: str) -> Path:
    # A fixed name lets a rerun clear what a killed run left.
    name = path.name if len(os.fsencode(path.name)) <= _LONGEST_NAME else digest(os.fsencode(path.name))
    return path.with_name(f".{name}.skillctl-{role}")
