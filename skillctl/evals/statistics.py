"""The exact sign test, with the case as its unit: more runs of a case sharpen it, but never add to the sample."""

from enum import StrEnum
from itertools import count
from math import comb

ALPHA = 0.05
"""One-sided: the most often that a skill which changes nothing is called better, and likewise worse."""


class Effect(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    INCONCLUSIVE = "inconclusive"


def p_value(wins: int, losses: int) -> float:
    """Return the chance of this many wins or more, if a win and a loss were equally likely. Ties say nothing."""
    decided = wins + losses
    return sum(comb(decided, number) for number in range(wins, decided + 1)) / (1 << decided)


def effect(wins: int, losses: int) -> Effect:
    if p_value(wins, losses) <= ALPHA:
        return Effect.BETTER
    return Effect.WORSE if p_value(losses, wins) <= ALPHA else Effect.INCONCLUSIVE


MIN_CASES = next(cases for cases in count(1) if effect(cases, 0) is Effect.BETTER)


def power(cases: int, win: float, loss: float) -> float:
    """Return the chance of `better`, where each case is won and lost with these chances."""
    return sum(
        comb(cases, wins)
        * comb(cases - wins, losses)
        * win**wins
        * loss**losses
        * (1 - win - loss) ** (cases - wins - losses)
        for wins in range(cases + 1)
        for losses in range(cases - wins + 1)
        if effect(wins, losses) is Effect.BETTER
    )
