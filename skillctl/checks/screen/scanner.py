"""Kingfisher, the secret scanner. Only its offline detection is used: validating a secret would send it out."""

import threading
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from skillctl.checks.screen.findings import SECRET, ScreenMatch
from skillctl.checks.screen.prefilter import Prefilter, read_prefilter, write_prefilter

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

_lock = threading.Lock()


def scan(text: str) -> Iterator[ScreenMatch]:
    data = text.encode(errors="replace").replace(b"\0", b" ")  # NULs would make it guess at UTF-16
    with _lock:  # parallel model calls would each compile the rules
        prefilter = _prefilter()
        if prefilter and not prefilter.matches(data):
            return
        scanner = _scanner()
    findings = sorted((f for f in scanner.scan(data) if f.visible), key=lambda f: f.location["start_offset"])
    offset = position = 0  # the same place, in bytes and in characters
    for finding in findings:
        start, end = finding.location["start_offset"], finding.location["end_offset"]
        position += _characters(data[offset:start])
        offset = start
        kind = finding.rule_id.removeprefix("betterleaks.").removeprefix("veles.secrets/")
        yield ScreenMatch(SECRET, position, position + _characters(data[start:end]), f"a secret ({kind})")


def preload() -> None:
    """Load the scanner now, where there is time to spare, and not for the first text that the prefilter lets by."""
    with _lock:
        _prefilter()
        _scanner()


def build_prefilter_cache() -> None:
    """Compile and cache the Hyperscan prefilter.

    For a machine that will scan again and again. On one that CI throws away, it would cost more than it saves.
    """
    with _lock:
        if _prefilter() is None and (path := _prefilter_path()):
            rules = _scanner().rules
            details = [rules.detail(rule["id"]) for rule in rules.metadata() if rule["visible"]]
            # `scan` gives no file's name, so the rules that ask for one never apply.
            write_prefilter(path, [rule["pattern"] for rule in details if not rule["path"]])
            _prefilter.cache_clear()


def _characters(data: bytes) -> int:
    return len(data.decode(errors="ignore"))


@cache
def _scanner() -> "Scanner":
    from kingfisher_sdk import Rules, Scanner

    # With no `policy`, it ignores `kingfisher:ignore` comments, so that a waiver is the only way past it.
    return Scanner(Rules(cache_dir=_cache_dir()))


@cache
def _prefilter() -> Prefilter | None:
    path = _prefilter_path()
    return read_prefilter(path) if path else None


def _prefilter_path() -> Path | None:
    """Return where the prefilter is cached.

    Named for the scanner's release. Importing that, or `importlib.metadata`, would take a fifth of a hook's time.
    """
    spec = find_spec("kingfisher_sdk")
    site = Path(spec.origin).parent.parent if spec and spec.origin else None
    records = list(site.glob("kingfisher_secret_scanner-*.dist-info")) if site else []
    return _cache_dir() / f"{records[0].stem}.prefilter" if len(records) == 1 else None


def _cache_dir() -> Path:
    return user_cache_path("skillctl") / "scanner"
