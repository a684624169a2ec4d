"""Kingfisher, the secret scanner. Only its offline detection is used: validating a secret would send it out."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from skillctl.screen.hits import SECRET, Hit

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner


def scan(text: str) -> Iterator[Hit]:
    data = text.encode(errors="replace").replace(b"\0", b" ")  # NULs would make it guess at UTF-16
    for finding in _scanner().scan(data):
        if finding.visible:
            place = finding.location
            start, end = (len(data[: place[key]].decode(errors="ignore")) for key in ("start_offset", "end_offset"))
            kind = finding.rule_id.removeprefix("betterleaks.").removeprefix("veles.secrets/")
            yield Hit(SECRET, start, end, f"a secret ({kind})")


@cache
def _scanner() -> "Scanner":
    from kingfisher_sdk import Rules, Scanner
    from platformdirs import user_cache_path

    # With no `policy`, it ignores `kingfisher:ignore` comments, so that a waiver is the only way past it.
    return Scanner(Rules(cache_dir=user_cache_path("skillctl") / "scanner"))
