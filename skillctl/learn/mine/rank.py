"""Which repeated fixes are lasting conventions: above all, those that people keep breaking."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from skillctl.learn.mine.clusters import Cluster
from skillctl.learn.mine.head_files import HeadFiles
from skillctl.learn.mine.signs import recency, saturated, weigh_signs
from skillctl.learn.mine.sites import Changeset, FileChurn
from skillctl.learn.mine.track_record import TrackRecord, track_records

# Searching costs time, so each step looks only at the best of the step before.
_SEARCHED_TODAY = 200
_SEARCHED_IN_HISTORY = 100

# Log-odds, as in `signs`.
_RELAPSED = 4.0
_FIXED_AGAIN = 0.4
_GIVEN_UP = 0.9
_NEW_FORM_GONE = -1.1
_SAME_COMMIT = -0.35

_UNSEARCHABLE = 0.2
"""How much relapses count where the old form can't be searched for, and so may be common code."""


class Ranked(NamedTuple):
    score: float
    cluster: Cluster
    track: TrackRecord | None = None


def rank_clusters(
    clusters: Sequence[Cluster], head_files: HeadFiles, churn: Sequence[FileChurn] | None
) -> Iterator[Ranked]:
    """Yield clusters, best first. Without the `churn` of a history, they have no track record."""
    now = max(cluster.main.time for cluster in clusters)
    made = Counter((site.shape.removed, site.shape.added) for cluster in clusters for site in cluster.sites)
    likely = _best_first(Ranked(weigh_signs(cluster, head_files, now, made), cluster) for cluster in clusters)
    if churn is None:
        yield from _spread(likely)
        return
    likely = _best_first(
        item._replace(score=item.score + _FIXED_AGAIN * saturated(len(item.cluster.by_changeset) - 1, 1))
        for item in likely
    )
    for first in range(0, len(likely), _SEARCHED_TODAY):
        page = likely[first : first + _SEARCHED_TODAY]
        tracks = track_records([item.cluster for item in page], head_files, churn)
        today = _best_first(map(_with_present_use, page, tracks))
        today[:_SEARCHED_IN_HISTORY] = [_with_relapses(item, now) for item in today[:_SEARCHED_IN_HISTORY]]
        yield from _spread(_best_first(today))


def _with_present_use(item: Ranked, track: TrackRecord) -> Ranked:
    return Ranked(
        item.score + _GIVEN_UP * track.given_up + _NEW_FORM_GONE * track.is_new_form_gone, item.cluster, track
    )


def _with_relapses(item: Ranked, now: int) -> Ranked:
    """Reward each person who wrote the old form again, the more lately the more. Common code is no relapse."""
    if item.track is None or not item.track.given_up:
        return item
    latest = {revision.author: revision.time for revision in item.track.relapses.revisions}
    people = sum(recency(time, now) for time in latest.values())
    certainty = item.track.given_up if item.track.old else _UNSEARCHABLE
    return item._replace(score=item.score + _RELAPSED * saturated(people, 1) * certainty)


def _spread(best_first: Iterable[Ranked]) -> list[Ranked]:
    """Count each further fix from one commit less, as it is often a side of the first."""
    seen: Counter[Changeset] = Counter()
    spread = []
    for item in best_first:
        spread.append(item._replace(score=item.score + _SAME_COMMIT * seen[item.cluster.main]))
        seen[item.cluster.main] += 1
    return _best_first(spread)


def _best_first(items: Iterable[Ranked]) -> list[Ranked]:
    return sorted(items, key=lambda item: -item.score)
