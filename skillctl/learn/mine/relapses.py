"""Relapses: commits that wrote a mistake again after it had been fixed."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from skillctl.learn.mine.log import FileDiff

_OLD_LINE, _NEW_LINE = re.compile(rb"\n<(.*)"), re.compile(rb"\n>(.*)")


class Revision(NamedTuple):
    """A commit, as far as relapses need it."""

    id: str
    author: str
    time: int
    order: int
    """Higher is later."""


class FileChurn(NamedTuple):
    """The lines that one commit took out of a file, and those that it put in."""

    revision: Revision
    path: str
    erased: bytes
    written: bytes
    is_new: bool


@dataclass(frozen=True)
class Relapses:
    revisions: tuple[Revision, ...] = ()
    """Oldest first."""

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
    return Relapses(tuple(sorted(+totals, key=lambda revision: revision.order)))


def churn_of(revision: Revision, diff: FileDiff) -> FileChurn:
    erased, written = (b"\n".join(side.findall(diff.hunks)) for side in (_OLD_LINE, _NEW_LINE))
    return FileChurn(revision, diff.path, erased, written, is_new=not diff.is_edit and not erased)
