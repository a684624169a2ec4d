"""What conventions are found in: a review comment, or a correction given to an agent."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Comment:
    """Something that a person said about someone else's work."""

    id: str
    """Stable from one run to the next."""
    text: str
    author: str
    """Only counted, and never stored."""
    occasion: str
    """The pull request or the agent's turn. What is repeated on one occasion counts once."""
    time: int
    path: str = ""
    url: str = ""
    before: str = ""
    """The lines that it was about."""
    after: str = ""
    """What became of those lines, if that is known."""
