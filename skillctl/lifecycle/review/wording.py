"""What a sentence demands, apart from how it is put."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import IntEnum

from skillctl.lifecycle.review.vocabulary import standardised, terms_of, vocabulary
from skillctl.sections.roles import is_command

_NEGATION = re.compile(
    r"\b(?:not|no|never|cannot|avoid|refrain|forbidden|prohibited|optional|unnecessary)\b|n't\b"
    r"|禁止|严禁|不要|不得|不可以?|不能|不准|不允许|不许|不应|切勿|请勿|绝不|决不|避免|无需|不必|不需要|不用|不(?![同断仅])"
)
_ABSENCE = re.compile(r"\b(?:without|skip(?:s|ping|ped)?|bypass(?:ing|ed)?|omit(?:ted)?)\b|未经|没有|跳过")
# "Never deploy before approval" says what "never deploy without approval" says.
_BEFORE = re.compile(r"\bbefore\b")
_UNLESS = re.compile(r"\b(?:unless|until|except)\b|除非")
_DENIAL = re.compile(f"{_NEGATION.pattern}|{_ABSENCE.pattern}|{_UNLESS.pattern}")
# "Use tabs, not spaces" is no prohibition of its main verb. Two spaces stand where code was taken out.
_CONTRAST = re.compile(r"(?:,|\b(?:but|though)|[-–—]) not\b|(?<=  )not(?=  )")
_NEGATED_CONDITION = re.compile(r"\b(?:if|when) [^,.;，]{0,80}?(?:\b(?:not|no|cannot)\b|n't\b)")
_EXCEPTION = re.compile(r"\b(?:unless|except|if|when(?:ever)?)\b|除非|除了")
_HEDGE = re.compile(
    r"\b(?:may(?! not)|might|could(?!n)|(?:try|attempt) (?:not )?to|prefer(?:ably|ence|red)?|ideally|consider"
    r"|optionally|usually|generally|avoid|rarely|sometimes|recommended|feel free"
    r"|(?:if|where|when(?:ever)?) (?:possible|feasible|practical|convenient))\b"
    r"|尽量|尽可能|建议|最好|避免|酌情"
)
_STRICT = re.compile(r"\b(?:must|always|never|required|mandatory)\b|禁止|严禁|绝不")
_MARKER = re.compile(
    r"\b(?:(?P<only>only)|(?P<just>just)|(?P<instead>instead of)|(?P<need>must|require[sd]?))\b"
    rf"|\b(?P<choice>over|prefer|replace)\b|(?P<first>\bbefore\b|前|先)|(?P<denial>{_DENIAL.pattern})"
)
_SEQUENCE = re.compile(r"\b(before|after|once|without|unless|until|only (?:with|if|when))\b")
# Chinese puts "before" and "after" behind what they speak of.
_POSTPOSED = re.compile(
    r"(?<![当目提之以])[之以]?(前)(?= ?(?:[，,先需要请须应]|must|should))|(?<![然最])后(?= ?[，,再才])"
)
_THEN = re.compile(r"\bthen\b|→|->|然后|再|(?P<loose>\band\b|[,，\n])")
_REASON = re.compile(r"\b(?:because|since|so that|so (?=you|the|it|they))[^,;.]*|(?:因为|以便)[^，；。]*")
_OPENER = re.compile(
    r"\W*(?:(?:(?:if|when|once|after|before|for|to|in|on|while)\b|如果|若)[^,，]{0,200}[,，]\s*)?"
    r"(?:(?:first|then|next|finally|now|also|please|always|optionally|and|you|can|must|should|(?:need|have) to)\W+"
    r"|首先|优先|然后|最后|必须|务必|[先再请])*"
)
_PART = re.compile(r"[,;:()|–—，；：（）]|\. | - | and ")
_DIRECTION = re.compile(r"\b(?:(?:in)?to|from|over|than|instead|not|\d+)\b")
_LINK = re.compile(r"\]\(([^()\s]{0,500})\)")
_LITERAL = re.compile(
    r"(?:(?<!\S)-)?(?<![\w.])\d+(?:\.\d+)*|(?<![\w-])--?[a-z][\w-]*|[<>≤≥]=?(?= ?\d)"
    r"|(?<![\w/.~<>*])[~.]{1,2}/[\w./-]*\w",
    re.ASCII,
)
_ADDRESS = re.compile(r"https?://[^\s)>\]`|]{1,500}[\w/]|\b[\w.+-]{1,64}@[\w.-]{1,200}\w", re.ASCII)
_CODE = re.compile(r"`([^`]{1,500})`")
_MOST_DIRECTIONS = 20
_BARE_FORCE = frozenset(["do", "not", "never", "must", "always"])

Terms = frozenset[str]


class Force(IntEnum):
    HEDGED = 0
    SHOULD = 1
    PLAIN = 2
    MUST = 3


@dataclass(frozen=True)
class Wording:
    words: tuple[str, ...]
    """All of them, in order."""
    terms: Terms
    reasons: Terms
    """Those that only say why."""
    literals: frozenset[str]
    """Numbers, addresses, flags and code, which no rewording alters."""
    links: frozenset[str]
    is_negative: bool
    """False for "never deploy without approval", where two negations cancel."""
    negations: int
    denied: Terms
    """The terms of those parts of it that hold a negation."""
    force: Force
    markers: Counter[str | None]
    """How often it says "only" or "instead of", and what else can do the work of those."""
    conditions: int
    order: tuple[Terms, Terms]
    """What must come first and what then, if it says so."""
    directions: frozenset[tuple[str, str]]
    """The term after each "to", "from" or number, which tells "copy A to B" from "copy B to A"."""


def read_terms(sentence: str) -> Terms:
    """Stems of the words that matter. They are all that is needed of most sentences."""
    text = standardised(_LINK.sub(" ", sentence))
    return _terms(text) or frozenset(terms_of(text) or vocabulary().word.findall(text)) - _BARE_FORCE


def read_wording(sentence: str, *, forbidden: bool = False) -> Wording:
    """`forbidden` says that the sentence stands in a list of what not to do."""
    text = standardised(_LINK.sub(" ", sentence))
    # "If you haven't tested it" and "unless you have tested it" are one condition.
    prose = _NEGATED_CONDITION.sub(" without ", _CONTRAST.sub(" ", _CODE.sub(" ", text)))
    is_negated = forbidden or bool(_NEGATION.search(prose))
    is_cancelled = bool(_ABSENCE.search(prose) or _UNLESS.search(prose) or (is_negated and _BEFORE.search(prose)))
    terms = read_terms(sentence)
    # Case matters in these, and no phrase stands for another.
    exact = [*_CODE.findall(sentence), *_ADDRESS.findall(_LINK.sub(" ", sentence).replace("\\", ""))]
    return Wording(
        words=tuple(vocabulary().word.findall(text)),
        terms=terms,
        reasons=terms - _terms(_REASON.sub(" ", text)) if _REASON.search(text) else frozenset(),
        literals=frozenset(_LITERAL.findall(_CODE.sub(" ", text)) + [each.strip() for each in exact]),
        links=frozenset(target.partition("#")[0].removeprefix("./") for target in _LINK.findall(sentence)),
        is_negative=is_negated != is_cancelled,
        negations=len(_NEGATION.findall(text)) or int(forbidden),
        denied=_terms(" ".join(part for part in _PART.split(text) if forbidden or _DENIAL.search(part))),
        force=_force(prose),
        markers=Counter([found.lastgroup for found in _MARKER.finditer(text)] + ["denial"] * forbidden),
        conditions=len(_EXCEPTION.findall(prose)) + len(_ABSENCE.findall(prose)),
        order=_order(text, is_negated=is_negated),
        directions=_directions(text),
    )


def is_order(sentence: str) -> bool:
    """Whether it tells the reader to do something, perhaps after "then" or a condition."""
    text = _OPENER.sub("", sentence[:300].lower(), count=1)
    orders = vocabulary().orders
    return is_command(text) or text.partition(" ")[0] in orders or text[:2] in orders


def _force(prose: str) -> Force:
    # "Only owners may merge" leaves nothing to choice.
    if _HEDGE.search(prose.replace("may", "") if "only" in prose else prose):
        return Force.HEDGED
    return Force.MUST if _STRICT.search(prose) else Force.SHOULD if re.search(r"\bshould", prose) else Force.PLAIN


def _order(text: str, *, is_negated: bool) -> tuple[Terms, Terms]:
    if marker := _SEQUENCE.search(text):
        main, dependent = text[: marker.start()], text[marker.end() :]
        if not _terms(main) or main.rstrip().endswith(":"):  # "Before deploying, get approval"
            dependent, _, main = dependent.partition(",")
        main_is_first = marker[1] == "before" and not is_negated
    elif marker := _POSTPOSED.search(text):
        main, dependent = text[marker.end() :], text[: marker.start()]
        main_is_first = bool(marker[1]) and not is_negated
    elif not is_negated and (marker := _then(text)):
        main, dependent, main_is_first = text[: marker.start()], text[marker.end() :], True
    else:
        return frozenset(), frozenset()
    return (_terms(main), _terms(dependent)) if main_is_first else (_terms(dependent), _terms(main))


def _then(text: str) -> re.Match[str] | None:
    """A bare "and" or comma gives an order only between two things to do."""
    if text.startswith(("if ", "when ", "to ", "for ")):
        return None
    markers = list(_THEN.finditer(text, 0, 500))
    between_orders = (marker for marker in markers if is_order(text[marker.end() :]) and is_order(text))
    return next((marker for marker in markers if not marker["loose"]), None) or next(between_orders, None)


def _directions(text: str) -> frozenset[tuple[str, str]]:
    found = set()
    for marker in list(_DIRECTION.finditer(text))[:_MOST_DIRECTIONS]:
        rest = text[marker.end() : marker.end() + 100]
        code = _CODE.match(rest.lstrip())
        found |= {(marker[0], term) for term in ([code[1]] if code else terms_of(rest)[:1])}
    return frozenset(found)


def _terms(text: str) -> Terms:
    return frozenset(terms_of(_ABSENCE.sub(" ", _NEGATION.sub(" ", text))))
