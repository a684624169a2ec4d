"""Kingfisher, the secret scanner. Only its offline detection is used: validating a secret would send it out."""

from collections.abc import Iterator
from functools import cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from skillctl.screen.hits import SECRET, Hit
from skillctl.screen.lookout import may_hold_secret

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

_LOOKOUT_BYTES = 1024 * 1024
_LOOKOUT_TEXTS = 5000
"""Past either, starting the scanner is quicker than looking out for it."""
_texts_seen = count()


def scan(text: str) -> Iterator[Hit]:
    data = text.encode(errors="replace").replace(b"\0", b" ")  # NULs would make it guess at UTF-16
    is_bulk = len(data) > _LOOKOUT_BYTES or next(_texts_seen) > _LOOKOUT_TEXTS
    if not is_bulk and not _scanner.cache_info().currsize and not may_hold_secret(data):
        return
    findings = sorted((f for f in _scanner().scan(data) if f.visible), key=lambda f: f.location["start_offset"])
    offset = position = 0  # the same place, in bytes and in characters
    for finding in findings:
        start, end = finding.location["start_offset"], finding.location["end_offset"]
        position += _characters(data[offset:start])
        offset = start
        kind = finding.rule_id.removeprefix("betterleaks.").removeprefix("veles.secrets/")
        yield Hit(SECRET, position, position + _characters(data[start:end]), f"a secret ({kind})")


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("skillctl") / "scanner"


def _characters(data: bytes) -> int:
    return len(data.decode(errors="ignore"))


@cache
def _scanner() -> "Scanner":
    from kingfisher_sdk import Rules, Scanner

    # With no `policy`, it ignores `kingfisher:ignore` comments, so that a waiver is the only way past it.
    return Scanner(Rules(cache_dir=cache_folder()))
