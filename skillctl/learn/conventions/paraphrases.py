"""Grouping the comments that ask for the same item of the checklist, each in other words."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from skillctl._core.progress import Progress
from skillctl.learn.conventions.checklist import ChecklistItem, items_asked_for
from skillctl.learn.conventions.grouping import CODE_NAME, SAME_OCCASION, Group
from skillctl.learn.conventions.points import Point

_BEST_SCORE = 0.6
"""What a team has said twice in the very same words scores more, as it tells more about that team."""
_BROAD = 0.3
_VERBATIM = 0.9


def with_paraphrases(in_own_words: Iterable[Group], points: Sequence[Point], progress: Progress) -> list[Group]:
    """Add a group for each item that recurs, and sort all, best first. A team's own wording goes before an item's."""
    items = {
        point: asked
        for point in progress(points, "Matching the checklist", len(points))
        if (asked := items_asked_for(point.sentence, is_request=point.is_request))
    }
    asking = defaultdict(list)
    for point, asked in items.items():
        for item in asked:
            asking[item].append(point)
    groups, taken = [], set()
    for group in in_own_words:
        first = min(items.get(group.wording, ()), default=None)
        if first is None or not _is_a_few_of_many(group, asking[first]):
            groups.append(replace(group, score=max(group.score, _score(first, group.points))) if first else group)
            taken.update(group.points)
    groups += _item_groups(asking, taken)
    return sorted(groups, key=lambda group: (-group.score, group.wording.comment.id))


def _is_a_few_of_many(group: Group, asking: Sequence[Point]) -> bool:
    """Say whether a group is only some of an item's comments that happen to share a word or two."""
    is_particular = CODE_NAME.search(group.wording.order or "") or group.support[0][0] >= _VERBATIM
    return not is_particular and len(asking) > 2 * len(group.points)


def _item_groups(asking: Mapping[ChecklistItem, Sequence[Point]], worded: set[Point]) -> Iterable[Group]:
    """Give each point to the first of its items that recurs, unless the team's own words have most of that item."""
    taken = set(worded)
    for item in sorted(asking):
        free = sorted(set(asking[item]) - taken, key=lambda one: (one.comment.time, one.comment.id, one.sentence))
        members = list({point.comment.id: point for point in free}.values())
        if len(members) > len(worded.intersection(asking[item])) and (score := _score(item, members)):
            taken.update(free)
            yield Group(members[0], [(1, point) for point in members[1:]], score, item)


def _score(item: ChecklistItem, points: Sequence[Point]) -> float:
    """Score the comments that ask for an item. A reply in the same review may only repeat what it answers."""
    is_repeated = sum(not point.comment.is_reply for point in points) > 1
    echoes = len({point.comment.occasion for point in points}) - 1 or SAME_OCCASION * is_repeated
    return _BEST_SCORE * echoes / (echoes + 1.5) * (_BROAD if item.is_broad else 1)
