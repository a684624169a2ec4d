"""Spreading work over the cores, in order and in bounded memory."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any

from skillctl._core.errors import SkillctlError

Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]

_WORTH_PROCESSES = 500
_BATCH = 32
_MOST_WORKERS = 8


@contextmanager
def mapper(skills: int) -> Iterator[Map]:
    """Yield a parallel `map`, or for few skills the built-in one."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if skills < _WORTH_PROCESSES or cores == 1:
        yield map
        return
    workers = min(cores, _MOST_WORKERS)
    # Forking would copy the search engine's threads in mid-flight, and the store's lock.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), initializer=_follow_parent)
    try:
        yield partial(_map, pool, 4 * workers)
    except BrokenProcessPool:
        raise SkillctlError("a worker process died", "Check that there is enough memory, and run this again.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _map(pool: ProcessPoolExecutor, ahead: int, function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
    pending: deque[Future[list[Any]]] = deque()
    remaining = iter(items)
    while batch := list(islice(remaining, _BATCH)):
        pending.append(pool.submit(_run, function, batch))
        if len(pending) > ahead:
            yield from pending.popleft().result()
    while pending:
        yield from pending.popleft().result()


def _run(function: Callable[[Any], Any], batch: list[Any]) -> list[Any]:
    return [function(item) for item in batch]


def _follow_parent() -> None:
    """Make a worker ignore Ctrl-C, and end with its parent.

    The parent handles Ctrl-C; and when it is killed, a worker would otherwise wait for ever.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
