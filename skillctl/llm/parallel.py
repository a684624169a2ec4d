"""Work that mostly waits, done side by side."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from skillctl.base.progress import Item, Progress, silent

Result = TypeVar("Result")


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], workers: int, label: str = "", progress: Progress = silent
) -> list[Result]:
    """Results in order. After a failure, work that is under way still finishes, so that its replies are cached."""
    with ThreadPoolExecutor(workers) as pool:
        futures = [pool.submit(work, item) for item in items]
        try:
            return [future.result() for future in progress(futures, label)]
        finally:
            pool.shutdown(cancel_futures=True)
