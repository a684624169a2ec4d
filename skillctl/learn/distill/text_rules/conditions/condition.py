"""A guard on offer, and what its makers share."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from skillctl.skills.fix.text.syntax import Guard

KEY = re.compile(r"""[^\w\n]*[\w.-]+["']?(?: ?[:=](?!/))?""")
MOST_SAMPLES = 12


@dataclass(frozen=True)
class Condition:
    """A guard that must hold, or must not if `negated`. A `cautious` one is added even when no example calls for it."""

    guard: Guard
    cost: float
    negated: bool = False
    cautious: bool = False


def commonest(found: Iterable[str]) -> list[str]:
    """Return the few most frequent texts, in an order that does not depend on the order given."""
    counts = Counter(found)
    return sorted(counts, key=lambda text: (-counts[text], text))[:MOST_SAMPLES]


def leading_key(line: str) -> str:
    """Return the start of a line, up to its first word and any `:` or `=` after it."""
    found = KEY.match(line.strip())
    return found[0] if found else ""
