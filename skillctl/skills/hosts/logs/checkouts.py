"""Which paths in a log belong to this repository."""

import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from skillctl._core.repository import Project

_CLAUDE_WORKTREES = (".claude", "worktrees")
_LONGEST_PATH = 4096


class Checkouts:
    """A repository's work tree and its linked worktrees."""

    def __init__(self, roots: Iterable[Path]) -> None:
        self.roots = {root.resolve() for root in roots}
        self.relative = lru_cache(maxsize=4096)(self._relative)
        """Return an absolute path as the repository names it, "." for a root, or None if it is not ours."""

    @classmethod
    def of(cls, project: Project) -> "Checkouts":
        listing = project.git.text("worktree", "list", "--porcelain").split("\n")
        linked = (Path(line.removeprefix("worktree ")) for line in listing if line.startswith("worktree "))
        return cls([project.root, *linked])

    def _relative(self, name: str) -> str | None:
        if not _is_a_path(name):
            return None
        path = Path(os.path.realpath(name))
        if not any(path.is_relative_to(root) for root in self.roots):
            return None
        for directory in (path, *path.parents):
            # Claude Code removes the worktrees that it makes, and git forgets them.
            is_removed_worktree = (
                directory.parent.parts[-2:] == _CLAUDE_WORKTREES and directory.parents[2] in self.roots
            )
            if directory in self.roots or is_removed_worktree:
                return path.relative_to(directory).as_posix()
            if os.path.lexists(directory / ".git"):  # a submodule, or another repository
                return None
        return None


def is_in_a_repository(name: str) -> bool:
    """Say whether a file is in any repository at all, unlike a plan or a scratch file."""
    return _is_a_path(name) and any(os.path.lexists(directory / ".git") for directory in Path(name).parents)


def _is_a_path(name: str) -> bool:
    return len(name) <= _LONGEST_PATH and name.isprintable() and Path(name).is_absolute()
