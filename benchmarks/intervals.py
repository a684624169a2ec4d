"""Rates and paired differences with their 95% intervals, for the benchmarks that run a model."""

import random
from collections import defaultdict
from collections.abc import Hashable, Sequence
from statistics import NormalDist, fmean, quantiles

_Z = NormalDist().inv_cdf(0.975)
_RESAMPLES = 10_000


def rate(passed: Sequence[bool]) -> str:
    """Format a pass rate with Wilson's interval."""
    size, share = len(passed), fmean(passed)
    centre = share + _Z**2 / (2 * size)
    margin = _Z * (share * (1 - share) / size + _Z**2 / (4 * size**2)) ** 0.5
    low, high = (abs(centre + sign * margin) / (1 + _Z**2 / size) for sign in (-1, 1))
    return f"{sum(passed)} of {size}, {share:.0%} ({low:.0%} to {high:.0%})"


def difference(before: Sequence[bool], after: Sequence[bool], groups: Sequence[Hashable]) -> str:
    """Format a paired gain in points. Cases of one group aren't independent, so the bootstrap draws whole groups."""
    by_group: dict[Hashable, list[int]] = defaultdict(list)
    for old, new, group in zip(before, after, groups, strict=True):
        by_group[group].append(new - old)
    clusters, draw = list(by_group.values()), random.Random(0).choices
    means = [fmean(gain for each in draw(clusters, k=len(clusters)) for gain in each) for _ in range(_RESAMPLES)]
    low, *_, high = quantiles(means, n=40)
    gains = [gain for each in clusters for gain in each]
    points = f"{100 * fmean(gains):+.0f} points ({100 * low:+.0f} to {100 * high:+.0f})"
    return f"{points}; won {gains.count(1)}, lost {gains.count(-1)}"
