"""Kingfisher, the secret scanner. Only its offline detection is used: validating a secret would send it out."""

import threading
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from skillctl.screen.hits import SECRET, Hit

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

_loading = threading.Lock()


def scan(text: str) -> Iterator[Hit]:
    data = text.encode(errors="replace").replace(b"\0", b" ")  # NULs would make it guess at UTF-16
    with _loading:  # parallel model calls would each compile the rules
        scanner = _scanner()
    findings = sorted((f for f in scanner.scan(data) if f.visible), key=lambda f: f.location["start_offset"])
    offset = position = 0  # the same place, in bytes and in characters
    for finding in findings:
        start, end = finding.location["start_offset"], finding.location["end_offset"]
        position += _characters(data[offset:start])
        offset = start
        kind = finding.rule_id.removeprefix("betterleaks.").removeprefix("veles.secrets/")
        yield Hit(SECRET, position, position + _characters(data[start:end]), f"a secret ({kind})")


def _characters(data: bytes) -> int:
    return len(data.decode(errors="ignore"))


@cache
def _scanner() -> "Scanner":
    from kingfisher_sdk import Rules, Scanner
    from platformdirs import user_cache_path

    # With no `policy`, it ignores `kingfisher:ignore` comments, so that a waiver is the only way past it.
    return Scanner(Rules(cache_dir=user_cache_path("skillctl") / "scanner"))
