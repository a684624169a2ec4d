"""What a sentence is for, and what it is against."""

import re
from collections.abc import Mapping

from skillctl.library.search.terms import terms

_CLAUSE = re.compile(r"[,;，；]| because | but | so | since |因为|否则")
_NEGATION = re.compile(
    r"\b(?:never|not|no|don't|shouldn't|mustn't|can't|avoid|without|instead of|rather than|over)\b"
    r"|而不是|不要|不能|不应该?|不用|绝不|禁止|避免|(?<![特区级分识类个])别(?![人的处名])",
)
_CONDEMNING = re.compile(
    r"\b(?:is|are) (?:an? )?(?:wrong|bad|dangerous|discouraged|anti-?pattern|banned|forbidden|overkill|waste)\b"
)
_ADVISING = re.compile(
    r"\b(?:always|should|must|please|prefer|needs?|make sure|use|generally|usually|in general|better|we|you|let's)\b"
    r"|\b(?:it's|good (?:practice|habit|idea)|try to|otherwise)\b|\s\([^()]*\)"
    r"|\b(?:add|missing|lacks?|required|forgot)\b"
    r"|一定要|务必|必须|应该|建议|尽量|最好|记得|需要|请(?!求)|要?保证|确保|缺少|没有?加|[加补](?:个|上|一下)|这个|一下|[要的了吧]"
)

Stance = Mapping[str, bool]
"""A sentence's terms, each with whether the sentence is for it."""


def stance_of(sentence: str) -> Stance:
    stance: dict[str, bool] = {}
    for clause in _CLAUSE.split(sentence.lower()):
        # Each negation turns the rest of its clause: "never call it without a timeout" is for timeouts.
        for turns, part in enumerate(_NEGATION.split(clause), start=1 if _CONDEMNING.search(clause) else 0):
            for term in terms(_ADVISING.sub(" ", part)):
                stance.setdefault(term, turns % 2 == 0)
    return stance


def is_opposite(first: Stance, second: Stance) -> bool:
    shared = first.keys() & second.keys()
    return 2 * sum(first[term] != second[term] for term in shared) > len(shared)
