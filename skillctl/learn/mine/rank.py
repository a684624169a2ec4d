"""Which repeated fixes are lasting conventions: above all, those that people keep breaking."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, zip_longest
from math import log
from typing import NamedTuple

from skillctl.learn.mine.clusters import Cluster
from skillctl.learn.mine.head_files import HeadFiles
from skillctl.learn.mine.signs import evidence, recency, regularity, saturated, weigh_signs
from skillctl.learn.mine.sites import Changeset, FileChurn
from skillctl.learn.mine.track_record import TrackRecord, track_records

# Searching costs time, so each step looks only at the best of the step before.
_SEARCHED_TODAY = 200
_SEARCHED_IN_HISTORY = 100
_CONVENTIONS_FIRST = 10
_SWEEPS = 50
"""After the first conventions, every other entry is one of this many clearest sweeps, which may be worth a rule too."""

# Log-odds, as in `signs`.
_RELAPSED = 3.5
_FIXED_AGAIN = 0.4
_GIVEN_UP = 0.9
_NEW_FORM_GONE = -1.1
_SAME_COMMIT = -0.35

_DELIBERATE = 1.6
"""Relapses count in full from about seven files' evidence. An edit that other work made in passing set no rule."""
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
    sweeps = _clearest_sweeps(clusters, now)
    likely.sort(key=lambda item: item.cluster.id not in sweeps)  # so that all are on the first page
    for first in range(0, len(likely), _SEARCHED_TODAY):
        page = likely[first : first + _SEARCHED_TODAY]
        tracks = track_records([item.cluster for item in page], head_files, churn)
        today = _best_first(map(_with_present_use, page, tracks))
        today[:_SEARCHED_IN_HISTORY] = [_with_relapses(item, now) for item in today[:_SEARCHED_IN_HISTORY]]
        yield from _interleaved(_spread(_best_first(today)), sweeps)


def _clearest_sweeps(clusters: Sequence[Cluster], now: int) -> dict[str, int]:
    """Find the fixes that were made most regularly and deliberately, lasting or not. Returns each id's place."""

    def clarity(cluster: Cluster) -> float:
        focus, age = cluster.focus(cluster.main), recency(cluster.main.time, now)
        return evidence(cluster) * regularity(cluster) * (1 + focus) * (2 + age)

    seen: Counter[Changeset] = Counter()
    clear = {}
    for cluster in sorted(clusters, key=clarity, reverse=True)[: 3 * _SWEEPS]:
        clear[cluster.id] = log(clarity(cluster)) + _SAME_COMMIT * seen[cluster.main]
        seen[cluster.main] += 1
    return {fix: place for place, fix in enumerate(sorted(clear, key=lambda fix: -clear[fix])[:_SWEEPS])}


def _interleaved(ranked: Sequence[Ranked], sweeps: Mapping[str, int]) -> list[Ranked]:
    first, rest = ranked[:_CONVENTIONS_FIRST], ranked[_CONVENTIONS_FIRST:]
    clearest = sorted((item for item in rest if item.cluster.id in sweeps), key=lambda item: sweeps[item.cluster.id])
    in_turn = filter(None, chain(first, *zip_longest(clearest, rest)))
    return list({id(item): item for item in in_turn}.values())


def _with_present_use(item: Ranked, track: TrackRecord) -> Ranked:
    return Ranked(
        item.score + _GIVEN_UP * (track.given_up if track.old else 0.5) + _NEW_FORM_GONE * track.is_new_form_gone,
        item.cluster,
        track,
    )


def _with_relapses(item: Ranked, now: int) -> Ranked:
    """Reward each person who wrote the old form again, the more lately the more. Common code is no relapse."""
    if item.track is None or not item.track.given_up:
        return item
    latest = {revision.author: revision.time for revision in item.track.relapses.revisions}
    people = sum(recency(time, now) for time in latest.values())
    certainty = item.track.given_up if item.track.old else _UNSEARCHABLE
    certainty *= min(_DELIBERATE * evidence(item.cluster), 1)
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
