"""Work that mostly waits, done side by side."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Event, Thread, current_thread, main_thread
from typing import TypeVar

from skillctl._core.progress import Item, Progress, silent

Result = TypeVar("Result")

_POLL_SECONDS = 1
_interrupted = Event()


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], workers: int, label: str = "", progress: Progress = silent
) -> list[Result]:
    """Run work in threads, keeping its order. After a failure, work under way finishes, so its replies are cached."""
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


def interruptible(call: Callable[[], Result]) -> Result:
    """Run a long call that can't be cancelled. After Ctrl-C it is left to end with the process."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    while not wait([future], _POLL_SECONDS).done:
        stop_if_interrupted()
    return future.result()


def stop_if_interrupted() -> None:
    """Raise if the user pressed Ctrl-C.

    Ctrl-C reaches only the main thread; the others ask here before they spend any more.
    """
    if _interrupted.is_set():
        raise KeyboardInterrupt
