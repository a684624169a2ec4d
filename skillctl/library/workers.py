"""Spreading work over the cores, in order and in bounded memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any

from skillctl._core.process_pool import process_pool, usable_cores

Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]

_WORTH_PROCESSES = 500
_BATCH = 32
_MOST_WORKERS = 8


@contextmanager
def mapper(skills: int) -> Iterator[Map]:
    """Yield a parallel `map`, or for few skills the built-in one."""
    workers = min(usable_cores(), _MOST_WORKERS)
    if skills < _WORTH_PROCESSES or workers == 1:
        yield map
        return
    with process_pool(workers) as pool:
        yield partial(_map, pool, 4 * workers)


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
