"""Steps of one procedure that changed places."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise, product

from skillctl.proposals.review.clauses import Clause, Match


def overtaken(matches: Iterable[Match]) -> Iterator[tuple[Match, Clause]]:
    """Steps that now come after the one that followed them, with that one. A run that moved together counts once."""
    procedures: dict[object, dict[tuple[tuple[int, ...], ...], Match]] = defaultdict(dict)
    for before, after in sorted(matches, key=lambda match: (match[0].line, [place.rank for place in match[0].places])):
        for old, new in product(before.places, after.places):
            # A step's first sentence speaks for the rest.
            steps = procedures[before.path, old.procedure, after.path, new.procedure]
            steps.setdefault((old.rank, new.rank), (before, after))
    told = set()
    for steps in procedures.values():
        for first, second in pairwise(sorted(steps)):
            if first[1] > second[1] and id(steps[first][0]) not in told:
                told.add(id(steps[first][0]))
                yield steps[first], steps[second][1]
