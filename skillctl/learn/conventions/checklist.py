"""The review checklist: requests that reviewers make everywhere, each in words that two comments seldom share."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import cycle

import yaml

from skillctl.learn.advice.cues import cue
from skillctl.learn.conventions.comments import SUGGESTION
from skillctl.learn.conventions.phrases import Phrase, Words
from skillctl.learn.conventions.points import Point

# What stands before a remedy that is refused or doubted.
_NEGATED = cue(
    r"""\ (?<!\ why\ ) (?: (?:don|doesn|didn|won)\ t | not | never | no | avoid | instead\ of | rather\ than | without
        | against ) \ (?:\S+\ ){0,3} $
    | \ (?:don\ t\ think|not\ sure|do\ we\ really)\ (?:\S+\ ){0,8} $"""
)
_DOUBTED = re.compile(r" (?:why|any reason) (?!.*\b(?:not|no|t|instead|rather) )")
_SUGGESTS = cue(
    r"""\?$ | \b(?: should(?:n'?t)? | could | would | can | might | must | please | pls | maybe | perhaps | consider
        | let'?s | prefer\w* | suggest\w* | recommend\w* | propose | better | worth | needs? | missing | deserves?
        | nice | helpful | how\ about | what\ about | wonder\w* | ideally | try | want | cleaner | nit | may
        | probably | forgot | always | (?:good|better|best)\ to | ought | mandatory | required | shall )\b | 'd\b"""
)
_IS_A_NIT = cue(r"^\W*(?:nit|nitpick|minor|suggestion)\b")
# An author explains the change, or a reviewer lets it pass.
_ASKS_NOTHING = cue(
    r"""^(?:I|we)(?:'ve|\ have|\ had)?(?:\ \w+ly|\ also|\ just)?\ (?:\w+[^e]ed|did|made|wrote|took|kept|left|chose)\b
    | ^I(?:'ll|\ will|\ can|'m\ (?!wonder|think)\w+ing)\b | \b(?:should|shall|do)\ I\b
    | ^\w+[^e]ed\ (?:an?|the|this|these|it|to|in|some|from)\b
    | \b(?:is|are|it's|that's|seems)\ (?:\w+ly\ )?(?:fine|ok(?:ay)?|acceptable)\b"""
)
_WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z])")


@dataclass(frozen=True, slots=True, order=True)
class ChecklistItem:
    position: int
    text: str
    reason: str
    is_broad: bool
    """Whether it leaves much to judgment, and so teaches less."""
    wider: "ChecklistItem | None"
    """What it is a case of, and counts for if it doesn't recur."""


@dataclass(frozen=True, slots=True)
class _Cue:
    item: ChecklistItem
    phrase: Phrase
    context: Sequence[Phrase]
    """What the sentence, its neighbours or the path must say too."""
    unless: Sequence["_Cue"] = ()
    is_remedy: bool = False

    def is_in(self, words: Words, point: Point, *, suggests: bool = True) -> bool:
        found = self.phrase.search(words)
        if found is None or (self.is_remedy and not _is_proposed(found, suggests=suggests)):
            return False
        fits = all(phrase.search(_context(point)) for phrase in self.context)
        return fits and not any(other.is_in(words, point) for other in self.unless)


def items_asked_for(point: Point) -> Counter[ChecklistItem]:
    """Find the items whose fault a point names, or whose remedy it suggests, each with how many of its cues it has."""
    if _ASKS_NOTHING.search(point.sentence):
        return Counter()
    words, (cues, indexes), text = Words(point.sentence), _checklist(), point.comment.text
    suggests = point.is_request or _SUGGESTS.search(point.sentence) or _IS_A_NIT.match(text) or SUGGESTION.search(text)
    first, second = (set().union(*filter(None, map(index.get, words.distinct))) for index in indexes)
    candidates = (cues[at] for at in first & second)
    items = [one.item for one in candidates if one.is_in(words, point, suggests=bool(suggests))]
    return Counter([*items, *(item.wider for item in items if item.wider)])


def _is_proposed(remedy: re.Match[str], *, suggests: bool) -> bool:
    """Say whether a remedy is asked for. A terse remark begins with it, and needs no "please"."""
    words, start = remedy.string, remedy.start()
    return (suggests or start == 0) and not (_NEGATED.search(words, 0, start + 1) or _DOUBTED.match(words))


@lru_cache(maxsize=1)
def _context(point: Point) -> Words:
    before, after = point.neighbours
    return Words(f"{before} {point.sentence} {after} {_WORD_BREAK.sub(' ', point.comment.path)}")


@cache
def _checklist() -> tuple[list[_Cue], Sequence[Mapping[str, list[int]]]]:
    """Read the cues, and index each by its two most telling slots. Trying all on every sentence is too slow."""
    data = yaml.load(files(__package__).joinpath("checklist.yaml").read_bytes(), yaml.CSafeLoader)
    cues: list[_Cue] = []
    indexes: list[dict[str, list[int]]] = [defaultdict(list), defaultdict(list)]

    def parsed(written: str) -> tuple[Phrase, list[Phrase]]:
        first, *context = (Phrase(tuple(part.split())) for part in written.format_map(data["words"]).split("&"))
        return first, context

    by_id: dict[str, ChecklistItem] = {}
    for position, entry in reversed(list(enumerate(data["items"]))):
        wider = by_id[entry["case of"]] if "case of" in entry else None
        item = ChecklistItem(position, entry["text"], entry["reason"], entry.get("broad", False), wider)
        by_id[entry.get("id", "")] = item
        unless = [_Cue(item, *parsed(written)) for written in entry.get("unless", ())]
        for kind in ("fault", "remedy"):
            for phrase, context in map(parsed, entry.get(kind, ())):
                for index, words in zip(indexes, cycle(phrase.needs)):
                    for word in words:
                        index[word].append(len(cues))
                cues.append(_Cue(item, phrase, context, unless, is_remedy=kind == "remedy"))
    return cues, indexes
