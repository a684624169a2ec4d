"""Execution feedback about macros, and what follows from it.

Each event is a file of its own with a random name, so that feedback from several people merges without conflicts.
"""

import re
import secrets
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from functools import lru_cache

from skillctl._core import layout, records
from skillctl._core.atomic import write_file
from skillctl._core.errors import WrongUsage
from skillctl._core.filetree import Tree
from skillctl._core.repository import Project
from skillctl.library.compress.levels import Level
from skillctl.library.compress.mine import Demoted

DIRECTORY = f"{layout.LIBRARY}/feedback"
ANY_KIND = ""

_LONGEST_KIND = 64
_MOST_REPAIR_STEPS = 1000
# The risk of one use, from 0 to 1.
_EXPANSION, _FAILURE, _REPAIR = 0.4, 0.8, 0.2
_RISKY = 0.3
_HOPELESS = 0.6
_USES_PER_STEP = 2
_USES_TO_DEMOTE = 8
_USES_TO_RETIRE = 12


@dataclass(frozen=True)
class Event:
    """One use of a macro. The task's text is never recorded."""

    macro: str
    kind: str = ANY_KIND
    expanded: bool = False
    verifier_failed: bool = False
    repair_cost: int = 0
    """Extra steps that it took to put things right."""

    @property
    def risk(self) -> float:
        return min(1.0, _EXPANSION * self.expanded + _FAILURE * self.verifier_failed + _REPAIR * self.repair_cost)


@dataclass(frozen=True)
class Feedback:
    events: dict[str, list[Event]] = field(default_factory=dict)
    """By macro."""

    def risk(self, macro: str) -> float:
        return _mean_risk(self.events.get(macro, ()))

    def floor(self, macro: str, kind: str) -> Level:
        """Return the lowest level at which a macro may be served for a kind of task. Good uses lower it again."""
        if self.state(macro) != "active":
            return Level.SOURCE
        events = [event for event in self.events.get(macro, ()) if event.kind in (kind, ANY_KIND)]
        if _mean_risk(events) < _RISKY:
            return Level.NAME
        return Level(min(sum(event.risk > 0 for event in events) // _USES_PER_STEP, Level.SOURCE))

    def state(self, macro: str) -> str:
        """Return `active`, `split` or `retired`. Splitting a macro of one section retires it."""
        uses, risk = len(self.events.get(macro, ())), self.risk(macro)
        if uses >= _USES_TO_RETIRE and risk >= _HOPELESS:
            return "retired"
        return "split" if uses >= _USES_TO_DEMOTE and risk >= _RISKY else "active"

    @property
    def demoted(self) -> Demoted:
        split = frozenset(macro for macro in self.events if self.state(macro) == "split")
        return Demoted(split, frozenset(macro for macro in self.events if self.state(macro) == "retired"))


@dataclass(frozen=True)
class RecordedFeedback:
    path: str
    macro: str
    kind: str
    uses: int
    risk: float
    level: str
    """The lowest level at which the macro is now served for this kind of task."""
    state: str

    def as_json(self) -> dict[str, object]:
        return asdict(self)

    def __str__(self) -> str:
        outcome = f"served from the level {self.level} up" if self.state == "active" else self.state
        kind = f" for {self.kind}" if self.kind and self.state == "active" else ""
        return f"Recorded {self.path}. Macro {self.macro} has risk {self.risk:.2f}, and is {outcome}{kind}."


def kind_of(label: str) -> str:
    """Derive a kind of task from any label, such as a skill's name."""
    return "-".join(re.findall(r"[^\W_]+", label.lower()))[:_LONGEST_KIND].rstrip("-")


def load_feedback(tree: Tree) -> Feedback:
    events = defaultdict(list)
    for path in tree.list(DIRECTORY):
        if path.endswith(records.SUFFIXES):
            event = _parse(tree.read(path), path)
            events[event.macro].append(event)
    return Feedback(dict(events))


def record(project: Project, event: Event) -> RecordedFeedback:
    """Write an event to a new file, and return the state of its macro afterwards."""
    if not 0 <= event.repair_cost <= _MOST_REPAIR_STEPS:
        raise WrongUsage(
            f"the repair cost must be from 0 to {_MOST_REPAIR_STEPS}", "Give the number of extra steps, or 0."
        )
    path = f"{DIRECTORY}/{event.macro}/{datetime.now(UTC):%Y-%m-%d}-{secrets.token_hex(6)}.json"
    write_file(layout.inside(project.root, path), records.dump_json({"format": 1, **asdict(event)}))
    feedback, macro, kind = load_feedback(project.tree), event.macro, event.kind
    level = str(feedback.floor(macro, kind))
    return RecordedFeedback(
        path, macro, kind, len(feedback.events[macro]), feedback.risk(macro), level, feedback.state(macro)
    )


@lru_cache(maxsize=65536)  # a server reads the feedback again for every request
def _parse(source: bytes, path: str) -> Event:
    data = records.load(source, path, "feedback").data
    event = Event(**{key: value for key, value in data.items() if key != "format"})
    return replace(event, kind=kind_of(event.kind))


def _mean_risk(events: Sequence[Event]) -> float:
    # Rounded, so that the order in which files are read can't tip a threshold.
    return round(sum(event.risk for event in events) / len(events), 6) if events else 0.0
