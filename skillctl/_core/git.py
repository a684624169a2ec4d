"""Run git, and read commits and the index as file trees.

Every git process is started by GitPython's `git.cmd.Git`. Its object and index readers are not used, because they fail
on index v4 and SHA-256 repositories.
"""

import errno
import hashlib
import os
import posixpath
import re
import sys
import weakref
from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from subprocess import PIPE, Popen, TimeoutExpired
from typing import IO, Any

from skillctl._core import layout
from skillctl._core.errors import Blocked, SkillctlError
from skillctl._core.filetree import DiskTree, Kind, check_size, named

# Paths are names, never patterns; nothing may wait for a password that nobody can type; and git speaks English.
_ENVIRONMENT = {"GIT_LITERAL_PATHSPECS": "1", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C", "LANGUAGE": "C"}
# Against a user's own settings that would change what we parse.
_SETTINGS = ("core.quotePath=false", "log.showSignature=false", "log.follow=false", "log.showRoot=true")
# Whoever reads the settings goes on to look in each of these, so one git lists them all.
_SET_UP = (layout.AGENTS, *layout.USUAL_SKILLS_DIRS)
_TREES_KEPT = 16
# A tree that has been asked for more directories than this lists itself whole.
_DIRS_LISTED = len(_SET_UP) + 8
PATTERNS = {"GIT_LITERAL_PATHSPECS": "0"}
"""The environment in which git reads pathspecs as patterns."""

if sys.platform == "win32":  # or a program in the repository, such as sh.exe, would be found before the one on PATH
    os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"


class GitFailed(Blocked):
    """A git command that exited with an error."""


@dataclass(frozen=True)
class Git:
    """Runs git commands in one directory."""

    root: Path

    def run(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        """Run git and return its stdout, or raise GitFailed."""
        code, output, stderr = self.attempt(*args, stdin=stdin, env=env)
        if code:
            raise _failure(args, stderr)
        return output

    def attempt(
        self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None, timeout: float | None = None
    ) -> tuple[int, bytes, bytes]:
        """Run git, and return its exit code, stdout and stderr. Only a timeout raises GitFailed."""
        with self.start(*args, env=env) as process:
            try:
                output, stderr = process.communicate(stdin, timeout)
            except TimeoutExpired:
                raise GitFailed(f"git gave no answer in {timeout} s") from None
            finally:
                process.terminate()  # on this signal git removes its lock files
        return process.returncode, output, stderr

    def text(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        """Run git and return its stdout as text, without the final newline."""
        return _decode(self.run(*args, stdin=stdin, env=env)).rstrip("\n")

    def ask(self, *args: str) -> str | None:
        """Run git and return its stdout as text, or None if it fails, which is how git answers no."""
        try:
            return self.text(*args)
        except GitFailed:
            return None

    def fields(self, *args: str, env: Mapping[str, str] | None = None) -> list[str]:
        """Run a command that was given `-z`, and return its NUL-separated fields."""
        return [_decode(field) for field in self.run(*args, env=env).split(b"\0") if field]

    @contextmanager
    def stream(self, *args: str) -> Iterator[IO[bytes]]:
        """Run git and yield its stdout, for output too large to hold. The reader may stop early."""
        from concurrent.futures import ThreadPoolExecutor

        with self.start(*args) as process, ThreadPoolExecutor(1) as pool:
            stderr = pool.submit(process.stderr.read)  # a full stderr pipe would stall git
            try:
                yield process.stdout
                if not process.stdout.read(1) and process.wait():
                    raise _failure(args, stderr.result())
            finally:
                process.kill()

    def start(self, *args: str, env: Mapping[str, str] | None = None) -> Any:
        """Start git, with pipes for all three streams."""
        try:
            from git import GitCommandNotFound, cmd  # here, so that a command that runs no git doesn't pay for it
        except ImportError:  # GitPython looks for git as it is imported
            raise _not_installed() from None
        if not os.access(self.root, os.X_OK):  # GitPython would run git in the current directory instead
            code = errno.EACCES if self.root.exists() else errno.ENOENT
            raise OSError(code, os.strerror(code), self.root)
        settings = (word for setting in _SETTINGS for word in ("-c", setting))
        command = [cmd.Git.GIT_PYTHON_GIT_EXECUTABLE, *settings, *args]
        runner: Any = cmd.Git(self.root)
        try:
            handle = runner.execute(command, istream=PIPE, as_process=True, env={**_ENVIRONMENT, **(env or {})})
        except GitCommandNotFound as error:
            if isinstance(error.__cause__, OSError) and error.__cause__.errno != errno.ENOENT:
                raise error.__cause__ from None  # on Windows, GitPython calls every failure to start "not found"
            raise _not_installed() from None
        process, handle.proc = handle.proc, None  # or the handle would end the process as soon as it is dropped
        return process

    def resolve(self, revision: str) -> str | None:
        """Return the id of the commit that a revision names, or None."""
        return self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")

    def commit_of(self, revision: str) -> str:
        """Return the id of the commit that a revision names, or raise."""
        commit = self.resolve(revision)
        if commit is None:
            raise SkillctlError(
                f"git doesn't know the revision {revision!r}",
                "Check its spelling and fetch it. In GitHub Actions, check out with `fetch-depth: 0`.",
            )
        return commit

    def is_ancestor(self, older: str, newer: str) -> bool:
        return self.ask("merge-base", "--is-ancestor", older, newer) is not None

    def at(self, revision: str) -> "GitTree":
        """Return a commit's files. The last few trees are cached, since a commit never changes."""
        commit = revision if revision in self._trees else self.commit_of(revision)
        tree = self._trees.setdefault(commit, GitTree(self, commit))
        if len(self._trees) > _TREES_KEPT:
            del self._trees[next(iter(self._trees))]
        return tree

    def index(self) -> "GitTree":
        """Return the staged files. In a hook, git's own GIT_INDEX_FILE is inherited and honoured."""
        return GitTree(self, None)

    def staged_paths(self) -> list[str]:
        """List the paths that the commit adds, changes or deletes."""
        return self.fields("diff", "--cached", "--name-only", "--no-renames", "-z")

    def changed_since(self, revision: str) -> list[str]:
        """List the tracked paths where the work tree differs from its merge base with `revision`."""
        return self.fields("diff", "--name-only", "--no-renames", "-z", self.fork_point(revision), "--")

    def fork_point(self, revision: str) -> str:
        """Return the merge base with HEAD, or `revision` itself where a shallow clone hides that."""
        commit = self.commit_of(revision)
        return self.ask("merge-base", commit, "HEAD") or commit

    def project_files(self, *under: str) -> list[str]:
        """List tracked files, and untracked ones that aren't ignored."""
        return sorted(set(self.fields("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *under)))

    def blob(self, name: str, path: str) -> bytes:
        """Read an object from one long-lived `cat-file`. `path` is for messages."""
        process = self._cat_file
        process.stdin.write(f"{name}\n".encode())
        process.stdin.flush()
        header = process.stdout.readline().split()
        try:
            if len(header) != 3:
                raise GitFailed(f"git has no content for {path}", "Run `git fetch`, or `git fsck` to look for damage.")
            check_size(path, int(header[2]))
        except SkillctlError:
            # It may have died, as in a partial clone that is offline, or hold an answer that nobody will read.
            _end(self.__dict__.pop("_cat_file"))
            raise
        return bytes(process.stdout.read(int(header[2]) + 1)[:-1])

    @cached_property
    def _trees(self) -> dict[str, "GitTree"]:
        return {}

    @cached_property
    def _cat_file(self) -> Any:
        process = self.start("cat-file", "--batch")
        weakref.finalize(self, _end, process)
        return process


@dataclass(frozen=True)
class WorkTree(DiskTree):
    """A repository's files on disk."""

    def find(self, names: tuple[str, ...]) -> Collection[str]:
        """Find files by name through git, which skips what is ignored, submodules and other work trees."""
        listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *at_any_depth(names))
        paths = named(set(Git(self.root).fields(*listing, env=PATTERNS)), names)
        return [path for path in paths if self._mode(path)]


class GitTree:
    """A commit, or the index when `commit` is None, as a `Tree`. Submodules are left out."""

    def __init__(self, git: Git, commit: str | None) -> None:
        self.git = git
        self.commit = commit
        self._blobs: dict[str, str] = {}
        self._listings: dict[str, Sequence[tuple[str, Kind]]] = {}
        self._found: dict[tuple[str, ...], Collection[str]] = {}

    def list(self, under: str = "") -> dict[str, Kind]:
        """List files as `Tree.list` does. One listing of a directory is cached for everything below it."""
        directory = posixpath.normpath(under) if under.strip("./") else ""
        known = (above for above in (directory, *_dirs_above(directory)) if above in self._listings)
        if (listed := next(known, None)) is None:
            listed, asked = (layout.AGENTS, _SET_UP) if directory == layout.SETTINGS else (directory, (directory,))
            if len(self._listings) > _DIRS_LISTED:
                listed, asked = "", ("",)
            self._listings |= dict.fromkeys(asked, sorted(self._entries(asked)))
        entries = self._listings[listed]
        if not directory:
            return dict(entries)
        # What starts with the directory's name and a slash sorts before its name and a "0".
        near = entries[bisect_left(entries, (directory,)) : bisect_left(entries, (f"{directory}0",))]
        return {path: kind for path, kind in near if layout.is_under(path, directory)}

    def read(self, path: str) -> bytes:
        blob = self.blob_id(path)
        return (self.commit is None and self._on_disk(path, blob)) or self.git.blob(blob, path)

    def blob_id(self, path: str) -> str:
        if path not in self._blobs and path not in self.list(path):
            raise FileNotFoundError(path)
        return self._blobs[path]

    def is_dir(self, path: str) -> bool:
        return any(name != path for name in self.list(path))

    def find(self, names: tuple[str, ...]) -> Collection[str]:
        if names not in self._found:
            command: tuple[str, ...] = ("ls-files", "-z")
            if self.commit:  # ls-tree takes no patterns, so compare with the empty tree
                empty = hashlib.new("sha1" if len(self.commit) == 40 else "sha256", b"tree 0\0").hexdigest()
                command = ("diff-tree", "-r", "-z", "--name-only", "--no-renames", empty, self.commit)
            self._found[names] = named(set(self.git.fields(*command, "--", *at_any_depth(names), env=PATTERNS)), names)
        return self._found[names]

    def _on_disk(self, path: str, blob: str) -> bytes | None:
        """Return the work tree's file if it equals the blob. A hook reads every skill, and git takes far longer."""
        disk = DiskTree(self.git.root)
        try:
            data = disk.read(path) if disk.is_file(path) else b""
        except (OSError, SkillctlError):
            return None
        name = hashlib.new("sha1" if len(blob) == 40 else "sha256", b"blob %d\0%b" % (len(data), data))
        return data if name.hexdigest() == blob else None

    def _entries(self, directories: Sequence[str]) -> Iterator[tuple[str, Kind]]:
        command = ("ls-tree", "-r", "-z", self.commit) if self.commit else ("ls-files", "--stage", "-z")
        for entry in self.git.fields(*command, "--", *(directory or "." for directory in directories)):
            facts, path = entry.split("\t", 1)
            mode, second, third = facts.split()
            if mode != "160000":
                self._blobs[path] = third if self.commit else second
                yield path, Kind(mode)


def at_any_depth(names: Collection[str]) -> list[str]:
    """Return pathspecs that match at least the files with these names."""
    return [f":(icase)*{name}" for name in names]


def _decode(output: bytes) -> str:
    """Decode as `os.fsdecode` does on POSIX. On Windows that refuses bytes that are not UTF-8."""
    return output.decode(sys.getfilesystemencoding(), "surrogateescape")


def _not_installed() -> Blocked:
    return Blocked("git is not installed, or not on PATH", "Install git.")


def _end(process: Popen[bytes]) -> None:
    with process:
        process.kill()


def _dirs_above(path: str) -> Iterator[str]:
    while path.strip("/"):
        path = posixpath.dirname(path)
        yield path


def _failure(args: tuple[str, ...], stderr: bytes) -> GitFailed:
    # A remote's address may carry a token, and git repeats it.
    said = re.sub(r"(?<=://)[^/@\s]+@", "", stderr.decode(errors="replace").strip())
    return GitFailed(f"git {args[0]} failed: {said}")
