"""The notation of the checklist's cues: words in a row, with choices and gaps."""

import re
from collections.abc import Set
from dataclasses import dataclass
from functools import cache, cached_property

from skillctl.learn.conventions.key_terms import URL

_GAPS = {"..": 2, "...": 6}
_WORD = re.compile(r"\w+|`")
_WRITTEN_WORD = re.compile(r"\w+\*?|`")
_NO_APOSTROPHE = re.compile(r"\b(?:(don|doesn|isn|shouldn|can)(t)|(let)(s))\b")
_UNINFLECTED = frozenset({"the", "not", "for", "and", "our", "its", "her", "can", "new"})


class Words:
    """A text as its lower-case words. A backtick counts as one."""

    def __init__(self, text: str) -> None:
        words = _WORD.findall(_NO_APOSTROPHE.sub(r"\1\3 \2\4", URL.sub(" url ", text.lower())))
        self.distinct = frozenset(words)
        self.joined = f" {' '.join(words)} "


@dataclass(frozen=True)
class Phrase:
    slots: tuple[str, ...]

    @cached_property
    def needs(self) -> list[Set[str]]:
        """For each slot, words of which a text must have one, the most telling first."""
        choices = (_key_words(slot) for slot in self.slots if slot not in _GAPS and "*" not in slot)
        return sorted(choices, key=lambda words: -min(map(len, words)) / len(words) ** 0.5)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(" " + "".join(map(_slot_pattern, self.slots)))

    def search(self, words: Words) -> re.Match[str] | None:
        # Most phrases fail on a missing word, and so are never compiled.
        return None if any(map(words.distinct.isdisjoint, self.needs)) else self.pattern.search(words.joined)


def _choices(slot: str) -> list[list[str]]:
    return [_WRITTEN_WORD.findall(choice.lower()) for choice in slot.split("|")]


@cache
def _key_words(slot: str) -> Set[str]:
    stems = (_inflections(max(choice, key=len)) for choice in _choices(slot))
    return {stem + ending for stem, endings in stems for ending in endings}


@cache
def _slot_pattern(slot: str) -> str:
    if slot in _GAPS:
        return rf"(?:` [^`]+` |\S+ ){{0,{_GAPS[slot]}}}"  # quoted code counts as one word
    return f"(?:{'|'.join(' '.join(map(_word_pattern, choice)) for choice in _choices(slot))}) "


def _word_pattern(word: str) -> str:
    if word.endswith("*"):
        return rf"{word[:-1]}\S*"
    stem, endings = _inflections(word)
    return f"{stem}(?:{'|'.join(endings)})" if endings[1:] else word


def _inflections(word: str) -> tuple[str, tuple[str, ...]]:
    """Split a word into a stem and its endings, with -s, -ed and -ing. A stemmer would take "localized" for "local"."""
    if len(word) < 3 or word in _UNINFLECTED:
        return word, ("",)
    if word.endswith("e"):
        return word[:-1], ("e", "es", "ed", "ing")
    if re.search(r"[^aeiou]y$", word):
        return word[:-1], ("y", "ies", "ied", "ying")
    return word, ("", "s", "es", "ed", "ing", f"{word[-1]}ed", f"{word[-1]}ing")
