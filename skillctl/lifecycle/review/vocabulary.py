"""The words of a sentence in their standard forms, by the lists in `vocabulary.yaml`."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from skillctl.base import yamlio

_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|ly|es|(?<!s)s|(?<=\wt)(?<!product)(?:ion|ive)s?)$")
_CONTRACTION = re.compile(r"\b(?:ca|wo)(?= )|'(?:s|ve|re|ll|d)\b")


@dataclass(frozen=True)
class Vocabulary:
    phrases: tuple[tuple[re.Pattern[str], str], ...]
    filler: frozenset[str]
    synonyms: dict[str, str]
    relations: dict[str, str]
    weighty: frozenset[str]
    opposites: tuple[frozenset[str], ...]
    orders: frozenset[str]
    word: re.Pattern[str]


@lru_cache(maxsize=4096)
def standardised(sentence: str) -> str:
    """In lower case, with one phrase for all that mean the same."""
    text = sentence.lower().replace("’", "'").replace("\\", "")
    for pattern, phrase in vocabulary().phrases:
        text = pattern.sub(phrase, text)
    return re.sub("  +", " ", text).strip()


def terms_of(text: str) -> list[str]:
    """Stems of the words that matter, in order. Chinese that the lists don't know is taken by the character."""
    known = vocabulary()
    words = (word for word in known.word.findall(_CONTRACTION.sub(" ", text)) if word not in known.filler)
    stems = map(stem, words)
    return [known.synonyms.get(each, each) for each in stems]


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """Crude, but the same for "verify", "verifies" and "verified", and for "run" and "running"."""
    if word[0].isdigit():
        return word
    short = _ENDING.sub("", word[:40]).removesuffix("e")
    if len(short) > 3 and short[-1] == short[-2]:
        return short[:-1]
    return short[:-1] + "i" if short.endswith("y") else short


@cache
def vocabulary() -> Vocabulary:
    source: Any = yamlio.parse((files(__package__) / "vocabulary.yaml").read_bytes(), "vocabulary.yaml")[0]
    numbers = {str(number): rf"\b{word}\b" for number, word in enumerate(source["numbers"].split(), 2)}
    groups = [[stem(word) for word in line.split()] for line in source["synonyms"]]
    synonyms = {word: group[0] for group in groups for word in group}
    filler = frozenset(source["filler"].split())
    chinese = sorted((word for word in {*synonyms, *filler} if not word.isascii()), key=len, reverse=True)
    return Vocabulary(
        phrases=tuple((re.compile(pattern), phrase) for phrase, pattern in (source["phrases"] | numbers).items()),
        filler=filler,
        synonyms=synonyms,
        relations={word: line for line in source["relations"] for word in line.split()},
        weighty=frozenset(map(stem, source["weighty"].split())),
        opposites=tuple(frozenset(map(stem, line.split())) for line in source["opposites"]),
        orders=frozenset(source["orders"].split()),
        word=re.compile(rf"[^\W_\u3400-\u9fff]+|{'|'.join(chinese)}|[\u3400-\u9fff]"),
    )
