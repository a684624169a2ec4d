"""What never becomes a trace: secrets, other people's names and details, sensitive traits, and AI transcripts."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from skillctl._core.errors import Refused
from skillctl._core.findings import Exit, Finding, Severity
from skillctl.checks.screen.dialogue import find_ai_dialogue
from skillctl.checks.screen.findings import TRANSCRIPT, ScreenMatch, ScreenRule
from skillctl.checks.screen.passages import TextOrigin, find_private
from skillctl.checks.screen.personal import SPACED_NUMBER, STREET_ADDRESS
from skillctl.checks.screen.quoting import without_colours
from skillctl.checks.screen.redaction import Redacted, redact
from skillctl.learn.advice.names import find_names
from skillctl.learn.advice.sensitive import is_about_someone, private_sentences

PLACEHOLDER = re.compile(
    r"\[(?:secret|email-address|home-path|session-id|name|proper-noun|number|street-address|personal)\]"
)
AI_SENDER = re.compile(r'"(?:role|sender|from)"\s*:\s*"(?:assistant|gpt|model)"|"parentUuid"')

_NAME, _PROPER_NOUN, _NUMBER, _STREET, _PERSONAL = (
    ScreenRule(rule, Exit.SENSITIVE, "", "") for rule in ("name", "proper-noun", "number", "street-address", "personal")
)
_DETAILS = (
    (_NAME, re.compile(r"@(?<![\w`.]@)(?:[一-鿿]{2,3}|[A-Za-z_][\w.-]*+(?![(/`]))", re.ASCII)),
    (_NAME, re.compile(r"\b(?:Mrs?|Ms|Dr|Prof)\.? [A-Z]\w+(?: [A-Z]\w+)?")),
    # Someone who never speaks in the sources is known by the detail that follows their name.
    (
        _NAME,
        re.compile(
            r"""\b[A-Z][a-z]+(?:[ ][A-Z][a-z]+)? (?= ['’]s[ ](?:phone|mobile|cell|number|e-?mail|home|address)\b
            | [ ]lives\b | ,?[ ](?:at[ ]|on[ ]|[<(]) (?:\+\d|\(?\d{3}\)?[ .-]\d{3}|[\w.+-]{1,64}@\w) )""",
            re.VERBOSE,
        ),
    ),
    (_NUMBER, SPACED_NUMBER),
    # In prose, unlike in code, bare digits are more often a phone than a time or a size.
    (_NUMBER, re.compile(r"(?<![\w.-])(?:\d{10,18}[\dXx]?|\d{3}-\d{4}(?<!00))(?!\w)", re.ASCII)),
    (_STREET, STREET_ADDRESS),
)
_INTRODUCED = re.compile(
    r"\b(?i:ask|asked|tell|told|thanks|thank you|ping|cc|call|contact|e-?mail|customer|client|patient|hi|dear),?"
    r" ([A-Z][a-z]+(?: [A-Z][a-z]+)?)\b(?!\()"
)
_WORD = re.compile(r"[^\W\d_一-鿿][^\W_一-鿿]*(?:[._-][^\W_一-鿿]+)*")
_CHINESE_NAME = re.compile(r"[一-鿿]{2,4}")
_ALSO_WORDS = frozenset(
    """will mark may bill max page grant chase drew art rob pat ray sue long young short good best small case field
    the and for with not all any one new use via van von der del team dev test bot admin user root support build ops
    git github code data read check low set can man lock line string time run""".split()  # noqa: SIM905
)
_SMALL_GROUP = 500


@dataclass(frozen=True)
class Roster:
    """The names of everyone else in the sources."""

    words: frozenset[str]
    full_names: frozenset[str]
    chinese: frozenset[str]

    @classmethod
    def of(cls, others: Iterable[str], own: Collection[str]) -> "Roster":
        names = {name.casefold() for name in others if "@" not in name.lstrip("@")} - set(own)
        words = {word for name in names for word in _WORD.findall(name) if len(word) > 2}
        full_names = {" ".join(_WORD.findall(name)[:2]) for name in names if " " in name}
        chinese = {part for name in names for part in _CHINESE_NAME.findall(name)}
        given_names = {name[1:] for name in chinese if len(name) == 3}
        return cls(frozenset(words - _ALSO_WORDS), frozenset(full_names), frozenset(chinese | given_names))

    def find(self, text: str) -> Iterator[ScreenMatch]:
        # Among thousands of names, many are ordinary words too, so there a lone name needs its capital.
        any_case = len(self.words) <= _SMALL_GROUP
        last, last_start = "", 0
        for match in _WORD.finditer(text):
            word = match[0].casefold()
            if f"{last} {word}" in self.full_names:
                yield ScreenMatch(_NAME, last_start, match.end(), "")
            elif word in self.words and (any_case or match[0][0].isupper()):
                yield ScreenMatch(_NAME, *match.span(), "")
            last, last_start = word, match.start()
        if self.chinese and not text.isascii():
            for start in range(len(text)):
                yield from (
                    ScreenMatch(_NAME, start, start + n, "")
                    for n in (4, 3, 2)
                    if text[start : start + n] in self.chinese
                )


def redact_personal(text: str, roster: Roster, *, is_prose: bool = True) -> Redacted:
    """Replace private details with placeholders. Outside prose, as in a diff or a job title, capitals name nobody."""
    text = without_colours(text)
    hits = [*(ScreenMatch(_PERSONAL, *span, "") for span in private_sentences(text)), *roster.find(text)]
    hits += [ScreenMatch(rule, *match.span(), "") for rule, shape in _DETAILS for match in shape.finditer(text)]
    hits += [ScreenMatch(_NAME, *match.span(1), "") for match in _INTRODUCED.finditer(text)]
    if is_prose:
        hits += [ScreenMatch(_PROPER_NOUN, *span, "") for span in find_names(text)]
    return redact(text, hits)


def may_be_published(rule: str) -> bool:
    """Check that a rule, whoever wrote it, has nothing private in it and lost nothing to redaction."""
    return not (PLACEHOLDER.search(rule) or is_about_someone(rule) or redact_personal(rule, Roster.of((), ())).counts)


def without_contacts(name: str) -> str:
    """Redact an author's name for a log. Some sources know people only by their address or phone number."""
    numbers = (
        ScreenMatch(rule, *m.span(), "") for rule, shape in _DETAILS if rule is _NUMBER for m in shape.finditer(name)
    )
    return redact(name, numbers).text


def is_from_an_ai(text: str) -> bool:
    """Whether a message is a pasted log, conversation or reasoning of a model, or asks for that reasoning."""
    return any(find_private(text, TextOrigin.OUTBOUND)) or any(find_ai_dialogue(text, is_prose=True))


def require_no_agent_log(sample: str, path: str) -> None:
    if AI_SENDER.search(sample):
        raise ai_transcript(path)
    require_no_ai_transcript(sample, path)


def require_no_ai_transcript(document: str, path: str) -> None:
    if any(find_private(document, TextOrigin.OUTBOUND)) or any(find_ai_dialogue(document, is_prose=False)):
        raise ai_transcript(path)


def ai_transcript(path: str) -> Refused:
    message = "this is an AI agent's transcript, or holds hidden reasoning"
    return Refused([Finding(TRANSCRIPT.id, Severity.ERROR, path, 1, message, "Leave it out.", TRANSCRIPT.code)])
