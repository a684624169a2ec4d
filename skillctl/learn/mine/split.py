"""Which cases are learned from, and which are held back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from skillctl._core.text import digest
from skillctl.learn.mine.changes import file_type

_ONE_IN = 3
_MIN_RECEIPTS = 2


@dataclass(frozen=True)
class SplitCounts:
    """What a skill has on each side already."""

    receipts: int = 0
    holdouts: int = 0
    kinds: frozenset[str] = frozenset()
    """Of the files in its receipts."""


@lru_cache(maxsize=1 << 14)  # each fix orders much the same files
def shuffle_key(path: str) -> int:
    """Give a path a stable place in a shuffled order."""
    return int(digest(path)[:12], 16)


def balanced(paths: Sequence[str], most: int) -> list[int]:
    """Choose the positions of at most `most` cases, earlier ones first, giving each side its share if possible."""
    room = {True: most // _ONE_IN, False: most - most // _ONE_IN}
    chosen: list[int] = []
    spare: list[int] = []
    for position, path in enumerate(paths):
        room[_is_held(path)] -= 1
        (chosen if room[_is_held(path)] >= 0 else spare).append(position)
    return sorted((chosen + spare)[:most])


def assign_holdouts(paths: Sequence[str], known: SplitCounts) -> list[bool]:
    """Say for each new case whether it is a holdout. Its path decides, so no other case ever changes sides.

    Where chance leaves a skill without two receipts, or with nothing to prove itself on, new cases fill the gap.
    So does one of a kind that no receipt has, as a rule keeps to the kinds of file that it was learned from.
    """
    held = [_is_held(path) for path in paths]
    order = sorted(range(len(paths)), key=lambda position: shuffle_key(paths[position]))
    for position in order:
        if known.receipts + held.count(False) < _MIN_RECEIPTS:
            held[position] = False
    kinds = [file_type(path) for path in paths]
    learned = {*known.kinds, *(kind for kind, is_held in zip(kinds, held, strict=True) if not is_held)}
    for position in order:
        if kinds[position] not in learned:
            learned.add(kinds[position])
            held[position] = False
    if order and not known.holdouts and not any(held) and known.receipts + len(paths) > _MIN_RECEIPTS:
        of_a_shared_kind = [p for p in order if kinds[p] in known.kinds or kinds.count(kinds[p]) > 1]
        held[(of_a_shared_kind or order)[-1]] = True
    return held


def _is_held(path: str) -> bool:
    return shuffle_key(path) % _ONE_IN == 0
