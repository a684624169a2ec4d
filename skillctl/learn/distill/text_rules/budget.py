"""Bounds the search by steps of work, so that its result doesn't depend on the machine or its load."""

import sys
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import TypeVar, TypeVarTuple, cast

from skillctl.skills.fix.text.clock import Meter, OutOfTime

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class OutOfSteps(OutOfTime):
    """A part of the search has used its allowance."""


class SearchBudget(Meter):
    """A meter that can also give a part of the search an allowance."""

    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self._limit = sys.maxsize
        self._known: dict[Hashable, tuple[object, int]] = {}

    def _check(self) -> None:
        super()._check()
        self._next_check = min(self._next_check, self._limit + 1)
        if self.steps > self._limit:
            raise OutOfSteps

    def memoized(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Call a pure function once. A repeat is charged the same steps, so the search ends where it would have."""
        key, start = (work, *arguments), self.steps
        known = self._known.get(key)
        if known and start + known[1] <= self._limit:
            self.tick(known[1])
            return cast("T", known[0])
        result = work(*arguments)
        if self.steps <= self._limit:
            self._known[key] = result, self.steps - start
        return result

    @contextmanager
    def allowing(self, steps: int) -> Iterator[None]:
        """Leave the block quietly once it has taken this many steps. An enclosing allowance still holds."""
        outer = self._limit
        self._limit = min(outer, self.steps + steps)
        self._next_check = min(self._next_check, self._limit + 1)
        try:
            yield
        except OutOfSteps:
            if self.steps > outer:
                raise
        finally:
            self._limit = outer
