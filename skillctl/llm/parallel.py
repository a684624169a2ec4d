"""Work that mostly waits, done side by side."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from threading import Event, current_thread, main_thread
from typing import TypeVar

from skillctl.base.progress import Item, Progress, silent

Result = TypeVar("Result")

_interrupted = Event()


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], workers: int, label: str = "", progress: Progress = silent
) -> list[Result]:
    """Results in order. After a failure, work that is under way still finishes, so that its replies are cached."""
    pool = ThreadPoolExecutor(workers)
    try:
        futures = [pool.submit(work, item) for item in items]
        return [future.result() for future in progress(futures, label)]
    except KeyboardInterrupt:
        _interrupted.set()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
        if current_thread() is main_thread():
            _interrupted.clear()


def stop_if_interrupted() -> None:
    """Ctrl-C reaches only the main thread; the others ask here before they spend any more."""
    if _interrupted.is_set():
        raise KeyboardInterrupt
