"""Descriptions as the terms by which a model tells one skill from another."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import chain

_THRESHOLD = 0.6
_FEWEST_SHARED = 3
_RAREST_TRIED = 4
_WORD = re.compile(r"[^\W_\u3040-\u9fff]+[+#]*")
_PAIR = re.compile(r"(?=([\u3040-\u9fff]{2}))")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|e|ment|ion)?s?$")
_TRIGGER = re.compile(r"(?i)\buse (?:it |this (?:skill )?)?(?:when(?:ever)?|for|to)\b")
_FUNCTION_WORDS = """a about after all also an and any are as ask asked asks at be before by can could do does doing e
    each etc every for from g has have how i if in including into is it its like may me mentions my need needs of on or
    our should so some such that the their them then there these they this those to trigger triggers use used user users
    uses using via want wants we what when whenever where which while will with you your"""
_EMPTY_WORDS = """agent anything appropriate assist assistance assistant assists basic best code coding collection
    common description development different everything general generic goes good guidance guide guidelines handle
    handles handy help helper helpers helpful helping helps here info information instructions kinds lots many misc
    miscellaneous necessary needed notes operations ops other others placeholder practices project provides purpose
    related relevant replace repo repository required skill skills something stuff support task tasks tbd thing things
    tips todo tool tools useful utilities utility utils various work working"""
_FUNCTION = frozenset(_FUNCTION_WORDS.split())
_EMPTY = frozenset(_EMPTY_WORDS.split())


def terms_of(text: str) -> frozenset[str]:
    """Return the stems of the words that say something."""
    return frozenset(map(_stem, set(_words(text)) - _FUNCTION))


def is_vague(name: str, description: str) -> bool:
    """Whether a description has only words that fit any skill. One of them may be its subject, if it is its name."""
    words = set(_words(description)) - _FUNCTION
    return words <= _EMPTY and not words <= set(_words(name))


def sets_apart(name: str, description: str, other_name: str, other_description: str) -> bool:
    """Whether a word of a skill's name is in its description and not in the other's.

    Where both say alike when to use the skill, their opening verbs set nothing apart: "reads" is "extracts".
    """
    triggers = [_TRIGGER.split(text, maxsplit=1)[1:] for text in (description, other_description)]
    is_for_the_same = all(triggers) and terms_of(triggers[0][0]) == terms_of(triggers[1][0])
    own = set(_words(description)[1 if is_for_the_same else 0 :]) - _FUNCTION
    others = terms_of(f"{other_name} {other_description}")
    return any(_is_in_name(_stem(word), name) and _stem(word) not in others for word in own)


def competing(terms: Sequence[frozenset[str]], wanted: Collection[int]) -> Iterator[tuple[int, int, float]]:
    """Yield the pairs that say much the same, of which one at least is `wanted`, with their likeness from 0 to 1.

    A term weighs less the more descriptions have it, so a template that a whole family shares counts for little.
    """
    counts = Counter(chain.from_iterable(terms))
    # A term of one pair alone weighs as much as a term of one description, or no two could be alike.
    weight = {term: 1 / math.sqrt(max(count - 1, 1)) for term, count in counts.items()}.__getitem__
    ranks = {term: rank for rank, term in enumerate(sorted(counts, key=lambda term: (counts[term], term)))}
    repeated = {term for term, count in counts.items() if count > 1}
    totals = [sum(map(weight, each)) for each in terms]
    holders: dict[str, list[int]] = defaultdict(list)
    for index, each in enumerate(terms):
        # Two that are alike share one of their rarest terms, so no other pair is compared.
        rarest = sorted(each & repeated, key=ranks.__getitem__)[:_RAREST_TRIED]
        for other in sorted({other for term in rarest for other in holders[term][-_RAREST_TRIED:]}):
            shared = each & terms[other] if index in wanted or other in wanted else ()
            likeness = 2 * sum(map(weight, shared)) / (totals[index] + totals[other])
            if likeness >= _THRESHOLD and len(shared) >= _FEWEST_SHARED:
                yield other, index, likeness
        for term in rarest:
            holders[term].append(index)


def _is_in_name(stem: str, name: str) -> bool:
    """Look for a word in a name, which may run words together, as `googledrive` does."""
    return stem in name if len(stem) > 3 else stem in terms_of(name)


def _words(text: str) -> list[str]:
    """Split text into words. In Chinese and Japanese, pairs of characters stand in for them."""
    text = text.lower()
    return _WORD.findall(text) + ([] if text.isascii() else _PAIR.findall(text))


@lru_cache(maxsize=1 << 14)
def _stem(word: str) -> str:
    return _ENDING.sub("", word)
