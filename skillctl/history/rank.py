"""Which repeated fixes are worth a skill."""

import math
from collections.abc import Iterable

from skillctl.history.clusters import Cluster
from skillctl.history.edits import words_in


def by_promise(clusters: Iterable[Cluster]) -> list[Cluster]:
    return sorted(clusters, key=lambda cluster: -evidence(cluster) * regularity(cluster))


def evidence(cluster: Cluster) -> float:
    weight = 0.0
    for occasion, sites in cluster.by_occasion.items():
        weight += len({site.path for site in sites}) * len(sites) / occasion.size
    return math.log2(1 + weight)


def regularity(cluster: Cluster) -> float:
    removed, added = cluster.core
    total = 0.0
    for site in cluster.sites:
        strays = len(set(words_in(site.shape.added)) - added) + len(set(words_in(site.shape.removed)) - removed)
        total += 1 / (1 + strays / 4)
    return total / len(cluster.sites)
