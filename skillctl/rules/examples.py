"""What the learner learns from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Example:
    """A file before and after a fix. Where the two are equal, it is a counter-example.

    `path` is relative to the repository's root, and `hint` holds the words of the correction.
    """

    id: str
    path: str
    before: str
    after: str
    hint: str = ""
