"""What a rule changes, in words, and the id that follows from them."""

import re
from collections.abc import Collection, Iterable, Sequence

from skillctl.skills.fix.text.filters import word_parts


def changed_words(old: str, new: str) -> tuple[list[str], list[str]]:
    """Return the words that only `old` has, and those that only `new` has."""
    before, after = (dict.fromkeys(re.findall(r"\w+", text)) for text in (old, new))
    return [word for word in before if word not in after], [word for word in after if word not in before]


def word_stems(words: Iterable[str]) -> set[str]:
    """Reduce words to a form in which `Timeouts` and `timeout` are equal. Words of one or two letters don't count."""
    return {word.lower().removesuffix("s") for word in words if len(word) > 2}


def is_named_in(correction: str, words: Sequence[str]) -> bool:
    """Whether the correction speaks of at least half of the words."""
    stems = word_stems(words)
    return bool(stems) and 2 * len(stems & word_stems(re.findall(r"\w+", correction))) >= len(stems)


def name_for(old: str, new: str, taken: Collection[str]) -> str:
    """Make a short id that says what a rule does, and stays the same when it is learned again."""
    removed, added = map(_slug, changed_words(old, new))
    if removed and added and removed != added:
        name = f"{removed}-to-{added}"
    elif added.isdigit():
        name = f"set-{_slug([new])}"
    elif bool(removed) != bool(added):
        name = f"remove-{removed}" if removed else f"add-{added}"
    else:
        name = f"rewrite-{_slug([old])}".strip("-")
    candidates = [name, *(f"{name}-{number}" for number in range(2, len(taken) + 2))]
    return next(
        option
        for option in candidates
        if not any(re.fullmatch(rf"{option}(-\w*(script|tsx))?", other) for other in taken)
    )


def _slug(words: Sequence[str]) -> str:
    parts = [part.lower() for part in word_parts(" ".join(words)) if part.isascii()]
    named = [part for part in parts if not part.isdigit()] or parts
    return "-".join(named[:2])[:24].strip("-")
