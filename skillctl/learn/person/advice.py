"""Finding the sentences in a trace that give advice, with no model."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

from skillctl.learn.advice import cues
from skillctl.learn.advice.privacy import may_be_published
from skillctl.learn.advice.sentences import capitalised, sentences_in
from skillctl.learn.person.rules import PersonRule, PersonSection
from skillctl.learn.person.store import Trace
from skillctl.skills.person_policy import count_words

_POINTER = cues.cue(r"\bth(?:is|ese)\b|这个")
_SECTIONS = (
    (PersonSection.RESPONSIBILITIES, cues.cue(r"\bI\ (?:own|maintain)\b|\bI(?:'m|\ am)\ responsible|我负责")),
    (
        PersonSection.LESSONS,
        cues.cue(r"\b(?:lesson|learn(?:ed|t)|bitten|bit\ us|last\ time|outage|incident)|教训|踩过|上次|事故"),
    ),
    (
        PersonSection.INTERACTION,
        cues.cue(r"\b(?:ask|ping|discuss|tell\ me|talk\ to|disagree|escalate)\b|沟通|讨论|先问"),
    ),
    (
        PersonSection.WORKFLOW,
        cues.cue(r"\b(?:merg(?:e|ing)|deploy\w*|releas(?:e|ing)|rebase|changelog|roll\ ?out)\b|上线|发布|合并"),
    ),
    (PersonSection.HEURISTICS, cues.cue(r"^(?:if|when|whenever|unless)\b|rule\ of\ thumb|如果|宁可")),
)
_BELIEF = cues.cue(r"\b(?:because|believe|the\ way\ I|principle|trade-?off|rule\ of\ thumb)\b|因为|相信|本质|原则")
_MIN_WORDS, _MIN_WORDS_ALONE = 2, 3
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
    for sentence in sentences_in(trace.text):
        is_belief = mental_models and trace.kind != "commits" and bool(_BELIEF.search(sentence))
        strength = AdviceStrength.PRINCIPLE if is_belief else _strength(sentence, trace)
        if strength and _stands_alone(sentence, trace) and may_be_published(sentence):
            if count_words(_POINTER.sub("", sentence)) < _MIN_WORDS_ALONE:
                strength = max(strength, AdviceStrength.HINT)
            section = PersonSection.MENTAL_MODELS if is_belief else _section_of(sentence, trace)
            yield Advice(capitalised(sentence), trace.id, section, strength)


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
    return next((section for section, cue in _SECTIONS if cue.search(sentence)), usual)
