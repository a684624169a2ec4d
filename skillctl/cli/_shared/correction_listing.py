"""How `mine` prints a fix that answered corrections given to an agent."""

import textwrap
from typing import TYPE_CHECKING

from skillctl.cli._shared import fix_listing

if TYPE_CHECKING:
    from skillctl.learn.mine.fixes import Fix


def as_json(fix: "Fix") -> dict[str, object]:
    # Its commits exist only while the command runs.
    counts = {"commits": [], "reviews": [], "count": len(fix.cluster.by_changeset)}
    return fix_listing.as_json(fix) | counts | {"quotes": _quotes(fix)}


def as_text(fix: "Fix") -> str:
    """Show all the words that taking the fix would store, and each whole."""
    entry, _, facts = fix_listing.as_text(fix).rpartition("\n")
    unseen = (f"> {words}\n" for words in _quotes(fix) if f"  {words}\n" not in entry)
    quotes = textwrap.indent("".join(unseen), " " * (len(fix.id) + 2))
    return f"{entry}\n{quotes}{facts.replace('review comment', 'correction')}"


def _quotes(fix: "Fix") -> list[str]:
    return list(dict.fromkeys(changeset.origin.correction for changeset in fix.cluster.by_changeset))
