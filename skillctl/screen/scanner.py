"""Kingfisher, the secret scanner. Only its offline detection is used: validating a secret would send it out."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from skillctl.base.writes import write_file
from skillctl.screen.hits import SECRET, Hit
from skillctl.screen.sieve import Sieve, compile_sieve, load_sieve

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

_lock = threading.Lock()


def scan(text: str) -> Iterator[Hit]:
    data = text.encode(errors="replace").replace(b"\0", b" ")  # NULs would make it guess at UTF-16
    with _lock:  # parallel model calls would each compile the rules
        sieve = _sieve()
        if sieve and not sieve.catches(data):
            return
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

    # With no `policy`, it ignores `kingfisher:ignore` comments, so that a waiver is the only way past it.
    return Scanner(Rules(cache_dir=user_cache_path("skillctl") / "scanner"))


@cache
def _sieve() -> Sieve | None:
    """From the user's cache. Where it can't be kept there, compiling it would cost more than it saves."""
    release = _release()
    if release is None:
        return None
    path = user_cache_path("skillctl") / "scanner" / f"{release}.sieve"
    with suppress(OSError):
        if sieve := load_sieve(path.read_bytes()):
            return sieve
    rules = _scanner().rules
    if rules.cache_status == "bypassed":
        return None
    stored = compile_sieve([rules.detail(rule["id"])["pattern"] for rule in rules.metadata() if rule["visible"]])
    if stored is None:
        return None
    with suppress(OSError):  # another run may be writing the same bytes
        write_file(path, stored)
    return load_sieve(stored)


def _release() -> str | None:
    """The scanner's name and version. Importing it, or `importlib.metadata`, would take a fifth of a hook's time."""
    spec = find_spec("kingfisher_sdk")
    site = Path(spec.origin).parent.parent if spec and spec.origin else None
    records = list(site.glob("kingfisher_secret_scanner-*.dist-info")) if site else []
    return records[0].stem if len(records) == 1 else None
