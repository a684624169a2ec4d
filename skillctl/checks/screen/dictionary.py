"""Telling ordinary English words from names, with Hunspell's en_US dictionary."""

from functools import cache, lru_cache
from typing import Any


@lru_cache(maxsize=65_536)
def is_ordinary_word(word: str) -> bool:
    """Check whether the dictionary has the word in lower case, as it has `tests` and `mark`, and not `james`."""
    return bool(_dictionary().lookup(word.lower()))


def is_proper_noun(word: str) -> bool:
    """Check whether the dictionary has the word with a capital, as it has `Mark` and `James`."""
    return bool(_dictionary().dic.homonyms(word.capitalize()))


def may_be_a_name(word: str) -> bool:
    return is_proper_noun(word) or not is_ordinary_word(word)


@cache
def _dictionary() -> Any:
    from importlib.resources import files

    from spylls.hunspell import Dictionary

    # By its full path, since a bare name is looked up in the working directory first.
    return Dictionary.from_files(str(files("spylls.hunspell") / "data" / "en" / "en_US"))
