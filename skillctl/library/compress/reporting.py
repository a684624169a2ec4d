"""Taking one report of how a macro served."""

from dataclasses import asdict, dataclass, replace

from skillctl.library.compress.expand import find_macro
from skillctl.library.compress.feedback import Event, kind_of, record
from skillctl.library.library import Library
from skillctl.library.search.context import build_context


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


def report(library: Library, event: Event, task: str | None = None) -> RecordedFeedback:
    """Record `event`. If it names no kind of task, `task` gives one, as in `context`."""
    project = library.require_project("recording feedback")
    macro = event.macro
    if macro not in library.evidence().events:  # a macro that was split or retired is no longer in the store
        macro = library.read(lambda database: find_macro(database, event.macro)).id
    kind = kind_of(event.kind) or (build_context(library, task).kind if task else "")
    path = record(project, replace(event, macro=macro, kind=kind))
    evidence = library.evidence()
    level = str(evidence.floor(macro, kind))
    return RecordedFeedback(
        path, macro, kind, len(evidence.events[macro]), evidence.risk(macro), level, evidence.state(macro)
    )
