"""Keeping a server's library current without looking at every file for every request."""

import threading
import time
from collections.abc import Iterable
from contextlib import suppress

from skillctl._core.errors import SkillctlError
from skillctl.library import sources
from skillctl.library.library import Library

SCANNED_EACH_TIME = 2500  # skills, which takes some 30 ms
_LEAST_PAUSE_SECONDS = 5
_SKILLS_PER_SECOND_OF_PAUSE = 2000  # so that polling takes about 3% of a core


class Watcher:
    """A small library is scanned before each request. In a large one, a request checks the directories that hold skills
    and the skills in its own answer, and a thread polls for edits to the others."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._starting = threading.Lock()

    def start(self) -> None:
        """Start the first scan, and any build, while the client is still connecting."""
        self._starting.acquire()
        threading.Thread(target=self._poll, name="skillctl-watcher", daemon=True).start()

    def before_request(self) -> None:
        with self._starting:  # a second scan beside the first would only slow it
            directory_stamps = self.library.listing.directory_stamps
        if self._is_small or any(sources.stamp(path) != seen for path, seen in directory_stamps.items()):
            self.library.refresh()

    def confirm(self, directories: Iterable[str]) -> bool:
        """Whether these skills are as the store has them. If not, it is brought up to date."""
        root, stamps = self.library.root, self.library.listing.stamps
        if root is None or all(sources.skill_stamp(root / name) == stamps.get(name) for name in directories):
            return True
        self.library.refresh()
        return False

    @property
    def _is_small(self) -> bool:
        return len(self.library.listing.stamps) <= SCANNED_EACH_TIME

    def _poll(self) -> None:
        try:
            self._look()
        finally:
            self._starting.release()
        while True:
            time.sleep(max(_LEAST_PAUSE_SECONDS, len(self.library.listing.stamps) / _SKILLS_PER_SECOND_OF_PAUSE))
            self._look()

    def _look(self) -> None:
        with suppress(SkillctlError, OSError):  # a request that refreshes meets the same error, and reports it
            if not self.library.listing.stamps or not self._is_small:
                self.library.refresh()
