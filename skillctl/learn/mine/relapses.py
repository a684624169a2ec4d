"""Relapses: commits that wrote a mistake again after it had been fixed."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Revision(NamedTuple):
    """A commit, as far as relapses need it."""

    id: str
    author: str
    time: int
    order: int
    """Higher is later."""


@dataclass(frozen=True)
class Relapses:
    revisions: tuple[Revision, ...] = ()
    """Oldest first."""
    places: int = 0
    """How often they wrote it."""

    @property
    def commits(self) -> int:
        return len(self.revisions)

    @property
    def authors(self) -> int:
        return len({revision.author.casefold() for revision in self.revisions})


def count_relapses(gains: Iterable[tuple[Revision, int]]) -> Relapses:
    """Find the commits that left more of a mistake than they found, given how many each of their files gained or lost.

    So a commit that moves, re-indents or otherwise edits a line which had the mistake already is no relapse.
    """
    totals: Counter[Revision] = Counter()
    for revision, gain in gains:
        totals[revision] += gain
    return Relapses(tuple(sorted(+totals, key=lambda revision: revision.order)), (+totals).total())
