"""The grammar of a sentence: its words, negations, force and conditions. It ranks edits, and never hides one."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from importlib.resources import files

from skillctl.skills.sections.classify import is_command

_WORD = re.compile(r"[^\W_\u3400-\u9fff]+|[\u3400-\u9fff\u2190-\u2bff\U0001f000-\U0001faff]")
_NEGATION = re.compile(
    r"\b(?:not|no|never|cannot|(?<!to )avoid|try to avoid|refrain|forbidden|prohibited|optional|unnecessary)\b|n't\b"
    r"|禁止|严禁|不要|不得|不可以?|不能|不准|不允许|不许|不应|切勿|请勿|绝不|决不|避免|无需|不必|不需要|不用|不(?![同断仅])"
)
_ABSENCE = re.compile(r"\b(?:without|skip(?:s|ping|ped)?|bypass(?:ing|ed)?|omit(?:ted)?)\b|未经|没有|跳过")
_UNLESS = re.compile(r"\b(?:unless|until|except)\b|除非")
_BEFORE = re.compile(r"\bbefore\b|之前")
_AFTER = re.compile(r"\bafter\b|之后")
# "Use tabs, not spaces" is no prohibition of its main verb. Two spaces stand where code was taken out.
_CONTRAST = re.compile(r"(?:,|\b(?:but|though)|[-–—]) not\b|(?<=  )not(?=  )")
_NEGATED_CONDITION = re.compile(r"\b(?:if|when) [^,.;，]{0,80}?(?:\b(?:not|no|cannot)\b|n't\b)")
_EXCEPTION = re.compile(r"\b(?:unless|except|if|when(?:ever)?)\b|除非|除了|如果")
_HEDGE = re.compile(
    r"\b(?:may(?! not)|might|could(?!n)|you can(?!'| not| only)|(?:try|attempt) (?:not )?to|prefer(?:ably|ence|red)?"
    r"|ideally|consider|optionally|usually|generally|(?<!to )avoid|rarely|sometimes|recommended|feel free"
    r"|(?:if|where|when(?:ever)?) (?:possible|feasible|practical|convenient))\b"
    r"|尽量|尽可能|建议|最好|避免|酌情|(?<!不)可以"
)
_STRICT = re.compile(r"\b(?:must|always|never|required|mandatory)\b|禁止|严禁|绝不|必须|务必")
_SHOULD = re.compile(r"\bshould|应该|应当")
_OPENER = re.compile(
    r"\W*(?:(?:(?:if|when|once|after|before|for|to|in|on|while)\b|如果|若)[^,，]{0,200}[,，]\s*)?"
    r"(?:(?:first|then|next|finally|now|also|please|always|optionally|and|you|can|must|should|(?:need|have) to)\W+"
    r"|首先|优先|然后|最后|必须|务必|[先再请])*"
)
_PART = re.compile(r"[,;:()|–—，；：（）]|\. | - | and ")
_CODE = re.compile(r"`[^`]{1,500}`")
_STEM_LETTERS = 5


class Modality(IntEnum):
    HEDGED = 0
    SHOULD = 1
    PLAIN = 2
    MUST = 3


@dataclass(frozen=True)
class SentenceGrammar:
    is_negative: bool
    """False for "never deploy without approval", where two negations cancel."""
    negations: int
    denied: frozenset[str]
    """The other terms of those parts of it that hold a negation."""
    force: Modality
    conditions: int
    sequence: int
    """How many more times it says "before" than "after"."""


def read_words(text: str) -> list[str]:
    """Split text into its words in lower case. Chinese, arrows and emoji are taken by the character."""
    return _WORD.findall(text.lower())


def read_terms(text: str) -> frozenset[str]:
    """Return the starts of the words, by which "deploy" and "deploying" are paired."""
    return frozenset(word[:_STEM_LETTERS] if word.isalpha() else word for word in read_words(text))


def read_grammar(sentence: str, *, forbidden: bool = False) -> SentenceGrammar:
    """Read a sentence's grammar. `forbidden` says that it stands in a list of what not to do."""
    text = _CODE.sub(" ", sentence.lower().replace("’", "'"))
    # "If you haven't tested it" and "unless you have tested it" are one condition.
    prose = _NEGATED_CONDITION.sub(" without ", _CONTRAST.sub(" ", text))
    is_negated = forbidden or bool(_NEGATION.search(prose))
    # "Never deploy before approval" says what "never deploy without approval" says.
    is_cancelled = bool(_ABSENCE.search(prose) or _UNLESS.search(prose) or (is_negated and _BEFORE.search(prose)))
    return SentenceGrammar(
        is_negative=is_negated != is_cancelled,
        negations=len(_NEGATION.findall(text)) or int(forbidden),
        denied=read_terms(" ".join(_NEGATION.sub(" ", part) for part in _PART.split(text) if _NEGATION.search(part))),
        force=_force(prose),
        conditions=len(_EXCEPTION.findall(prose)) + len(_ABSENCE.findall(prose)),
        sequence=len(_BEFORE.findall(prose)) - len(_AFTER.findall(prose)),
    )


def is_imperative(sentence: str) -> bool:
    """Tell whether a sentence orders the reader to do something, perhaps after "then" or a condition."""
    text = _OPENER.sub("", sentence[:300].lower(), count=1)
    return is_command(text) or text.partition(" ")[0] in _imperative_verbs() or text[:2] in _imperative_verbs()


@cache
def _imperative_verbs() -> frozenset[str]:
    """Load the verbs that open an order, beside those that the section graph knows."""
    return frozenset((files(__package__) / "orders.txt").read_text(encoding="utf-8").split())


def _force(prose: str) -> Modality:
    # "Only owners may merge" leaves nothing to choice.
    if _HEDGE.search(prose.replace("may", "") if "only" in prose else prose):
        return Modality.HEDGED
    return Modality.MUST if _STRICT.search(prose) else Modality.SHOULD if _SHOULD.search(prose) else Modality.PLAIN
