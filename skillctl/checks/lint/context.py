"""What all rules share in one run: the tree, the settings, and the change that is being judged."""

import os
import posixpath
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from skillctl._core import layout
from skillctl._core.discovery import SkillDirs
from skillctl._core.errors import SkillctlError
from skillctl._core.filetree import Kind, Tree
from skillctl._core.settings import Settings
from skillctl.checks.lint.stale.checkout import Checkout
from skillctl.skills.hosts.registry import Host, targeted_hosts

_MOST_SYMLINK_HOPS = 8
_DEEPEST_PATH = 128


@dataclass(frozen=True)
class LintContext:
    tree: Tree
    settings: Settings
    before: Tree | None = None
    """The commit that a change starts from."""
    absent: Mapping[str, str] = field(default_factory=dict)
    """Paths that the author may think are there, each with the reason that it isn't."""
    home: str = ""
    """The directory of `tree` that the settings belong to."""
    is_whole_disk: bool = False
    """Outside a repository, nothing marks where a skill's surroundings end."""
    shown: Callable[[str], str] = str
    """A path of `tree` as the user should read it."""
    discovered: SkillDirs = field(default_factory=SkillDirs)
    """The repository's skills. Empty outside one."""
    checkout: Checkout | None = None
    """The same files as git knows them, with their past."""
    _existing: dict[str, bool] = field(default_factory=dict, init=False)

    @cached_property
    def hosts(self) -> tuple[Host, ...]:
        return targeted_hosts(self.settings)

    def exists(self, path: str) -> bool:
        if path.count("/") > _DEEPEST_PATH:
            return False
        if path not in self._existing:
            parent = path.rpartition("/")[0]
            is_possible = path not in self.absent and (not parent or self.exists(parent))
            self._existing[path] = is_possible and self._is_in_tree(path)
        return self._existing[path]

    def _is_in_tree(self, path: str) -> bool:
        try:
            return self.tree.is_dir(path) or bool(self.tree.list(path))
        except (OSError, ValueError, SkillctlError):  # no name that this system allows, or behind a link that leaves
            return False

    def resolved(self, path: str) -> str:
        """Return the file that a path stands for: itself, or where it leads if it is a symlink."""
        return (self.tree.list(path).get(path) is Kind.LINK and self.follow(path)) or path

    def follow(self, link: str) -> str | None:
        """Return where a link leads in the tree; None if it leaves the tree or goes in a circle."""
        for _ in range(_MOST_SYMLINK_HOPS):
            target = os.fsdecode(self.tree.read(link))
            if target.startswith("/") and not self.is_whole_disk:
                return None
            link = posixpath.normpath(posixpath.join(posixpath.dirname(link), target)).lstrip("/")
            if not layout.stays_inside(link):
                return None
            if not self.exists(link) or self.tree.is_dir(link) or self.tree.list(link) != {link: Kind.LINK}:
                return link
        return None
