"""`.agents/library/README.md`, what compression found that a maintainer should act on.

It holds no totals and no dates, so it changes only when that does.
"""

from collections.abc import Sequence

from skillctl._core import escape, layout
from skillctl._core.filetree import Tree
from skillctl._core.templates import fill
from skillctl.library.compress.feedback import Feedback
from skillctl.library.drift import Drift
from skillctl.library.overview import Duplicates, Overview

CATALOG = f"{layout.LIBRARY}/README.md"
_MOST_ENTRIES = 20
_MOST_NAMES = 5


def render_catalog(overview: Overview, feedback: Feedback, pinned: Sequence[str]) -> str:
    demoted = [f"- `{macro}`: {feedback.state(macro)}" for macro in _demoted(feedback)]
    return fill(
        __package__,
        "catalog.md",
        duplicates=_entries([_duplicates(group, pinned) for group in overview.duplicates], "\n"),
        drift=_entries([_drift(entry, pinned) for entry in overview.drift]),
        demoted=_entries(demoted, "\n"),
    )


def is_wanted(overview: Overview, feedback: Feedback, tree: Tree) -> bool:
    """Whether to write a catalog. A library with nothing to act on gets none, until it has had one."""
    return bool(overview.duplicates or overview.drift or _demoted(feedback) or tree.list(CATALOG))


def is_pinned(directory: str, pinned: Sequence[str]) -> bool:
    return directory in pinned or directory.rpartition("/")[2] in pinned


def _demoted(feedback: Feedback) -> list[str]:
    return [macro for macro in sorted(feedback.events) if feedback.state(macro) != "active"]


def _entries(entries: Sequence[str], between: str = "\n\n") -> str:
    rest = f"\n\nAnd {len(entries) - _MOST_ENTRIES:,} more." if len(entries) > _MOST_ENTRIES else ""
    return (between.join(entries[:_MOST_ENTRIES]) or "None.") + rest


def _duplicates(group: Duplicates, pinned: Sequence[str]) -> str:
    # To the nearest 5%, or every small edit would change the catalog.
    return f"- {_names(group.skills, pinned)}: about {round(group.similarity * 20) * 5}% alike"


def _drift(drift: Drift, pinned: Sequence[str]) -> str:
    said = f"The copy in {_names(drift.drifted, pinned)} differs from that in {_names(drift.usual, pinned)}."
    return f"### {escape.escape(drift.title)}\n\n{said}\n\n{escape.fence(drift.diff, 'diff')}"


def _names(skills: Sequence[str], pinned: Sequence[str]) -> str:
    names = [escape.code(skill) + (" (pinned)" if is_pinned(skill, pinned) else "") for skill in skills[:_MOST_NAMES]]
    return ", ".join(names) + (f" and {len(skills) - _MOST_NAMES:,} more" if len(skills) > _MOST_NAMES else "")
