"""What skillctl takes from a log. The model's words and reasoning, and the output of tools, are never among it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Prompt:
    """What the user typed."""

    id: str
    """The same in each copy of it, as a fork of a session repeats its rows."""
    time: float
    text: str
    cwd: str


@dataclass(frozen=True, slots=True)
class Replacement:
    old: str
    new: str
    everywhere: bool = False
    line: int = 0
    """Near which line `old` starts, counted from 0, where that is known."""


@dataclass(frozen=True, slots=True)
class Edit:
    """A change that an agent made to a file. Hosts record the file's new content, or replacements in the old."""

    time: float
    path: str
    """Absolute."""
    replacements: tuple[Replacement, ...] = ()
    before: str | None = None
    after: str | None = None
    old_path: str | None = None
    """Where the file was, if the edit moved it."""


@dataclass(frozen=True, slots=True)
class SkillLoad:
    """An agent read a skill's instructions."""

    id: str
    time: float
    name: str


Event = Prompt | Edit | SkillLoad


@dataclass(frozen=True)
class Log:
    """One conversation of a host, which is read only when `events` is called."""

    host: str
    id: str
    cwd: str
    started: float
    size: int
    """In bytes."""
    events: Callable[[], Iterator[Event]]
    parent: str | None = None
    """The conversation that this one continues or works for."""
    is_subagent: bool = False
    """Whether its prompts were written by another agent."""
