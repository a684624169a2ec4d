"""One thing that a person asked for, in a review or of an agent."""

import re
from dataclasses import dataclass

from skillctl._core.text import digest

SUGGESTION = re.compile(r"^(`{3,})suggestion.*?\n(.*?)^\1", re.DOTALL | re.MULTILINE)
"""GitHub's suggested change. Group 2 is its lines."""


@dataclass(frozen=True, slots=True)
class Comment:
    id: str
    """Stable, and the same on every machine."""
    text: str
    author: str
    """Only counted, and never stored."""
    occasion: str
    """The pull request, or the turn of a session. What is said twice on one occasion counts for little."""
    time: int
    """In seconds since the epoch."""
    path: str = ""
    link: str = ""
    before: str = ""
    """The lines that it is about."""
    after: str = ""
    """What they became, or what was suggested."""
    label: str = ""
    """What the edit that answered it is called, as the source of a receipt."""
    change: str = ""
    """The diff that the reviewer saw."""
    is_reply: bool = False

    @property
    def key(self) -> str:
        """What stands for it in records, which never hold the id of an agent's session."""
        return digest(self.id)[:8]
