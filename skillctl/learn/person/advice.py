"""Finding the sentences in a trace that give advice, with no model."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

from skillctl.learn.person import cues
from skillctl.learn.person.privacy import PLACEHOLDER, may_be_published
from skillctl.learn.person.rules import PersonRule, PersonSection
from skillctl.learn.person.store import Trace
from skillctl.skills.person_policy import count_words

_CONCESSION = cues.cue(r"^.*,\ (?:but|so|and)\ (?=it(?:'s|\ is)\ (?:\w+\ ){0,3}(?:practice|habit)\ )")
# A name that starts a sentence is the one addressed, or else the one whom the sentence is about.
_ADDRESSEE = rf"""(?:\[(?:name|proper-noun)\]\ ?)+ (?=[,:，：])
    | (?:\[name\]\s*)+ (?= (?:please|i|we|you|let's|(?:can|could|would|should|do)\ (?:you|we)|{cues.VERBS})\b
        | (?-i:[A-Z]) | don't | do\ not | (?:always|never)\ (?!\w+(?:s|ed)\b)
        | th(?:is|ese)\b | 请 | 麻烦 | 这 | 记得 | 你 )"""
_LEAD_IN = cues.cue(
    rf"""^(?: (?: nit | minor | note | btw | also | and | but | so | however | hey | hi | again | ok
               | i\ think | imo | imho | note\ that | as\ a\ reminder | reminder | likewise | though | still
               | plus | furthermore | e\.g\. | i\.e\. )
             (?: \s*[,:，：]\s* | \s+ ) | (?:{_ADDRESSEE}) [,:，：]?\s* | (?:另外|还有|但是|我觉得)[，,]? )+"""
)
_LOCAL_WORD = re.compile(r"这里的?|,? here(?: too| as well)?\b(?=[,.?:;!]|$| again| -| so | because)")
_CODE_BLOCK = re.compile(r"```.*?(?:```|\Z)|^#+ .*?$", re.DOTALL | re.MULTILINE)
_HARD_WRAP = re.compile(r"(?<=[^\n]{40})\n(?![ \t]*(?:[-*•]|\d+[.)])? *(?:\n|$)|[ \t]*(?:[-*•]|\d+[.)]) )[ \t]*")
_SENTENCE_BREAK = re.compile(r"(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)(?<=[.!?])(?!(?<=etc\.) [a-z])\s+|(?<=[。！？；])|\n")
_POINTER = cues.cue(r"\bth(?:is|ese)\b|这个")
_FIRST_LETTER = re.compile(r"^[a-z](?=[a-z']*,? )")
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")
_COURTESY = cues.cue(r"[,，]\ ?(?:thanks|thank\ you|thx|谢谢)\W*$")
# A last clause with a person or a link in it. One that makes an exception can't go without changing the advice.
_ASIDE = cues.cue(
    rf"""(?: [,;，；] | \ [-–—]\ | \ \( ) (?!\ ?(?:unless|except|but|if|when|only|or)\b|除非|但|如果)
    [^,;，；]* (?:{PLACEHOLDER.pattern}|https?://) .*"""
)
_MIN_WORDS, _MIN_WORDS_ALONE, _MAX_WORDS = 2, 3, 45


_MIN_TRACES = 3
_SHARE = 0.25
_BRIEF_WORDS, _MIN_BRIEF, _BRIEF_SHARE = 25, 2, 0.75
_NO_MESSAGES = ("commits", "document", "subtitles")
_HABITS = {
    "Give the reason along with the point.": r"\b(because|since|otherwise|so that)\b|因为|否则|不然",
    "Put a doubt as a question.": r"\?(\s|$)|？",
    "Make requests politely.": r"\b(please|could you|would you)\b|(?<![申邀])请(?![求假])|麻烦",
    "Name the exact code that a point is about.": r"`[^`\n]+`|\w\(\)",
    "Mark a small point as a nit.": r"\bnit\b",
    "Say how sure you are.": r"\b(I think|I suspect|probably|not sure|maybe)\b|可能|我觉得|不确定",
}


class AdviceStrength(IntEnum):
    """How surely a sentence is advice, the surest first. The last two count only when they recur."""

    PRINCIPLE = auto()
    REQUEST = auto()
    HINT = auto()
    """Very short, or perhaps only about one change."""
    COMPLAINT = auto()
    """It names a fault, and so is neither for nor against its words."""


@dataclass(frozen=True)
class Advice:
    text: str
    source: str
    section: PersonSection
    strength: AdviceStrength


def advice_in(trace: Trace, *, mental_models: bool = False) -> Iterator[Advice]:
    for sentence in _sentences(trace.text):
        is_belief = mental_models and trace.kind != "commits" and bool(cues.BELIEF.search(sentence))
        strength = AdviceStrength.PRINCIPLE if is_belief else _strength(sentence, trace)
        if strength and _stands_alone(sentence, trace) and may_be_published(sentence):
            if count_words(_POINTER.sub("", sentence)) < _MIN_WORDS_ALONE:
                strength = max(strength, AdviceStrength.HINT)
            section = PersonSection.MENTAL_MODELS if is_belief else _section_of(sentence, trace)
            yield Advice(_FIRST_LETTER.sub(lambda letter: letter[0].upper(), sentence), trace.id, section, strength)


def habits(traces: Sequence[Trace]) -> list[PersonRule]:
    """Find the habits that show in a quarter of the traces or more, and brevity where it is the rule."""
    rules = []
    for text, pattern in _HABITS.items():
        shows = re.compile(pattern, re.IGNORECASE).search
        sources = tuple(trace.id for trace in traces if shows(trace.text))
        if len(sources) >= max(_MIN_TRACES, _SHARE * len(traces)):
            rules.append(PersonRule(PersonSection.MANNER, text, sources))
    messages = [trace for trace in traces if trace.kind not in _NO_MESSAGES]
    brief = tuple(trace.id for trace in messages if count_words(trace.text) <= _BRIEF_WORDS)
    if len(brief) >= max(_MIN_BRIEF, _BRIEF_SHARE * len(messages)):
        rules.append(PersonRule(PersonSection.MANNER, "Keep a message to a sentence or two.", brief))
    return rules


def _strength(sentence: str, trace: Trace) -> AdviceStrength | None:
    if trace.kind == "commits":
        return _strength_in_commit(sentence)
    if cues.PRINCIPLE.search(sentence) or cues.RULE_IN_CONVERSATION.search(sentence):
        return AdviceStrength.PRINCIPLE
    if cues.REQUEST.search(sentence):
        return AdviceStrength.REQUEST
    return AdviceStrength.COMPLAINT if cues.COMPLAINT.search(sentence) else None


def _strength_in_commit(sentence: str) -> AdviceStrength | None:
    if cues.OBJECT_ELSEWHERE.search(sentence):
        return None
    if cues.PRINCIPLE.search(sentence):
        is_title = sentence[-1] not in ".。!！"
        return AdviceStrength.HINT if is_title else AdviceStrength.PRINCIPLE
    return AdviceStrength.HINT if cues.RULE_IN_COMMIT.search(sentence) else None


def _sentences(text: str) -> Iterator[str]:
    for piece in _SENTENCE_BREAK.split(_HARD_WRAP.sub(" ", _CODE_BLOCK.sub("\n", text))):
        sentence = _LEAD_IN.sub("", _BULLET.sub("", piece.replace("’", "'")).strip())
        sentence = _CONCESSION.sub("", " ".join(_LOCAL_WORD.sub("", sentence).split()))
        if count_words(sentence) <= _MAX_WORDS:
            yield _ASIDE.sub("", _COURTESY.sub("", sentence))


def _stands_alone(sentence: str, trace: Trace) -> bool:
    is_whole = sentence.count("(") == sentence.count(")") and sentence.count('"') % 2 == 0
    if not is_whole or count_words(sentence) < _MIN_WORDS:
        return False
    if cues.SMALL_TALK.search(sentence):
        return False
    # A reviewer's "this call needs a timeout" points at the change under review, as the rule will.
    words = _POINTER.sub("the", sentence) if trace.kind != "commits" else sentence
    return not cues.POINTS_ELSEWHERE.search(words)


def _section_of(sentence: str, trace: Trace) -> PersonSection:
    usual = PersonSection.TECHNICAL if trace.kind in ("commits", "document") else PersonSection.REVIEW
    return next((section for section, cue in cues.SECTIONS if cue.search(sentence)), usual)
