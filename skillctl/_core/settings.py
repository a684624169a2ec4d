"""A repository's settings, `.agents/skillctl.yaml`."""

import os
import posixpath
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import PureWindowsPath
from typing import Any

from skillctl._core import layout
from skillctl._core.discovery import discover
from skillctl._core.errors import BadInput
from skillctl._core.filetree import Kind, Tree

_MISNAMED = f"{layout.AGENTS}/skillctl.yml"
# What git would read as an option, a refspec or a revision.
_NOT_IN_A_BRANCH = re.compile(r"^[-+]|[\x00-\x20~^:?*\[\\]|\.\.|@\{")


@dataclass(frozen=True)
class Settings:
    """The validated settings, with defaults filled in."""

    skills_dir: str = layout.SKILLS
    """Where new skills go."""
    default_branch: str | None = None
    hosts: tuple[str, ...] = ()
    """The agent hosts that the team targets; empty when it hasn't said."""
    pinned: tuple[str, ...] = ()
    """Skills that no automatic change may touch."""
    values: Mapping[str, Any] = field(default_factory=dict)
    locate: Callable[[str], str | None] | None = field(default=None, compare=False, repr=False)
    """Finds the directory of an existing skill by its name."""

    def section(self, name: str) -> Mapping[str, Any]:
        """Return the validated settings of one command, such as `check`."""
        return self.values.get(name) or {}

    def skill_dir(self, name: str) -> str:
        """Return the directory that a skill has, or would get if it is new."""
        return (self.locate and self.locate(name)) or f"{self.skills_dir}/{name}"


def load_settings(tree: Tree) -> Settings:
    """Load the settings from `tree`, so that a hook reads the staged ones and the gate the base branch's."""
    values = _read(tree)
    named = values.get("skills_dir")
    skills_dir = _followed(tree, PureWindowsPath(named).as_posix()) if named else _usual_skills_dir(tree)
    directories = cache(lambda: discover(tree, skills_dir).by_name)

    def locate(name: str) -> str | None:
        usual = f"{skills_dir}/{name}"  # git may ignore it, which hides it from discovery
        return usual if tree.is_dir(usual) and tree.list(f"{usual}/{layout.SKILL_MD}") else directories().get(name)

    return Settings(
        skills_dir=skills_dir,
        default_branch=values.get("default_branch"),
        hosts=tuple(values.get("hosts") or ()),
        pinned=tuple(values.get("pinned") or ()),
        values=values,
        locate=locate,
    )


def _usual_skills_dir(tree: Tree) -> str:
    present = [directory for directory in layout.USUAL_SKILLS_DIRS if tree.is_dir(directory)]
    if not present:
        present = [real for directory in layout.USUAL_SKILLS_DIRS if (real := _followed(tree, directory)) != directory]
    if len(present) > 1:  # the others may hold nothing but `install`'s symlinks to the real one
        present.sort(key=lambda directory: _holds_only_links(tree, directory))
    return next(iter(present), layout.SKILLS)


def _holds_only_links(tree: Tree, directory: str) -> bool:
    """Whether a directory holds only symlinks. Without `core.symlinks`, each is a file that holds its target."""
    names = [path.removeprefix(f"{directory}/") for path, kind in tree.list(directory).items() if kind is not Kind.LINK]
    if any("/" in name or "." in name for name in names):
        return False
    return all(tree.read(f"{directory}/{name}").startswith(b"../") for name in names)


def _followed(tree: Tree, directory: str) -> str:
    """Return the directory that `directory` is a symlink to, or else `directory`. git knows files only by that path."""
    if tree.is_dir(directory) or tree.list(directory) != {directory: Kind.LINK}:
        return directory
    target = posixpath.normpath(posixpath.join(posixpath.dirname(directory), os.fsdecode(tree.read(directory))))
    return target if _may_hold_skills(target) and tree.is_dir(target) else directory


def _may_hold_skills(directory: str) -> bool:
    """Whether a directory is apart from evidence and private data. Hosts load, and `install` copies, all of it."""
    path = PureWindowsPath(directory).as_posix().lower()
    apart = (layout.RECEIPTS, layout.HOLDOUTS, *layout.PRIVATE)
    overlaps = any(layout.is_under(path, other) or layout.is_under(other, path) for other in apart)
    return layout.stays_inside(directory) and not overlaps


def _read(tree: Tree) -> dict[str, Any]:
    kind = tree.list(layout.SETTINGS).get(layout.SETTINGS)
    if kind is Kind.LINK:
        raise BadInput(layout.SETTINGS, 1, "the settings can't be a symlink", "Replace it with the real file.")
    if kind is None:
        if tree.list(_MISNAMED):
            remedy = f"Rename it to {layout.SETTINGS}."
            raise BadInput(_MISNAMED, 1, "settings are not read under this name", remedy)
        return {}
    from skillctl._core import records  # PyYAML loads only where there are settings

    record = records.parse(tree.read(layout.SETTINGS), layout.SETTINGS)
    # A key whose every entry is commented out reads as null.
    filled = {key: value for key, value in record.data.items() if value is not None}
    record = records.validate(replace(record, data=filled), "settings")
    if not _may_hold_skills(record.data.get("skills_dir", layout.SKILLS)):
        message = "skills_dir is not a directory inside the repository, apart from evidence and private data"
        raise record.error(message, "Use a relative path, such as .claude/skills.", "skills_dir")
    if _NOT_IN_A_BRANCH.search(record.data.get("default_branch", "")):
        raise record.error("default_branch is not a branch's name", "Give a name such as main.", "default_branch")
    return record.data
