"""A repository's settings, `.agents/skillctl.yaml`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any

from skillctl.base import layout
from skillctl.base.trees import Kind, Tree


@dataclass(frozen=True)
class Settings:
    skills_dir: str = layout.SKILLS
    default_branch: str | None = None
    hosts: tuple[str, ...] = ()
    """The agent hosts that the team targets; empty when it hasn't said."""
    pinned: tuple[str, ...] = ()
    """Skills that no automatic change may touch."""
    values: Mapping[str, Any] = field(default_factory=dict)

    def section(self, name: str) -> Mapping[str, Any]:
        """The validated settings of one command, such as `check`."""
        return self.values.get(name) or {}

    def skill_folder(self, name: str) -> str:
        return f"{self.skills_dir}/{name}"


def load_settings(tree: Tree) -> Settings:
    """The settings as `tree` has them, so that a hook reads the staged ones and the gate the base branch's."""
    values = _read(tree)
    return Settings(
        skills_dir=PurePosixPath(values.get("skills_dir") or _usual_skills_dir(tree)).as_posix(),
        default_branch=values.get("default_branch"),
        hosts=tuple(values.get("hosts") or ()),
        pinned=tuple(values.get("pinned") or ()),
        values=values,
    )


def _usual_skills_dir(tree: Tree) -> str:
    present = [folder for folder in layout.USUAL_SKILLS_DIRS if tree.is_folder(folder)]
    if len(present) > 1:  # the others may hold nothing but `install`'s links to the real one
        present.sort(key=lambda folder: set(tree.list(folder).values()) <= {Kind.LINK})
    return next(iter(present), layout.SKILLS)


def _read(tree: Tree) -> dict[str, Any]:
    if layout.SETTINGS not in tree.list(layout.SETTINGS):
        return {}
    from skillctl.base import records  # PyYAML and jsonschema load only where there are settings

    record = records.parse(tree.read(layout.SETTINGS), layout.SETTINGS)
    # A key whose every entry is commented out reads as null.
    filled = {key: value for key, value in record.data.items() if value is not None}
    record = records.validate(replace(record, data=filled), "settings")
    if "skills_dir" in record.data and not layout.stays_inside(record.data["skills_dir"]):
        raise record.error("skills_dir is not a folder inside the repository", "Use a relative path.", "skills_dir")
    return record.data
