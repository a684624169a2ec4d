"""The time limit, which holds whatever the rules say."""

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from skillctl.skills.fix.errors import CannotFix

SECONDS_PER_FILE = 5.0


class OutOfTime(CannotFix):
    """The time limit has passed."""

    def __str__(self) -> str:
        return "the rules ran out of time"


class Meter:
    """Counts steps of work, and stops the work when its CPU time is used up."""

    def __init__(self, seconds: float) -> None:
        self.steps = 0
        self._next_check = 0
        self._deadline = time.process_time() + seconds

    def tick(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps >= self._next_check:
            self._check()

    def _check(self) -> None:
        self._next_check = self.steps + 200
        if time.process_time() > self._deadline:
            raise OutOfTime


@contextmanager
def time_limit() -> Iterator[Meter]:
    """Yield a meter for one file. Where there are timer signals, one also interrupts a step that takes too long."""

    def interrupt(*_: object) -> None:
        raise OutOfTime

    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield Meter(SECONDS_PER_FILE)
        return
    previous = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_PER_FILE)
    try:
        yield Meter(SECONDS_PER_FILE)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
