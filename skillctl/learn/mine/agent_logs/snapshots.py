"""Files before and after each correction, as commits in a temporary object store.

The rest of `mine` reads evidence from git, and an agent's mistake was never committed. The store lets it read these
the same way, while nothing is written to the user's repository.
"""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from skillctl._core.git import Git, GitFailed
from skillctl._core.repository import Project

_ALTERNATES = "GIT_ALTERNATE_OBJECT_DIRECTORIES"


@dataclass(frozen=True)
class _GitWithStore(Git):
    store: Path

    def start(self, *args: str, env: Mapping[str, str] | None = None) -> Any:
        return super().start(*args, env={_ALTERNATES: _quoted(str(self.store / "objects")), **(env or {})})


@dataclass(frozen=True)
class _ProjectWithStore(Project):
    store: Path

    @cached_property
    def git(self) -> Git:
        return _GitWithStore(self.root, self.store)


class Snapshots:
    """Collects commits, each of which is HEAD with some files replaced."""

    def __init__(self, stream: IO[bytes], head: str) -> None:
        self._stream, self._head, self._count = stream, head, 0
        self.commits: dict[int, str] = {}
        """By the numbers that `add` gave, once the writing is over."""

    def add(self, files: Mapping[str, str]) -> int:
        self._count += 1
        header = f"commit refs/heads/snapshot\nmark :{self._count}\ncommitter <> 0 +0000\ndata 0\nfrom {self._head}\n"
        self._stream.write(header.encode())
        for path, text in files.items():
            data = text.encode()
            self._stream.write(b"M 100644 inline %b\ndata %d\n%b\n" % (_quoted(path).encode(), len(data), data))
        return self._count


@contextmanager
def temporary_store(project: Project) -> Iterator["_ProjectWithStore"]:
    """Yield the project with a git that also sees the store."""
    with tempfile.TemporaryDirectory(prefix="skillctl-", ignore_cleanup_errors=True) as directory:
        store, git = Path(directory).resolve(), project.git
        hashes = f"--object-format={git.text('rev-parse', '--show-object-format')}"
        git.run(f"--git-dir={store}", "init", "--quiet", "--bare", "--template=", hashes)
        yield _ProjectWithStore(project.root, store)


@contextmanager
def writing_snapshots(project: _ProjectWithStore) -> Iterator[Snapshots]:
    git, marks = Git(project.root), project.store / "marks"
    theirs = project.root / git.text("rev-parse", "--git-path", "objects")
    env = {_ALTERNATES: _quoted(str(theirs)), "GIT_OBJECT_DIRECTORY": str(project.store / "objects")}
    command = (f"--git-dir={project.store}", "fast-import", "--quiet", "--force", f"--export-marks={marks}")
    with git.start("-c", "pack.compression=1", *command, env=env) as process:
        snapshots = Snapshots(process.stdin, git.commit_of("HEAD"))
        yield snapshots
        _, errors = process.communicate()
    if process.returncode:
        raise GitFailed(f"git fast-import failed: {errors.decode(errors='replace').strip()}")
    for mark, commit in map(str.split, marks.read_text(encoding="ascii").splitlines()):
        snapshots.commits[int(mark.removeprefix(":"))] = commit


def _quoted(path: str) -> str:
    """Quote a path as git does, so that a colon or a quotation mark in it is only a character."""
    return '"{}"'.format(path.replace("\\", "\\\\").replace('"', '\\"'))
