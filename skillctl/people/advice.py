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
    must_recur: bool = False
    """Said once, it may only be the title of a change."""


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE | re.IGNORECASE)


# A commit message describes one change, where "use X" and "it should never be NULL" are no advice. Only these are.
_PRINCIPLE = _cue(
    r"""^(?:please\ )? (?:always|never)\ (?!mind|\w+s\b)[a-z]
    | ^(?:(?:in|when|for|as)\ [^,]{3,40},\ )? it(?:'s|\ is)\ (?:generally\ |usually\ |always\ |considered\ )? (?:an?\ )?
        (?: (?:good|bad|best)\ (?:practice|habit|idea) | better | safer )\ (?:not\ )? to\ (?!be\b|see\b) (?:\S+\ ){2}
    | ^(?:(?:in\ general|as\ a\ rule|normally|generally),?\ )? (?:we|you)\ (?:(?:generally|usually|typically|would)\ )?
        (?: prefer | try\ (?:hard\ )?to\ avoid | discourage | (?<=ly\ )avoid
          | should\ (?:avoid|prefer|(?:always|never|generally)(?!\ (?:see|be|have|need|get|end|find)\b)) ) \b
    | ^(?:in\ general|as\ a\ rule),?\ (?:\S+\ ){1,5} should\b
    | ^every\ (?:\w+\ ){1,3} (?:must|needs)\b
    | ^(?!assuming)\w+ing\ .*\ is\ (?:\w+\ )? (?:an?\ )?
        (?:bad\ (?:practice|habit|idea)|anti-?pattern|error-prone|dangerous)\b
    | ^our\ (?:usual\ |coding\ )? (?:style|convention|guidelines?|practice)\b
        .* \b(?:is\ to|says?|states?|recommends?)\b
    | \b rule\ of\ thumb\b | \b lesson\ (?:is|learn)
    | 一定要|务必|永远不|千万|绝不|一律|原则上|教训"""
)
_RULE_IN_CONVERSATION = _cue(
    r"""(?:^|[,;:]\ ) (?:please\ )? (?:always|never|prefer)\ (?!mind) | \b (?:should|must|I|we)\ (?:always|never)\b
    | \b I\ (?:own|maintain)\b | \b I(?:'m|\ am)\ responsible\b | 必须|禁止|我负责"""
)
_REQUEST = _cue(
    r"""^(?:please|avoid|don't|do\ not|make\ sure|remember\ to|be\ sure|consider|let's|use|add|keep|check|handle|log
        |write|set|ask|run|test|validate|return|wrap|close|include|document|every|(?:can|could)\ (?:you|we))\b
    | \b (?:should(?:n't)?|must|needs?\ (?:an?|to)|ought\ to|better\ to|prefer|please|make\ sure|I'd\ rather) \b
    | 应该|应当|建议|不要|不能|避免|尽量|最好|记得|需要|要[加有先写]
    | (?<![特区级分识类个])别(?![人的处名]) | (?<![申邀])请(?![求假])"""
)
# Out of its conversation, a sentence that points at something else says nothing.
_POINTS_ELSEWHERE = _cue(
    r"""^(?:it(?!(?:'s|\ is)\ (?:\w+\ ){1,5}to\b)|they|that|which|both|either|otherwise|then|instead|same|even)\b
    | \b(?:this|these|those|here|above|below|now|anymore|latter|former|previous|anyway|(?:do|does|doing)\ (?:so|that))\b
    | \bthat\ (?:case|way|one)\b | \bthat[.,]
    | [:：]$ | \[\d\] | \(\d\) | \b[0-9a-f]{7,40}\b | https?:// | 上面|下面|那个|这样|那样"""
)
_OBJECT_ELSEWHERE = _cue(
    r"""\b(?:to|always|never|avoid|prefer)\ (?: (?:\w+\ ){0,3} (?:it|them|one) | (?:\w+\ )?the )\b
    | \b(?:such|also|again|step\ \d|get\ into)\b"""
)
_CONCESSION = _cue(r"^.*,\ (?:but|so|and)\ (?=it(?:'s|\ is)\ (?:\w+\ ){0,3}(?:practice|habit)\ )")
_CHAT = _cue(
    r"\b(?:lunch|dinner|coffee|weekend|birthday|tomorrow|today|tonight|lgtm|thanks)\b|吃饭|周末|明天|今天|谢谢"
)
_LEAD_IN = _cue(
    r"""^(?: (?: \[name\] | nit | minor | note | btw | also | and | but | so | however | hey | hi | again | ok
               | i\ think | imo | imho | note\ that | as\ a\ reminder | reminder | likewise | though | still
               | plus | furthermore | e\.g\. | i\.e\. )
             (?: \s*[,:，：]\s* | \s+ ) | \[name\] | (?:另外|还有|但是|我觉得)[，,]? )+"""
)
_LOCAL_WORD = re.compile(r"这里的?|,? here\b(?=[,.?]|$)")
_CODE_BLOCK = re.compile(r"```.*?(?:```|\Z)|^#+ .*?$", re.DOTALL | re.MULTILINE)
_HARD_WRAP = re.compile(r"(?<=[^\n]{40})\n(?![ \t]*(?:[-*•]|\d+[.)])? *(?:\n|$)|[ \t]*(?:[-*•]|\d+[.)]) )[ \t]*")
_SENTENCE_BREAK = re.compile(r"(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)(?<=[.!?])(?!(?<=etc\.) [a-z])\s+|(?<=[。！？；])|\n")
_FIRST_LETTER = re.compile(r"^[a-z](?=[a-z']*,? )")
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
    is_commit = trace.kind == "commits"
    for sentence in _sentences(trace.text):
        is_belief = mental_models and bool(_BELIEF.search(sentence))
        if is_commit:
            is_general = is_advice = bool(_PRINCIPLE.search(sentence)) and not _OBJECT_ELSEWHERE.search(sentence)
        else:
            is_general = is_belief or any(cue.search(sentence) for cue in (_PRINCIPLE, _RULE_IN_CONVERSATION))
            is_advice = is_general or bool(_REQUEST.search(sentence))
        if is_advice and _stands_alone(sentence, trace):
            section = Section.MENTAL_MODELS if is_belief else _section_of(sentence, trace)
            text = _FIRST_LETTER.sub(lambda letter: letter[0].upper(), sentence)
            yield Advice(text, trace.id, section, is_general, must_recur=is_commit and text[-1] not in ".。!！")


def _sentences(text: str) -> Iterator[str]:
    for piece in _SENTENCE_BREAK.split(_HARD_WRAP.sub(" ", _CODE_BLOCK.sub("\n", text))):
        sentence = _LEAD_IN.sub("", _BULLET.sub("", piece.replace("’", "'")).strip())
        yield _CONCESSION.sub("", " ".join(_LOCAL_WORD.sub("", sentence).split()))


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
