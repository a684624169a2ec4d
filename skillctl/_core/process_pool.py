"""Worker processes that never outlive the command."""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager

from skillctl._core.errors import SkillctlError


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def process_pool(workers: int) -> Iterator[ProcessPoolExecutor]:
    # Forking would copy other threads in mid-flight, with their locks, and share the pipes to git.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent, (gc.get_threshold(),))
    try:
        yield pool
    except BrokenProcessPool:
        raise SkillctlError("a worker process died", "Check that there is enough memory, and run this again.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent(gc_threshold: tuple[int, int, int]) -> None:
    """Make a worker collect garbage as seldom as its parent, ignore Ctrl-C, and end with its parent.

    The parent handles Ctrl-C; and when it is killed, a worker would otherwise wait for ever.
    """
    gc.set_threshold(*gc_threshold)
    atexit.register(gc.freeze)  # the parent waits for its exit, which would collect for nothing
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
