"""What the readers share: rows of JSON, their times, and telling the user's words from a host's."""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from skillctl._core.limits import MEGABYTE

Row = dict[str, Any]

_LONGEST_ROW = 16 * MEGABYTE
"""Only a row with images is longer, and parsing takes several times a row's size."""
# Hosts name their tags with two words, such as <system-reminder> and <bash-stdout>, where HTML has one.
_INJECTED = re.compile(
    r"(?:^[ \t]*|(?=<pasted_))<([a-z]+[-_][\w-]+)(?: [^<>\n]*)?>.*?(?:</\1(?: [^<>\n]*)?>|\Z)", re.DOTALL | re.MULTILINE
)


@dataclass
class Tally:
    """What a reading has come across so far."""

    unknown_rows: int = 0
    unreadable_files: int = 0
    on_read: Callable[[int], None] = lambda _size: None
    """Called with the size of each row."""


def json_rows(path: Path, tally: Tally) -> Iterator[Row]:
    """Yield the objects of a JSON Lines file. Any other line is counted, such as a last one that is cut short."""
    with path.open("rb") as stream:
        is_start = True
        while line := stream.readline(_LONGEST_ROW):
            tally.on_read(len(line))
            if is_start and line.strip() and (row := parse_row(line.removeprefix(codecs.BOM_UTF8), tally)):
                yield row
            is_start = line.endswith(b"\n")


def parse_row(text: bytes | str, tally: Tally) -> Row:
    """Parse a JSON object. Anything else is counted, and gives an empty one."""
    try:
        row = json.loads(text)
    except (ValueError, RecursionError):
        row = None
    if isinstance(row, dict) and row:
        return row
    tally.unknown_rows += 1
    return {}


def objects_in(value: object) -> list[Row]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text_or_none(value: object) -> str | None:
    return value if isinstance(value, str) else None


def seconds(stamp: object) -> float:
    """Convert an ISO time, or milliseconds since 1970, to seconds since 1970. Anything else gives 0."""
    try:
        moment = (
            datetime.fromtimestamp(stamp / 1000, UTC) if isinstance(stamp, int) else datetime.fromisoformat(str(stamp))
        )
        return max(moment.timestamp(), 0)
    except (ValueError, OverflowError, OSError):
        return 0


def typed(text: str) -> str:
    """Remove the context and the output of commands that a host puts into the user's turn."""
    return _INJECTED.sub("", text).strip()
