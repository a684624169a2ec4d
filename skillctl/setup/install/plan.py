"""What `install` would do at one path. Planning changes nothing, which is all that `--check` needs."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from skillctl._core.filetree import File, Files


class Action(StrEnum):
    ADD = "add"
    UPDATE = "update"
    REMOVE = "remove"
    CURRENT = "current"
    EDITED = "edited"
    """skillctl installed it, and someone has changed it since."""
    FOREIGN = "foreign"
    """Something that this repository didn't install is in the way."""


@dataclass(frozen=True)
class Step:
    """One planned action at one path."""

    action: Action
    name: str
    path: Path
    link: File | None = None
    files: Files = field(default_factory=dict)
    difference: str = ""
    content: bytes | None = None
    """For a single file, what it is to hold. An empty one is deleted."""

    @property
    def is_refused(self) -> bool:
        return self.action in (Action.EDITED, Action.FOREIGN)

    @property
    def is_change(self) -> bool:
        return self.action in (Action.ADD, Action.UPDATE, Action.REMOVE)


@dataclass(frozen=True)
class InstallPlan:
    steps: list[Step]
    notes: list[str] = field(default_factory=list)
