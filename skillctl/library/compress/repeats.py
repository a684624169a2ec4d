"""Runs of sections that recur across skills."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from skillctl.library.analysis import SkillAnalysis
from skillctl.library.macro import MIN_SUPPORT

Row = list[int | None]
"""A skill's sections as prototypes. None is a section that no new macro may hold."""
Place = tuple[int, int]
"""A skill's index and a section's index."""

# A skill of one section said over and over would make the search quadratic.
_MOST_REPEATS_IN_A_SKILL = 8


class Repeat(NamedTuple):
    shapes: tuple[int, ...]
    places: list[Place]


def prototype_rows(skills: Sequence[SkillAnalysis]) -> list[Row]:
    """Link each section to the prototype that most skills share, among those of its shapes."""
    support: Counter[int] = Counter()
    for skill in skills:
        support.update({shape for node in skill.nodes for shape in node.shapes})
    rows = []
    for skill in skills:
        shapes = [max(node.shapes, key=support.__getitem__) for node in skill.nodes]
        repeats = Counter(shapes)
        rows.append(
            [
                None
                if node.is_unverified or support[shape] < MIN_SUPPORT or repeats[shape] > _MOST_REPEATS_IN_A_SKILL
                else shape
                for node, shape in zip(skill.nodes, shapes, strict=True)
            ]
        )
    return rows


def maximal_repeats(rows: Sequence[Row], cuts: set[Place]) -> Iterator[Repeat]:
    """Yield each run that can't grow at either end without losing a place. None goes on into a place in `cuts`."""

    def prototype(skill: int, index: int, joint: int) -> int | None:
        return rows[skill][index] if 0 <= index < len(rows[skill]) and (skill, joint) not in cuts else None

    firsts = (((skill, index), shape) for skill, row in enumerate(rows) for index, shape in enumerate(row))
    pending = list(_extended((), firsts))
    while pending:
        shapes, places = repeat = pending.pop()
        before = {prototype(skill, first - 1, first) for skill, first in places}
        if len(before) == 1 and None not in before:
            continue
        following = [prototype(skill, first + len(shapes), first + len(shapes)) for skill, first in places]
        if None in following or len(set(following)) > 1:
            yield repeat
        pending += _extended(shapes, zip(places, following, strict=True))


def support(places: Iterable[Place]) -> int:
    return len({skill for skill, _ in places})


def _extended(shapes: tuple[int, ...], following: Iterable[tuple[Place, int | None]]) -> Iterator[Repeat]:
    groups = defaultdict(list)
    for place, shape in following:
        if shape is not None:
            groups[shape].append(place)
    return (Repeat((*shapes, shape), places) for shape, places in groups.items() if support(places) >= MIN_SUPPORT)
