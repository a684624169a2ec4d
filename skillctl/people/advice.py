"""Finding the sentences in a trace that give advice, in English and Chinese, with no model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from skillctl.people.privacy import PLACEHOLDER, SENSITIVE_TRAIT
from skillctl.people.rules import Section
from skillctl.people.store import Trace
from skillctl.skills.presets import count_words


@dataclass(frozen=True)
class Advice:
    text: str
    source: str
    section: Section
    is_general: bool
    """It is worded as a principle, and not as a request about one change."""


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE | re.IGNORECASE)


_PRINCIPLE = _cue(
    r"""(?:^|[,;:]\ ) (?:please\ )? (?:always|never|prefer)\ (?!mind)
    | \b (?:should|must)\ (?:always|never|generally|usually|typically)\b
    | \b (?:in\ general|as\ a\ rule|generally|usually|typically|normally) \b .* \b (?:should|prefer|better|best)\b
    | \b we\ (?:generally|usually|typically|normally)\ (?:prefer|avoid|try|discourage)\b
    | \b (?:good|bad|best)\ (?:practice|habit)\b | \b rule\ of\ thumb\b | \b lesson\ (?:is|here|learn)
    | \b I\ (?:always|never|believe|own|maintain)\b | \b I(?:'m|\ am)\ responsible\b
    | 一定要|务必|必须|永远不|千万|绝不|一律|禁止|原则|教训|我负责"""
)
_REQUEST = _cue(
    r"""^(?:please|avoid|don't|do\ not|make\ sure|remember\ to|be\ sure|consider|let's|use|add|keep|check|handle|log
        |write|set|ask|run|test|validate|return|wrap|close|include|document|every|(?:can|could)\ (?:you|we))\b
    | \b (?:should(?:n't)?|must|needs?\ (?:an?|to)|ought\ to|better\ to|prefer|please|make\ sure|I'd\ rather) \b
    | 应该|应当|建议|不要|不能|别(?![人的处])|避免|尽量|最好|记得|请|需要|要加|要有|要先|要写"""
)
# Out of its conversation, a sentence that points at something else says nothing.
_POINTS_ELSEWHERE = _cue(
    r"""^(?:it|they|which|both|either|otherwise|then|instead|same|the\ (?:latter|former|other|rest))\b
        (?!(?:'s|\ is)\ (?:\w+\ ){0,3}(?:better|best|practice|habit|safer|idea)\ (?:\w+\ ){0,2}to\b)
    | \b(?:this|these|those|here|above|below|such|now|anymore|latter|former|previous|anyway|(?:do|does|doing)\ so)\b
    | ^that\b | \bthat\ (?:case|way|one)\b | \bthat[.,] | \b(?:happen|trigger|matter|reach|hit|be\ (?:ok|fine|null))\b
    | [:：]$ | \[\d\] | \b[0-9a-f]{7,40}\b | https?:// | 上面|下面|这个|那个|这样|那样"""
)
_CHAT = _cue(
    r"\b(?:lunch|dinner|coffee|weekend|birthday|tomorrow|today|tonight|lgtm|thanks)\b|吃饭|周末|明天|今天|谢谢"
)
_LEAD_IN = _cue(
    r"""^(?: (?: \[name\] | nit | minor | note | btw | also | and | but | so | however | hey | hi | again | ok
               | i\ think | imo | imho | note\ that | as\ a\ reminder | reminder | likewise | though )
             (?: \s*[,:，：]\s* | \s+ ) | \[name\] | (?:另外|还有|但是|我觉得)[，,]? )+"""
)
_LOCAL_WORD = re.compile(r"这里的?|,? here\b(?=[,.?]|$)")
_CODE_BLOCK = re.compile(r"```.*?(?:```|\Z)|^#+ .*?$", re.DOTALL | re.MULTILINE)
_HARD_WRAP = re.compile(r"(?<=[^\n]{45})\n(?![ \t]*(?:[-*•]|\d+[.)])? *(?:\n|$)|[ \t]*(?:[-*•]|\d+[.)]) )[ \t]*")
_SENTENCE_BREAK = re.compile(r"(?<!e\.g\.)(?<!i\.e\.)(?<!etc\.)(?<!vs\.)(?<=[.!?])\s+|(?<=[。！？；])|\n")
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")
_SECTIONS = (
    (Section.RESPONSIBILITIES, _cue(r"\bI\ (?:own|maintain)\b|\bI(?:'m|\ am)\ responsible|我负责")),
    (
        Section.LESSONS,
        _cue(r"\b(?:lesson|learn(?:ed|t)|bitten|bit\ us|last\ time|outage|incident)|教训|踩过|上次|事故"),
    ),
    (Section.INTERACTION, _cue(r"\b(?:ask|ping|discuss|tell\ me|talk\ to|disagree|escalate)\b|沟通|讨论|先问")),
    (
        Section.WORKFLOW,
        _cue(r"\b(?:merg(?:e|ing)|deploy\w*|releas(?:e|ing)|rebase|changelog|roll\ ?out)\b|上线|发布|合并"),
    ),
    (Section.HEURISTICS, _cue(r"^(?:if|when|whenever|unless)\b|rule\ of\ thumb|如果|宁可")),
)
_BELIEF = _cue(r"\b(?:because|believe|the\ way\ I|principle|trade-?off|rule\ of\ thumb)\b|因为|相信|本质|原则")
_FEWEST_WORDS, _MOST_WORDS = 4, 45


def advice_in(trace: Trace, *, mental_models: bool = False) -> Iterator[Advice]:
    for sentence in _sentences(trace.text):
        is_belief = mental_models and bool(_BELIEF.search(sentence))
        is_general = is_belief or bool(_PRINCIPLE.search(sentence))
        # In a commit message, "Use X" and "it should Y" describe that one change.
        is_request = trace.kind != "commits" and _REQUEST.search(sentence)
        if (is_general or is_request) and _stands_alone(sentence, trace):
            section = Section.MENTAL_MODELS if is_belief else _section_of(sentence, trace)
            yield Advice(
                sentence[0].upper() + sentence[1:] if sentence.split()[0].isalpha() else sentence,
                trace.id,
                section,
                is_general,
            )


def _sentences(text: str) -> Iterator[str]:
    for piece in _SENTENCE_BREAK.split(_HARD_WRAP.sub(" ", _CODE_BLOCK.sub("\n", text))):
        sentence = _LEAD_IN.sub("", _BULLET.sub("", piece.replace("’", "'")).strip())
        yield " ".join(_LOCAL_WORD.sub("", sentence).split())


def _stands_alone(sentence: str, trace: Trace) -> bool:
    is_whole = sentence.count("(") == sentence.count(")") and sentence.count('"') % 2 == 0
    if not is_whole or not _FEWEST_WORDS <= count_words(sentence) <= _MOST_WORDS:
        return False
    if PLACEHOLDER.search(sentence) or SENSITIVE_TRAIT.search(sentence) or _CHAT.search(sentence):
        return False
    # A reviewer's "this call needs a timeout" points at the change under review, as the rule will.
    words = re.sub(r"(?i)\bth(is|ese)\b|这个", "the", sentence) if trace.kind != "commits" else sentence
    return not _POINTS_ELSEWHERE.search(words)


def _section_of(sentence: str, trace: Trace) -> Section:
    usual = Section.TECHNICAL if trace.kind in ("commits", "document") else Section.REVIEW
    return next((section for section, cue in _SECTIONS if cue.search(sentence)), usual)
