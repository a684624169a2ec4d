"""One read-only view of files, whether they are on disk, in memory, in the index or in a commit."""

import errno
import io
import os
import stat
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Protocol

from skillctl._core import limits
from skillctl._core.errors import BadInput
from skillctl._core.layout import ancestors, inside, is_under
from skillctl._core.text import digest


class Kind(StrEnum):
    """The type of a file. The values are git's modes."""

    FILE = "100644"
    EXECUTABLE = "100755"
    LINK = "120000"


@dataclass(frozen=True)
class File:
    data: bytes
    """For a symlink, its target."""
    kind: Kind = Kind.FILE


Files = Mapping[str, File]


class Tree(Protocol):
    """A read-only set of files, by their POSIX paths from its root."""

    def list(self, under: str = "") -> dict[str, Kind]:
        """List every file at or below `under`, sorted, by its path from the root. Symlinks are never followed."""

    def read(self, path: str) -> bytes:
        """Return a file's bytes or a symlink's target. Raises FileNotFoundError, or BadInput past the size limit."""

    def is_dir(self, path: str) -> bool: ...

    def find(self, names: tuple[str, ...]) -> Collection[str]:
        """Return the files, at any depth, that have one of these names in any letter case."""


_SKIPPED_NAMES = frozenset({".git", "__pycache__", ".DS_Store", "Thumbs.db"})


@dataclass(frozen=True)
class DiskTree:
    """A directory on disk, as a `Tree`."""

    root: Path

    def list(self, under: str = "") -> dict[str, Kind]:
        mode = self._mode(under)
        if not mode or stat.S_ISLNK(mode):
            return {under: Kind.LINK} if mode else {}
        inside(self.root, under)
        return dict(sorted(self._walk(under, 0))) if stat.S_ISDIR(mode) else {under: _kind(mode)}

    def read(self, path: str) -> bytes:
        target = self._name(path)
        status = os.lstat(target)
        if stat.S_ISLNK(status.st_mode):
            return os.fsencode(Path(target).readlink().as_posix())
        check_size(path, status.st_size)
        with io.FileIO(target) as file:
            return file.readall()

    def is_dir(self, path: str) -> bool:
        return stat.S_ISDIR(self._mode(path))

    def find(self, names: tuple[str, ...]) -> Collection[str]:
        return named(self.list(), names)

    def is_file(self, path: str) -> bool:
        return stat.S_ISREG(self._mode(path))

    def _name(self, path: str) -> str:
        """Return the file's path on disk, without a trailing slash, which would follow a symlink.

        It is a string because a `Path` takes longer to make than a file to read.
        """
        return str(self.root).rstrip("/") + "/" + "/".join([part for part in path.split("/") if part not in ("", ".")])

    def _mode(self, path: str) -> int:
        """Return the file's mode, or 0 if there is no such file."""
        try:
            return os.lstat(self._name(path)).st_mode
        except ValueError:  # a name that no file can have
            return 0
        except OSError as error:
            # EINVAL is Windows' answer to a name with a character such as `*` or `?`.
            if error.errno not in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.EINVAL):
                raise
            return 0

    def _walk(self, directory: str, depth: int) -> Iterator[tuple[str, Kind]]:
        if depth > limits.DIR_DEPTH:
            raise BadInput(directory, 1, f"directories nest more than {limits.DIR_DEPTH} deep", "Flatten them.")
        with os.scandir(self._name(directory)) as entries:
            for entry in entries:
                path = f"{directory}/{entry.name}" if directory else entry.name
                if entry.name in _SKIPPED_NAMES:
                    continue
                if entry.is_dir(follow_symlinks=False):
                    yield from self._walk(path, depth + 1)
                elif entry.is_symlink() or entry.is_file():
                    yield path, _kind(entry.stat(follow_symlinks=False).st_mode)


@dataclass(frozen=True)
class MemoryTree:
    """Files in memory, as a `Tree`."""

    files: Files

    def list(self, under: str = "") -> dict[str, Kind]:
        return {path: file.kind for path, file in sorted(self.files.items()) if is_under(path, under)}

    def read(self, path: str) -> bytes:
        if path not in self.files:
            raise FileNotFoundError(path)
        return self.files[path].data

    def is_dir(self, path: str) -> bool:
        return any(name.startswith(f"{path}/") for name in self.files)

    def find(self, names: tuple[str, ...]) -> Collection[str]:
        return named(self.files, names)


def named(paths: Iterable[str], names: Collection[str]) -> list[str]:
    """Return the paths that end in one of these file names, in any letter case."""
    wanted = {name.lower() for name in names}
    return sorted(path for path in paths if path.rpartition("/")[2].lower() in wanted)


def is_real_dir(tree: Tree, directory: str) -> bool:
    """Whether a directory exists, and no symlink leads to it. `.claude` is often a symlink to `.agents`."""
    if not isinstance(tree, DiskTree):
        return tree.is_dir(directory)
    return all(tree.is_dir(part) for part in (*reversed([*ancestors(directory)][:-1]), directory))


def read_dir(tree: Tree, directory: str) -> dict[str, File]:
    """Read the files below `directory`, by their path from it."""
    prefix = f"{directory}/" if directory else ""
    kinds = {path: kind for path, kind in tree.list(directory).items() if path != directory}
    return {
        path.removeprefix(prefix): File(data, kinds[path]) for path, data in read_all(tree, kinds, directory).items()
    }


def read_all(tree: Tree, paths: Collection[str], directory: str) -> dict[str, bytes]:
    """Read files that are needed together, within the size limits for one directory."""
    files, size = {}, 0
    for path in paths:
        files[path] = tree.read(path)
        size += len(files[path])
        if len(paths) > limits.DIR_FILES or size > limits.DIR_BYTES:
            bounds = f"{limits.DIR_FILES:,} files or {limits.DIR_BYTES // limits.MEGABYTE} MB"
            raise BadInput(
                directory or ".", 1, f"the directory holds more than {bounds}", "Keep what is bulky elsewhere."
            )
    return files


def placed(files: Files, directory: str) -> dict[str, File]:
    """Put `directory` before each path, which undoes `read_dir`."""
    return {f"{directory}/{path}": file for path, file in files.items()}


def digest_files(files: Files) -> str:
    """Return a digest of the files. It ignores CRLF and the executable bit, which differ between checkouts."""
    return digest("".join(f"{digest(os.fsencode(path))} {digest(files[path].data)}\n" for path in sorted(files)))


def check_size(path: str, size: int, limit: int = limits.FILE_BYTES) -> None:
    """Raise BadInput if a file is larger than `limit`."""
    if size > limit:
        message = f"the file has {size / limits.MEGABYTE:.1f} MB; the limit is {limit // limits.MEGABYTE} MB"
        raise BadInput(path, 1, message, "Split it, or keep it elsewhere.")


def _kind(mode: int) -> Kind:
    if stat.S_ISLNK(mode):
        return Kind.LINK
    return Kind.EXECUTABLE if mode & stat.S_IXUSR else Kind.FILE
