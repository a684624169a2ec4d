"""Grouping the comments that ask for the same item of the checklist, each in other words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from difflib import SequenceMatcher

from skillctl._core.progress import Progress
from skillctl.learn.conventions.checklist import ChecklistItem, items_asked_for
from skillctl.learn.conventions.grouping import Group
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
_ENOUGH = 3
"""Three pull requests, or two where the request is plain. Most other pairs have only a phrase in common."""

Weights = Mapping[Point, float]
"""The points that ask for an item, and how surely each does."""


def with_paraphrases(in_own_words: Iterable[Group], points: Sequence[Point], progress: Progress) -> list[Group]:
    """Add a group for each item that recurs, and sort all, best first. A team's own wording goes before an item's."""
    items = {
        point: asked
        for point in progress(points, "Matching the checklist", len(points))
        if (asked := items_asked_for(point))
    }
    asking: dict[ChecklistItem, dict[Point, float]] = defaultdict(dict)
    for point, asked in items.items():
        for one, cues in asked.items():
            asking[one][point] = 1 + 0.5 * (point.is_request and not point.comment.is_reply) + 0.5 * (cues > 1)
    groups, subjects = [], set()
    for group in in_own_words:
        item = min(items.get(group.wording, ()), default=None)
        if item is None:
            is_one_review = len({point.comment.occasion for point in group.points}) == 1
            if group.score >= _CHANCE:
                groups.append(replace(group, score=group.score * _ONE_CHANGE) if is_one_review else group)
            continue
        names = _names_beyond(item, group)
        if (item, names) not in subjects and _tells_more(group, names):
            groups.append(replace(group, score=max(group.score, _score(item, group.points, asking[item]))))
            subjects.add((item, names))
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


def _item_groups(asking: Mapping[ChecklistItem, Weights], worded: set[Point]) -> Iterable[Group]:
    """Give each point to the first of its items that recurs, unless the team's own words have most of that item."""
    taken, said_better = set(worded), set()
    for item in sorted(asking):
        if item.is_broad and item in said_better:
            continue
        free = sorted(set(asking[item]) - taken, key=lambda one: (one.comment.time, one.comment.id, one.sentence))
        members = list({point.comment.id: point for point in free}.values())
        if len(members) > len(worded.intersection(asking[item])) and (score := _score(item, free, asking[item])):
            taken.update(free)
            said_better.add(item.wider)
            yield Group(members[0], [(1, point) for point in members[1:]], score, item)


def _score(item: ChecklistItem, points: Sequence[Point], weights: Weights) -> float:
    """Score the pull requests that ask for an item, each by its surest point. 0 if they are too few."""
    surest: dict[str, float] = defaultdict(float)
    for point in points:
        surest[point.comment.occasion] = max(surest[point.comment.occasion], weights.get(point, 1))
    total = sum(surest.values())
    return 0 if total < _ENOUGH else _BEST_SCORE * total / (total + 4) * (_BROAD if item.is_broad else 1)
