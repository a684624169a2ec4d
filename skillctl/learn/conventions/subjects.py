"""Short comments on one subject, such as "Use pnpm, not npm" and "We use pnpm here", which share only that word."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from skillctl.learn.conventions.key_terms import rarity
from skillctl.learn.conventions.points import Point, occasions_of

_FEWEST_OCCASIONS = 3
_MOSTLY = 0.75
_SHORT = 100  # characters
_UNCOMMON = 4.0
_STATES_A_RULE = re.compile(r"(?:we |this |.*\b(?:should|must|already|please|don't)\b)[^?]*$", re.IGNORECASE)


@dataclass(frozen=True)
class Subject:
    points: Sequence[Point]
    recurring: frozenset[str]
    """The terms that two of them have."""

    def echoes_of(self, wording: Point) -> Iterator[Point]:
        """Yield the other points on it, but for those that make another point together."""
        for point in self.points if wording in self.points else ():
            others = point.stance.keys() - wording.stance.keys()
            if point.comment is not wording.comment and 2 * len(others & self.recurring) <= len(others):
                yield point


def as_subject(term: str, points: Collection[Point]) -> Subject | None:
    """Make a subject of a term that reviewers use again and again, and hardly but in short requests on one side."""
    if len(points) < _FEWEST_OCCASIONS or rarity(term) < _UNCOMMON:
        return None
    short = list(filter(_is_a_short_request, points))
    about = max(([point for point in short if point.stance[term] is side] for side in (True, False)), key=len)
    if occasions_of(about) < max(_FEWEST_OCCASIONS, _MOSTLY * occasions_of(points)):
        return None
    uses = Counter(other for point in about for other in point.stance)
    return Subject(about, frozenset(other for other, count in uses.items() if count > 1))


def _is_a_short_request(point: Point) -> bool:
    is_short = len(point.comment.text) <= _SHORT and not point.comment.is_reply
    return is_short and (point.is_request or bool(_STATES_A_RULE.match(point.sentence)))
