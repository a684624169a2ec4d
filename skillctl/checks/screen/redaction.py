"""Taking sensitive values out of a text, for commands that gather in bulk and can't refuse a whole item."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from skillctl.checks.screen.findings import ScreenMatch
from skillctl.checks.screen.personal import find_personal
from skillctl.checks.screen.secrets import find_secrets


@dataclass(frozen=True)
class Redacted:
    text: str
    counts: Counter[str]
    """By rule."""


def redact(text: str, more: Iterable[ScreenMatch] = ()) -> Redacted:
    """Replace each secret, e-mail address, home directory, session id and match in `more` with `[its-rule]`."""
    pieces: list[str] = []
    counts: Counter[str] = Counter()
    done = 0
    for hit in sorted([*find_secrets(text), *find_personal(text), *more], key=lambda hit: hit.start):
        if hit.start >= done:
            pieces += [text[done : hit.start], f"[{hit.rule.id}]"]
            counts[hit.rule.id] += 1
        done = max(done, hit.end)
    return Redacted("".join(pieces) + text[done:], counts)
