"""What every reader gives: messages, each with its author and only that author's own words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import Any

UNNAMED = "unnamed"
"""The author of what a format leaves without a name, such as subtitles with no speakers."""

_QUOTED = re.compile(r"^[ \t]*>>>(?s:.*)|^[ \t]*[>＞].*\n?", re.MULTILINE)
_PHONE = re.compile(r"\+[\d ()\u2010-]{7,}")
_DATE = re.compile(r"(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})")


@dataclass(frozen=True)
class Message:
    names: tuple[str, ...]
    """All that the author goes by here, the most readable first. Empty for a document that names nobody."""
    text: str
    stamp: str = ""
    """The time or id as the format spells it, which tells two messages with equal text apart."""
    day: str = ""
    change: str = ""
    """The diff that a review comment is about."""


@dataclass
class ReadContext:
    """One pass over the sources. A reader tells it of whatever is not a message."""

    wants: Callable[[Iterable[str]], bool]
    """Whether a message by this author will be used, where getting its text is slow."""
    other_names: set[str] = field(default_factory=set)
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)


@lru_cache(maxsize=4096)
def normalize_name(name: str) -> str:
    """Drop what differs in a name between applications: case, width, spacing, direction marks, `@` and `~`."""
    visible = "".join(char for char in unicodedata.normalize("NFKC", name) if unicodedata.category(char) != "Cf")
    if _PHONE.fullmatch(visible):
        return re.sub(r"[^+\d]", "", visible)
    return " ".join(visible.casefold().split()).lstrip("@~ ")


def names_of(*names: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(str(name).strip() for name in names if name and str(name).strip()))


def first_of(item: Mapping[str, Any], *keys: str) -> Any:
    """Return the first of these fields that is set. Exporters spell one field in several ways."""
    return next(filter(None, map(item.get, keys)), None)


def without_quotes(text: str) -> str:
    """Replace quoted lines with a blank one, so that the sentences around them don't run together."""
    return _QUOTED.sub("\n", text).strip()


def day_of(stamp: object) -> str:
    """Return the day of a Unix time in seconds or milliseconds, or of a date that starts with its year."""
    try:
        if match := _DATE.match(str(stamp)):
            return date(*map(int, match.groups())).isoformat()
        seconds = float(str(stamp))
        return datetime.fromtimestamp(seconds / 1000 if seconds > 1e11 else seconds, UTC).date().isoformat()
    except (ValueError, OverflowError, OSError):
        return ""
