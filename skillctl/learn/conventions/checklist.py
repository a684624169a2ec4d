"""The review checklist: requests that reviewers make everywhere, each in words that two comments seldom share."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import yaml

from skillctl.learn.advice.cues import cue

_GAPS = {"..": 2, "...": 6}
_WORD = re.compile(r"[^\W_]+|`")
_URL = re.compile(r"https?://\S+")
_PREFIX = 3
"""The letters that a word has in common with all its inflections."""
_NEGATED = re.compile(
    r" (?<! why )(?:(?:don|doesn|didn) t|not|never|no|avoid|instead of|rather than|without|against) (?:\S+ ){0,3}$"
)
_SUGGESTS = cue(
    r"""\?$ | \b(?: should | could | would | can | might | must | please | pls | maybe | perhaps | consider | let'?s
        | prefer\w* | suggest\w* | recommend | better | worth | needs? | missing | deserves? | nice | helpful
        | how\ about | what\ about )\b | 'd\b"""
)
# An author explains the change, or a reviewer lets it pass.
_ASKS_NOTHING = cue(
    r"""^(?:I|we)(?:'ve|\ have|\ had)?(?:\ \w+ly|\ also|\ just)?\ (?:\w+[^e]ed|did|made|wrote|took|kept|left|chose)\b
    | ^I(?:'ll|\ will|\ can|'m\ \w+ing)\b | \bshould\ I\b | ^\w+[^e]ed\ (?:an?|the|this|it|to|in|some)\b
    | \b(?:is|are|it's|that's|seems)\ (?:\w+ly\ )?(?:fine|ok(?:ay)?|acceptable)\b"""
)


@dataclass(frozen=True, slots=True, order=True)
class ChecklistItem:
    position: int
    text: str
    reason: str
    is_broad: bool
    """Whether it leaves much to judgment, and so teaches less."""


@dataclass(frozen=True, slots=True)
class _Cue:
    item: ChecklistItem
    pattern: str
    unless: str
    is_remedy: bool

    def is_in(self, words: str) -> bool:
        found = _compiled(self.pattern).search(words)
        if found is None or (self.unless and _compiled(self.unless).search(words)):
            return False
        return not (self.is_remedy and _NEGATED.search(words, 0, found.start() + 1))


def items_asked_for(sentence: str, *, is_request: bool) -> set[ChecklistItem]:
    """Find the items whose fault a sentence names, or whose remedy it suggests."""
    if _ASKS_NOTHING.search(sentence):
        return set()
    words, (cues, by_prefix) = _WORD.findall(_URL.sub("", sentence.lower())), _checklist()
    prefixes = {word[:length] for word in words for length in (_PREFIX - 1, _PREFIX)}
    candidates = (cues[at] for at in sorted({at for prefix in prefixes for at in by_prefix.get(prefix, ())}))
    suggests, joined = is_request or _SUGGESTS.search(sentence), f" {' '.join(words)} "
    return {one.item for one in candidates if (suggests or not one.is_remedy) and one.is_in(joined)}


@cache
def _checklist() -> tuple[list[_Cue], Mapping[str, list[int]]]:
    """Read the cues, and index each by words of which it needs one. Trying all on every sentence is too slow."""
    data = yaml.safe_load(files(__package__).joinpath("checklist.yaml").read_bytes())
    cues: list[_Cue] = []
    by_prefix = defaultdict(list)

    def slots_of(written: Iterable[str]) -> list[list[str]]:
        return [one.format_map(data["words"]).split() for one in written]

    for position, entry in enumerate(data["items"]):
        item = ChecklistItem(position, entry["text"], entry["reason"], entry.get("broad", False))
        unless = "|".join(map(_pattern, slots_of(entry.get("unless", ()))))
        for kind in ("fault", "remedy"):
            for slots in slots_of(entry.get(kind, ())):
                for word in _rarest_choice(slots):
                    by_prefix[re.sub(r"(?<=..)[ey]$", "", word)[:_PREFIX]].append(len(cues))
                cues.append(_Cue(item, _pattern(slots), unless, is_remedy=kind == "remedy"))
    return cues, by_prefix


def _rarest_choice(slots: list[str]) -> set[str]:
    """Pick the slot with the fewest and longest words."""
    choices = ({max(phrase, key=len) for phrase in _phrases(slot)} for slot in slots if slot not in _GAPS)
    return max(choices, key=lambda words: min(map(len, words)) / len(words) ** 0.5)


def _pattern(slots: list[str]) -> str:
    def part(slot: str) -> str:
        if slot in _GAPS:
            return rf"(?:\S+ ){{0,{_GAPS[slot]}}}"
        return f"(?:{'|'.join(' '.join(map(_inflected, phrase)) for phrase in _phrases(slot))}) "

    return " " + "".join(map(part, slots))


def _phrases(slot: str) -> list[list[str]]:
    return [_WORD.findall(phrase.lower()) for phrase in slot.split("|")]


def _inflected(word: str) -> str:
    """Match a word with -s, -ed or -ing too. A stemmer would take "localized" for "local"."""
    if len(word) < _PREFIX or word in {"the", "not", "for"}:
        return word
    if word.endswith("e"):
        return f"{word[:-1]}(?:e[sd]?|ing)"
    if re.search(r"[^aeiou]y$", word):
        return f"{word[:-1]}(?:y|ie[sd]|ying)"
    return f"{word}(?:e?s|{word[-1]}?(?:ed|ing))?"


_compiled = cache(re.compile)
