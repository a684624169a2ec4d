"""What a sentence demands, apart from how it is put."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from skillctl.base import yamlio

_NEGATION = re.compile(
    r"\b(?:not|no|never|cannot|avoid|refrain|forbidden|prohibited|optional|unnecessary)\b|n't\b"
    r"|禁止|严禁|不要|不得|不可以?|不能|不准|不允许|不许|切勿|请勿|绝不|决不|避免|无需|不必|不需要|不用"
)
_ABSENCE = re.compile(r"\b(?:without|skip(?:s|ping|ped)?|bypass(?:ing|ed)?|omit(?:ted)?)\b|未经|没有|跳过|不经")
# "Never deploy before approval" says what "never deploy without approval" says.
_BEFORE = re.compile(r"\b(?:before|prior to)\b")
_UNLESS = re.compile(r"\b(?:unless|until|except)\b|除非")
# "Use tabs, not spaces" is no prohibition of its main verb.
_CONTRAST = re.compile(r"(?:,|\b(?:but|though)|[-–—]) not\b")
_NEGATED_CONDITION = re.compile(r"\b(?:if|when) [^,.;]{0,80}?(?:\b(?:not|no)\b|n't\b)")
_EXCEPTION = re.compile(r"\b(?:unless|except|if|when(?:ever)?)\b|除非|除了|如果")
_HEDGE = re.compile(
    r"\b(?:may(?! not)|might|could|try to|prefer(?:ably)?|ideally|consider|optionally|usually|generally|avoid"
    r"|feel free|(?:if|where|when) possible)\b|尽量|建议|最好|避免"
)
_SEQUENCE = re.compile(r"\b(before|prior to|after|once|without|unless|until|only (?:with|if|when))\b")
_FORCE = ("do", "must", "always")
_LINK = re.compile(r"\]\([^()\s]{0,500}\)")
_NUMBER_OR_ADDRESS = re.compile(r"https?://[^\s)>\]`|]+[\w/]|(?<![\w.])\d+(?:\.\d+)*|(?<![\w-])--[a-z][\w-]*")
_CODE = re.compile(r"`([^`]{1,500})`")
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|ly|es|(?<!s)s)$")


@dataclass(frozen=True)
class Wording:
    terms: frozenset[str]
    """Stems of the words that matter."""
    words: frozenset[str]
    """Stems of all words but those of negation and force."""
    literals: frozenset[str]
    """Numbers, addresses, flags and code, which no rewording alters."""
    is_negative: bool
    """False for "never deploy without approval", where two negations cancel."""
    negations: int
    is_hedged: bool
    conditions: int
    order: tuple[frozenset[str], frozenset[str]]
    """What must come first and what then, if it says so."""


def read_wording(sentence: str, *, forbidden: bool = False) -> Wording:
    """`forbidden` says that the sentence stands in a list of what not to do."""
    text = sentence.lower().replace("’", "'").replace("\\", "")
    # "If you haven't tested it" and "unless you have tested it" are one condition.
    prose = _NEGATED_CONDITION.sub(" without ", _CONTRAST.sub(" ", _CODE.sub(" ", text)))
    negations = len(_NEGATION.findall(text)) or int(forbidden)
    is_negated = forbidden or bool(_NEGATION.search(prose))
    is_cancelled = bool(_ABSENCE.search(prose) or _UNLESS.search(prose) or (is_negated and _BEFORE.search(prose)))
    literals = _NUMBER_OR_ADDRESS.findall(text) + [code.strip() for code in _CODE.findall(sentence)]
    words = frozenset(_stem(word) for word in _WORD.findall(_NEGATION.sub(" ", text)) if word not in _FORCE)
    return Wording(
        terms=_terms(text) or words,
        words=words,
        literals=frozenset(literals),
        is_negative=is_negated != is_cancelled,
        negations=negations,
        is_hedged=bool(_HEDGE.search(prose)),
        conditions=len(_EXCEPTION.findall(prose)) + len(_ABSENCE.findall(prose)),
        order=_order(text, is_negated=is_negated),
    )


def is_weighty(term: str) -> bool:
    return term in _vocabulary()["weighty"]


def likeness(first: frozenset[str], second: frozenset[str]) -> float:
    return 2 * len(first & second) / max(len(first) + len(second), 1)


def _order(text: str, *, is_negated: bool) -> tuple[frozenset[str], frozenset[str]]:
    marker = _SEQUENCE.search(text)
    if not marker:
        return frozenset(), frozenset()
    main, dependent = text[: marker.start()], text[marker.end() :]
    if not _terms(main) or main.rstrip().endswith(":"):  # "Before deploying, get approval"
        dependent, _, main = dependent.partition(",")
    main_is_first = marker[1] in ("before", "prior to") and not is_negated
    return (_terms(main), _terms(dependent)) if main_is_first else (_terms(dependent), _terms(main))


def _terms(text: str) -> frozenset[str]:
    vocabulary = _vocabulary()
    text = _ABSENCE.sub(" ", _NEGATION.sub(" ", _LINK.sub(" ", text).replace("sign-off", "signoff")))
    if not text.isascii():
        for word, meaning in vocabulary["chinese"]["synonyms"].items():
            text = text.replace(word, meaning)
        text = re.sub(f"除非|{vocabulary['chinese']['filler']}", "", text)
    text = re.sub(r"\b(?:do|does|is|are|ca|wo|must|should)(?= )|'(?:s|ve|re|ll)\b", " ", text)
    stems = (_stem(word) for word in _WORD.findall(text) if word not in vocabulary["filler"])
    return frozenset(vocabulary["synonyms"].get(stem, stem) for stem in stems)


@lru_cache(maxsize=16384)
def _stem(word: str) -> str:
    """Crude, but the same for "verify", "verifies" and "verified", and for "run" and "running"."""
    stem = _ENDING.sub("", word[:40]).removesuffix("e")
    if len(stem) > 3 and stem[-1] == stem[-2]:
        return stem[:-1]
    return stem[:-1] + "i" if stem.endswith("y") else stem


@cache
def _vocabulary() -> dict[str, Any]:
    source: Any = yamlio.parse((files(__package__) / "vocabulary.yaml").read_bytes(), "vocabulary.yaml")[0]
    groups = [[_stem(word) for word in line.split()] for line in source["synonyms"]]
    return {
        "filler": frozenset(source["filler"].split()),
        "synonyms": {stem: group[0] for group in groups for stem in group},
        "weighty": frozenset(map(_stem, source["weighty"].split())),
        "chinese": source["chinese"],
    }
