"""Which of many words a text holds, found in one pass. Python would take one pass for each, at a tenth of the speed."""

import threading
from collections.abc import Iterable

import hyperscan


class Words:
    def __init__(self, words: Iterable[str], *, ignore_case: bool = False) -> None:
        """Only the case of ASCII letters can be ignored."""
        self._words = tuple(words)
        self._lock = threading.Lock()  # a database has room for one scan at a time
        self._database = hyperscan.Database()
        flags = hyperscan.HS_FLAG_SINGLEMATCH | (hyperscan.HS_FLAG_CASELESS if ignore_case else 0)
        numbers = list(range(len(self._words)))
        self._database.compile([word.encode() for word in self._words], ids=numbers, flags=flags, literal=True)

    def found_in(self, text: str) -> list[str]:
        found: list[str] = []
        with self._lock:
            self._database.scan(text.encode(errors="replace"), lambda number, *_: found.append(self._words[number]))
        return found
