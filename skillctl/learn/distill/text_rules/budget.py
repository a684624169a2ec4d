"""Bounds the search by steps of work, so that its result doesn't depend on the machine or its load."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from skillctl.skills.fix.text.clock import Meter, OutOfTime


class OutOfSteps(OutOfTime):
    """A part of the search has used its allowance."""


class SearchBudget(Meter):
    """A meter that can also give a part of the search an allowance."""

    _limit = math.inf

    def tick(self, steps: int = 1) -> None:
        super().tick(steps)
        if self.steps > self._limit:
            raise OutOfSteps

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
