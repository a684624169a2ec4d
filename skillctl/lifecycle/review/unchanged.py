"""The clauses that two versions of a skill share, wherever they stand."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

from skillctl.lifecycle.review.clauses import Clause, Match

_LONGEST_RUN = 12


def unchanged(before: Sequence[Clause], after: Sequence[Clause]) -> list[Match]:
    """Repeats are told apart by their headings and their neighbours."""
    old, new = dict(enumerate(before)), dict(enumerate(after))
    matches = []
    for by_title, neighbour in ((True, -1), (True, 1), (True, 0), (False, -1), (False, 1), (False, 0)):
        waiting: dict[object, deque[int]] = defaultdict(deque)
        for index in new:
            waiting[_surroundings(after, index, neighbour, by_title)].append(index)
        for index in list(old):
            if found := waiting.get(_surroundings(before, index, neighbour, by_title)):
                matches.append((old.pop(index), new.pop(found.popleft())))
    return [*matches, *_recut_code(list(old.values()), list(new.values()))]


def _surroundings(clauses: Sequence[Clause], index: int, neighbour: int, by_title: bool) -> object:
    clause = clauses[index]
    return clause.identity, clauses[(index + neighbour) % len(clauses)].identity, by_title and clause.title


def _recut_code(old: Sequence[Clause], new: Sequence[Clause]) -> Iterator[Match]:
    """Where code blocks were split or joined, a run of them on one side is one block on the other."""
    olds, news = ([clause for clause in side if clause.is_code and clause.identity[0]] for side in (old, new))
    yield from _runs(olds, news)
    yield from ((part, whole) for whole, part in _runs(news, olds))


def _runs(wholes: Sequence[Clause], parts: Sequence[Clause]) -> Iterator[Match]:
    by_code = {whole.identity[0]: whole for whole in wholes}
    for start in range(len(parts) if wholes else 0):
        run = parts[start : start + _LONGEST_RUN]
        joint = " ; " if run[0].is_shell else " "
        for length in range(2, len(run) + 1):
            if whole := by_code.pop(joint.join(part.identity[0] for part in run[:length]), None):
                yield from ((whole, part) for part in run[:length])
