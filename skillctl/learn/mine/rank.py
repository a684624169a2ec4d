"""Which repeated fixes promise a useful skill, by signs that are cheap to read."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import fsum
from statistics import fmean

from skillctl.learn.mine.changes import file_type
from skillctl.learn.mine.clusters import Cluster
from skillctl.learn.mine.edits import EditShape
from skillctl.learn.mine.head_files import HeadFiles
from skillctl.learn.mine.sites import Changeset, EditSite
from skillctl.learn.mine.summary import is_announced

Swap = tuple[tuple[str, ...], tuple[str, ...]]
"""The tokens that an edit removes, and those that it adds."""

_ENOUGH_FILES = 4
"""Evidence counts half at this many files, and levels off: 300 files teach no more than 30."""
_HALF_LIFE_SECONDS = 8 * 365 * 24 * 3600
_SAME_COMMIT = 0.7


def rank_clusters(clusters: Sequence[Cluster], head_files: HeadFiles) -> list[tuple[float, Cluster]]:
    """Sort clusters, best first. Each further fix from one commit counts less, as it is often a side of the first."""
    newest = max(cluster.main.time for cluster in clusters)
    made = Counter((site.shape.removed, site.shape.added) for cluster in clusters for site in cluster.sites)
    scored = [(_score(cluster, head_files, newest, made), cluster) for cluster in clusters]
    seen: Counter[Changeset] = Counter()
    ranked = []
    for score, cluster in _best_first(scored):
        ranked.append((score * _SAME_COMMIT ** seen[cluster.main], cluster))
        seen[cluster.main] += 1
    return _best_first(ranked)


def invented_words(cluster: Cluster, site: EditSite) -> list[str]:
    """List the words that only this edit brings in. A rule can copy a word from the path, but can't think one up."""
    at_hand = site.path.lower()
    return [word for word in site.shape.added_words if word not in cluster.core[1] and word.lower() not in at_hand]


def _best_first(scored: Iterable[tuple[float, Cluster]]) -> list[tuple[float, Cluster]]:
    return sorted(scored, key=lambda pair: -pair[0])


def _score(cluster: Cluster, head_files: HeadFiles, newest: int, made: Counter[Swap]) -> float:
    """Weigh the evidence, less what each missing sign costs."""
    signs_and_costs = (
        (_regularity(cluster), 1.0),
        (_consistency(cluster, made), 0.85),
        (min(cluster.focus(cluster.main) / 0.8, 1), 0.4),
        (_survival(cluster, head_files), 0.2),
        (0.5 ** ((newest - cluster.main.time) / _HALF_LIFE_SECONDS), 0.4),
        (is_announced(cluster), 0.15),
    )
    score = _evidence(cluster)
    for sign, cost in signs_and_costs:
        score *= 1 - cost * (1 - sign)
    return score


def _evidence(cluster: Cluster) -> float:
    weight = fsum(min(2 * cluster.focus(changeset), 1) for changeset, _ in cluster.files)
    return weight / (weight + _ENOUGH_FILES)


def _regularity(cluster: Cluster) -> float:
    """Measure how alike the edits are: 1 where all are the same."""

    def strays(site: EditSite) -> float:
        lost = [word for word in site.shape.removed_words if word not in cluster.core[0]]
        return len(invented_words(cluster, site)) / 2 + len(lost) / 16

    return fmean(1 / (1 + strays(site)) for site in cluster.sample)


def _consistency(cluster: Cluster, made: Counter[Swap]) -> float:
    """Measure the share of edits that were not also made in reverse, as a choice made case by case is."""

    def wavers(shape: EditShape) -> bool:
        is_swap = bool(shape.removed_words and shape.added_words)
        return is_swap and 4 * made[shape.added, shape.removed] >= made[shape.removed, shape.added]

    return fmean(not wavers(site.shape) for site in cluster.sample)


def _survival(cluster: Cluster, head_files: HeadFiles) -> float:
    """Measure whether the team still writes it this way. Lines change for other reasons too, so a third is plenty."""

    def is_alive(site: EditSite) -> bool:
        longest = max(site.edit.new.split("\n"), key=len)
        return not longest.strip() or head_files.has_line(file_type(site.path), longest)

    return min(3 * fmean(map(is_alive, cluster.sample)), 1)
