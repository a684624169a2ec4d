"""Bounds the search by steps of work, so that its result doesn't depend on the machine or its load."""

import math
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from skillctl.skills.fix.text.clock import Meter, OutOfTime


class OutOfSteps(OutOfTime):
    """A part of the search has used its allowance."""


class SearchBudget(Meter):
    """A meter that can also give a part of the search an allowance."""

    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self._limit = math.inf
        self._known: dict[Hashable, tuple[str, int]] = {}

    def tick(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps >= self._next_check:
            super().tick(0)
        if self.steps > self._limit:
            raise OutOfSteps

    def memoized(self, key: Hashable, work: Callable[[], str]) -> str:
        """Do some work once. A repeat is charged the same steps, so that the search ends where it would have."""
        if key in self._known and self.steps + self._known[key][1] <= self._limit:
            result, steps = self._known[key]
            self.tick(steps)
            return result
        start = self.steps
        result = work()
        if self.steps <= self._limit:
            self._known[key] = result, self.steps - start
        return result

    @contextmanager
    def allowing(self, steps: int) -> Iterator[None]:
        """Leave the block quietly once it has taken this many steps. An enclosing allowance still holds."""
        outer = self._limit
        self._limit = min(outer, self.steps + steps)
        try:
            yield
        except OutOfSteps:
            if self.steps > outer:
                raise
        finally:
            self._limit = outer
