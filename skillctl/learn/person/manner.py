"""Habits of expression that can be counted, with no model."""

import re
from collections.abc import Sequence

from skillctl.learn.person.rules import PersonRule, PersonSection
from skillctl.learn.person.store import Trace
from skillctl.skills.person_policy import count_words

_FEWEST_TRACES = 3
_SHARE = 0.25
_BRIEF_WORDS, _FEWEST_BRIEF, _BRIEF_SHARE = 25, 2, 0.75
_NO_MESSAGES = ("commits", "document", "subtitles")
_HABITS = {
    "Give the reason along with the point.": r"\b(because|since|otherwise|so that)\b|因为|否则|不然",
    "Put a doubt as a question.": r"\?(\s|$)|？",
    "Make requests politely.": r"\b(please|could you|would you)\b|(?<![申邀])请(?![求假])|麻烦",
    "Name the exact code that a point is about.": r"`[^`\n]+`|\w\(\)",
    "Mark a small point as a nit.": r"\bnit\b",
    "Say how sure you are.": r"\b(I think|I suspect|probably|not sure|maybe)\b|可能|我觉得|不确定",
}


def habits(traces: Sequence[Trace]) -> list[PersonRule]:
    """Those that show in a quarter of the traces or more, and brevity where it is the rule."""
    rules = []
    for text, pattern in _HABITS.items():
        shows = re.compile(pattern, re.IGNORECASE).search
        sources = tuple(trace.id for trace in traces if shows(trace.text))
        if len(sources) >= max(_FEWEST_TRACES, _SHARE * len(traces)):
            rules.append(PersonRule(PersonSection.MANNER, text, sources))
    messages = [trace for trace in traces if trace.kind not in _NO_MESSAGES]
    brief = tuple(trace.id for trace in messages if count_words(trace.text) <= _BRIEF_WORDS)
    if len(brief) >= max(_FEWEST_BRIEF, _BRIEF_SHARE * len(messages)):
        rules.append(PersonRule(PersonSection.MANNER, "Keep a message to a sentence or two.", brief))
    return rules
