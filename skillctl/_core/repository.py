"""The repository that a command works in."""

import os
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from skillctl._core.discovery import SkillDirs, discover, is_skill_place
from skillctl._core.errors import Blocked, SkillctlError
from skillctl._core.filetree import DiskTree, MemoryTree, Tree
from skillctl._core.git import PATTERNS, Git, WorkTree, at_any_depth
from skillctl._core.layout import SKILL_MD, ancestors
from skillctl._core.settings import Settings, load_settings

if TYPE_CHECKING:
    from filelock import BaseFileLock

_LOCK_SECONDS = 600
_COMMITS_SEARCHED = 2000


@dataclass(frozen=True)
class Project:
    """A git repository with its work tree, settings and default branch."""

    root: Path

    @cached_property
    def git(self) -> Git:
        return Git(self.root)

    @cached_property
    def tree(self) -> DiskTree:
        """Return the work tree."""
        return WorkTree(self.root)

    @cached_property
    def settings(self) -> Settings:
        """Return the work tree's settings. They also locate skills that are retired, or only on the default branch."""
        own = load_settings(self.tree)

        def locate(name: str) -> str | None:
            here = own.locate and own.locate(name)
            return here or self._adopted_dirs.get(name) or self._retired_dirs.get(name)

        return replace(own, locate=locate)

    def skills(self, tree: Tree | None = None) -> SkillDirs:
        """Find the skills of the work tree, or of another tree of this repository."""
        return discover(tree or self.tree, self.settings.skills_dir)

    @cached_property
    def _adopted_dirs(self) -> dict[str, str]:
        return self.skills(self.default_tree()).by_name

    @cached_property
    def _retired_dirs(self) -> dict[str, str]:
        """Return the last directory of each skill that the default branch has lately removed."""
        if (tip := self.default_commit()) is None:
            return {}
        start = self.git.resolve(f"{tip}~{_COMMITS_SEARCHED}")
        options = ("--first-parent", "--diff-filter=D", "--no-renames", "--name-only", "-z", "--format=", "--reverse")
        log = ("log", *options, f"{start}..{tip}" if start else tip, "--", *at_any_depth([SKILL_MD]))
        removed = os.fsdecode(self.git.attempt(*log, env=PATTERNS)[1]).split("\0")  # a partial clone may lack trees
        directories = (posixpath.dirname(path) for path in removed if path.endswith(f"/{SKILL_MD}"))
        ours = (directory for directory in directories if is_skill_place(directory, self.settings.skills_dir))
        return {
            posixpath.basename(directory): directory for directory in ours if not self._is_part_of_a_skill(directory)
        }

    def _is_part_of_a_skill(self, directory: str) -> bool:
        return any(above and self.tree.is_file(f"{above}/{SKILL_MD}") for above in ancestors(directory))

    @cached_property
    def remote(self) -> str | None:
        """Return `origin`, or else the first remote, or None."""
        remotes = self.git.text("remote").splitlines()
        return "origin" if "origin" in remotes else next(iter(remotes), None)

    @cached_property
    def default_branch(self) -> str:
        """Find the default branch: by the settings, the remote's HEAD, a customary name, or the current branch."""
        if self.settings.default_branch:
            return self.settings.default_branch
        prefix = f"refs/remotes/{self.remote}/"
        head = self.git.ask("symbolic-ref", "--quiet", f"{prefix}HEAD")
        if head and self.git.resolve(head):
            return head.removeprefix(prefix)
        configured = self.git.ask("config", "init.defaultBranch")
        for directory in (prefix, "refs/heads/"):
            names = self.git.text("for-each-ref", "--format=%(refname)", directory).replace(directory, "").splitlines()
            names = [name for name in names if not name.startswith("skillctl/")]
            customary = [name for name in (configured, "main", "master", "trunk") if name in names]
            if customary or len(names) == 1:
                return (customary or names)[0] or ""
        return self.git.ask("symbolic-ref", "--quiet", "--short", "HEAD") or "main"

    def default_commit(self) -> str | None:
        """Return the newest known commit of the default branch, without fetching; None before the first commit."""
        local = self.git.resolve(f"refs/heads/{self.default_branch}")
        remote = self.git.resolve(f"refs/remotes/{self.remote}/{self.default_branch}")
        if local and remote:
            return local if self.git.is_ancestor(remote, local) else remote
        return local or remote or self.git.resolve("HEAD")

    def default_tree(self) -> Tree:
        """Return the files of the default branch, which are what is adopted."""
        commit = self.default_commit()
        return self.git.at(commit) if commit else MemoryTree({})

    def head_tree(self) -> Tree:
        """Return what is committed. A model sees no more than this of skills other than the one in hand."""
        head = self.git.resolve("HEAD")
        return self.git.at(head) if head else MemoryTree({})

    def relative(self, path: Path) -> str:
        """Return a path that the user typed, relative to the root. A symlink at its end is not followed."""
        absolute = Path(os.path.abspath(path))  # noqa: PTH100 - `resolve` would follow that symlink
        real = absolute if absolute == self.root else absolute.parent.resolve() / absolute.name
        if not real.is_relative_to(self.root):
            raise SkillctlError(f"{path} is outside the repository", f"Name a path under {self.root}.")
        return "" if real == self.root else real.relative_to(self.root).as_posix()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold this work tree's write lock. It is re-entrant, and the system frees it when a process dies."""
        try:
            acquired = self._lock.acquire(timeout=_LOCK_SECONDS)
        except TimeoutError:
            raise Blocked("another skillctl is still writing here", "Wait for it to end, and run this again.") from None
        with acquired:
            yield

    @cached_property
    def _lock(self) -> "BaseFileLock":
        from filelock import FileLock

        # In git's directory, so that a refused command leaves no trace in the work tree.
        return FileLock(Path(self.git.text("rev-parse", "--absolute-git-dir")) / "skillctl.lock", is_singleton=True)


def find_project(start: Path | None = None) -> Project | None:
    """Find the repository around `start`, or None. It looks for `.git`, so that no git has to start."""
    directory = (start or Path.cwd()).resolve()
    return next((Project(root) for root in (directory, *directory.parents) if (root / ".git").exists()), None)


def open_project(start: Path | None = None) -> Project:
    """Find the repository around `start`, or raise."""
    project = find_project(start)
    if project is None:
        raise SkillctlError("this is not a git repository", "Change to one, or run `git init`.")
    return project
