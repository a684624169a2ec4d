"""Which of many texts have some words, so that hundreds of patterns needn't each read them all."""

import re
from collections.abc import Iterable

_ASCII_WORD = re.compile(rb"\w+")
_WORDS_APART = bytes(byte if _ASCII_WORD.match(bytes([byte])) else ord(" ") for byte in range(256))


class WordIndex:
    """An inverted index of only the words that will be asked for. It keeps no text."""

    def __init__(self, texts: Iterable[bytes], words: Iterable[str]) -> None:
        self._positions: dict[bytes, list[int]] = {word: [] for word in _ascii_words(words)}
        wanted = set(self._positions)
        for position, text in enumerate(texts):
            for word in wanted.intersection(text.translate(_WORDS_APART).split()):
                self._positions[word].append(position)

    def having(self, words: Iterable[str]) -> set[int]:
        """Find the positions of the texts that have all the words. Without an ASCII word, there are none."""
        rarest, *others = sorted((self._positions[word] for word in _ascii_words(words)), key=len) or [[]]
        return set(rarest).intersection(*others)


def _ascii_words(words: Iterable[str]) -> list[bytes]:
    return " ".join(words).encode(errors="replace").translate(_WORDS_APART).split()
