"""Sentences that are private as a whole: about someone's life or standing at work, or giving a login."""

import re
from collections.abc import Iterator

from skillctl.checks.screen.topics import PRIVATE_TOPIC
from skillctl.checks.screen.values import Strength, is_generated, is_made_up, is_name_in_code, strength_of
from skillctl.learn.advice.names import Span, is_technology

_ONE_PERSON = re.compile(r"\b(?:s?he|hi[ms]|hers?|(?:him|her)self)\b|(?<![其吉])[他她](?![们人])", re.IGNORECASE)
# Whatever explains one colleague's circumstances is that colleague's to tell, and no list has every illness.
_COLLEAGUE = re.compile(
    r"""\b(?:the|our|my|that)\ (?:[\w-]+\ ){0,2}? (?: lead | boss | intern | hire | contractor | colleague
    | teammate | coworker | guy | lady | junior | designer | tester | architect | engineer | analyst | recruiter
    | director | c[etf]o | (?<=(?:our|\ my)\ )manager )\b | 同事 | 实习生 | 新人 | 领导 | 老板""",
    re.VERBOSE | re.IGNORECASE,
)
_CIRCUMSTANCE = re.compile(
    r"\b(?:because|since|due to|during|while|when|until|after|who|whose|that|they|their|is|was|has)\b"
    r"|因为|期间|最近|正在",
    re.IGNORECASE,
)
_ABOUT_ACCESS = re.compile(
    r"""\b(?: log(?:ged|ging)?[ -]?(?:in|on)(?:s|to)? | sign[ -]?in | pass(?:words?|phrase|code) | pwd?
    | cred(?:ential)?s | account | user(?:name)? | admin | root | pin\ (?:is|code)
    | (?:door|access|unlock)\ code | wi-?fi )\b | 密码 | 口令 | [账帐]号 | 登录""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_GIVES_A_LOGIN = re.compile(
    r"""\b(?:password|passphrase|passcode|pin|code) (?:\ is|:)?\ \d{4,}
    | \b(?:password|passphrase|passcode) (?: \ (?:for|to|on)(?:\ \w+){1,3} )? (?:\ is\ |:\ ?|\ (?=["'`“]))
        (?!(?:not|never|always|an?|the|in|too|only|empty|wrong|set|\w+(?:ed|ing))\b) \S
    | (?:\bwith|\band|\buser(?:name)?\ \S+)\ password\ (?!(?:hash|reset|manager|field|auth|polic|rotat)) \S
    | \b(?:log[ -]?in|sign[ -]?in|cred(?:ential)?s|account)\b [^,;]{0,40}? \w`?\ /\ `?\w
    | \b(?:admin|root|guest)\ ?[/:]\ ?\w+(?![\w/]|\.\w)
    | \b(?:log|sign)(?:ged|ging)?[ -]?in(?:to)?\b [^,;]{0,40}? \bas\ \S+\ with\b
    | (?:密码|口令)(?:是|为|[:：])""",
    re.VERBOSE | re.IGNORECASE,
)
_VALUE = re.compile(r"[\w!@#$%^&*+-]{6,}", re.ASCII)
_URL = re.compile(r"https?://\S+")
_SENTENCE = re.compile(r"(?:[^.!?。！？\n]|[.!?](?=\w)|(?<=[^\n]{40})\n(?=[a-z]))+")


def private_sentences(text: str) -> Iterator[Span]:
    """Find the sentences that touch a private topic or a colleague's circumstances, or may give a login."""
    if _is_private(text):
        for sentence in _SENTENCE.finditer(text):
            if _is_private(sentence[0]):
                yield sentence.end() - len(sentence[0].lstrip()), sentence.end()


def is_about_someone(sentence: str) -> bool:
    """Check for a pronoun that stands for one person, whom the team will know without a name."""
    return bool(_ONE_PERSON.search(sentence))


def _is_private(text: str) -> bool:
    words = text.replace("\n", " ")
    is_about_a_colleague = _COLLEAGUE.search(words) and _CIRCUMSTANCE.search(words)
    return bool(is_about_a_colleague or PRIVATE_TOPIC.search(words)) or _may_give_a_login(words)


def _may_give_a_login(text: str) -> bool:
    """Check more loosely than `screen` can, as a false positive here costs one sentence and blocks nothing."""
    values = [value for value in _VALUE.findall(_URL.sub("", text)) if not value.isalpha()]
    if _GIVES_A_LOGIN.search(text) or any(is_generated(value) or is_made_up(value) for value in values):
        return True
    return bool(_ABOUT_ACCESS.search(text)) and any(map(_may_be_a_password, values))


def _may_be_a_password(value: str) -> bool:
    is_mixed = strength_of(value) >= Strength.MIXED or bool(re.fullmatch(r"[A-Za-z]+\d+\W*", value))
    return is_mixed and not is_name_in_code(value) and not is_technology(value)
