"""Grouping the comments that ask for the same item of the checklist, each in other words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from difflib import SequenceMatcher

from skillctl._core.progress import Progress
from skillctl.learn.conventions.checklist import ChecklistItem, items_asked_for
from skillctl.learn.conventions.grouping import SAME_OCCASION, Group
from skillctl.learn.conventions.key_terms import key_terms
from skillctl.learn.conventions.points import Point

_BEST_SCORE = 0.6
"""What a team has said twice in the very same words scores more, as it tells more about that team."""
_BROAD = 0.15
_CHANCE = 0.1
"""Most groups that score less only happen to share words."""
_ONE_CHANGE = 0.5
"""What only one review says, and the checklist doesn't know, is mostly about that change."""
_NAMES = re.compile(r"`[^`]+`|[\w.]*\w(?:[A-Z_(]|\.\w)[\w.]*")
_VERBATIM = 0.85
_IN_PASSING = 0.7
_LONG_COMMENT = 500


def with_paraphrases(in_own_words: Iterable[Group], points: Sequence[Point], progress: Progress) -> list[Group]:
    """Add a group for each item that recurs, and sort all, best first. A team's own wording goes before an item's."""
    items = {
        point: asked
        for point in progress(points, "Matching the checklist", len(points))
        if (asked := items_asked_for(point))
    }
    asking = defaultdict(list)
    for point, asked in items.items():
        for one in asked:
            asking[one].append(point)
    groups, worded = [], set()
    for group in in_own_words:
        item = min(items.get(group.wording, ()), default=None)
        if item is None:
            is_one_review = len({point.comment.occasion for point in group.points}) == 1
            if group.score >= _CHANCE:
                groups.append(replace(group, score=group.score * _ONE_CHANGE) if is_one_review else group)
        elif (item, names := _names_beyond(item, group)) not in worded and _tells_more(group, names):
            groups.append(replace(group, score=max(group.score, _score(item, group.points))))
            worded.add((item, names))
    groups += _item_groups(asking, {point for group in groups for point in group.points})
    return sorted(groups, key=lambda group: (-group.score, group.wording.comment.id))


def _names_beyond(item: ChecklistItem, group: Group) -> frozenset[str]:
    """Find the names from code that a team's wording has, and the item's doesn't."""
    names = " ".join(_NAMES.findall(group.wording.order or ""))
    return frozenset(key_terms(names).keys() - key_terms(item.text).keys())


def _tells_more(group: Group, names: Set[str]) -> bool:
    """Say whether a team's own wording is better than an item's: its names from code recur, or all of it does."""
    order = group.wording.order or ""
    return len(group.wording.stance) > 1 and any(
        (names and names <= echo.stance.keys()) or SequenceMatcher(None, order, echo.order or "").ratio() >= _VERBATIM
        for echo in group.points[1:]
    )


def _item_groups(asking: Mapping[ChecklistItem, Sequence[Point]], worded: set[Point]) -> Iterable[Group]:
    """Give each point to the first of its items that recurs, unless the team's own words have most of that item."""
    taken, said_better = set(worded), set()
    for item in sorted(asking):
        if item.is_broad and item in said_better:
            continue
        free = sorted(set(asking[item]) - taken, key=lambda one: (one.comment.time, one.comment.id, one.sentence))
        members = list({point.comment.id: point for point in free}.values())
        if len(members) > len(worded.intersection(asking[item])) and (score := _score(item, members)):
            taken.update(free)
            said_better.add(item.wider)
            yield Group(members[0], [(1, point) for point in members[1:]], score, item)


def _score(item: ChecklistItem, points: Sequence[Point]) -> float:
    """Score the comments that ask for an item. A reply in the same review may only repeat what it answers."""
    is_repeated = sum(not point.comment.is_reply for point in points) > 1
    weights = {point.comment.occasion: _weight(point) for point in sorted(points, key=_weight)}
    echoes = sum(weights.values()) - 1 if len(weights) > 1 else SAME_OCCASION * is_repeated * max(weights.values())
    return _BEST_SCORE * echoes / (echoes + 1.5) * (_BROAD if item.is_broad else 1)


def _weight(point: Point) -> float:
    """Weigh how surely a point is what its comment asks for. A reply or a long comment says much in passing."""
    is_in_passing = point.comment.is_reply or (len(point.comment.text) > _LONG_COMMENT and not point.is_request)
    return _IN_PASSING if is_in_passing else 1
