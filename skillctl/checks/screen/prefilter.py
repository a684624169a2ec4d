"""Tells in a millisecond that the secret scanner, which takes half a second to load, would find nothing in a text.

The scanner first runs its rules' patterns through Hyperscan, on the text and on any Base64 in it, and every finding
starts as such a match. The prefilter is that first step alone, compiled from the installed scanner's rules.
"""

import os
import re
import stat
import sys
from binascii import a2b_base64
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import hyperscan

from skillctl._core.atomic import write_file

_BASE64 = re.compile(rb"(?<![\w+/-])[\w+/-]{24,}")  # the scanner decodes from 32 characters, with the padding


@dataclass(frozen=True)
class Prefilter:
    """For one thread at a time."""

    database: hyperscan.Database

    def matches(self, data: bytes) -> bool:
        try:
            for text in (data, *_decoded(data)):
                self.database.scan(text, match_event_handler=lambda *_: True)  # true ends the scan
        except hyperscan.ScanTerminated:
            return True
        return False


def write_prefilter(path: Path, patterns: Sequence[str]) -> None:
    """Compile the prefilter, and store it.

    Takes seconds. Does nothing where the result could not be kept, or for a pattern that Hyperscan refuses.
    """
    with suppress(OSError, hyperscan.error):
        if _is_private_to_user(path.parent) and os.access(path.parent, os.W_OK):
            database = hyperscan.Database()
            # PREFILTER widens a pattern that can't be matched exactly.
            database.compile([pattern.encode() for pattern in patterns], flags=hyperscan.HS_FLAG_PREFILTER)
            write_file(path, hyperscan.dumpb(database))
            path.chmod(0o600)


def read_prefilter(path: Path) -> Prefilter | None:
    """Load the prefilter.

    None if it is missing or damaged, is for another Hyperscan or processor, or could be someone else's work.
    """
    with suppress(OSError, hyperscan.error):
        if _is_private_to_user(path.parent) and _is_private_to_user(path):
            database = hyperscan.loadb(path.read_bytes(), hyperscan.HS_MODE_BLOCK)
            database.scratch = hyperscan.Scratch(database)
            return Prefilter(database)
    return None


def _is_private_to_user(path: Path) -> bool:
    """Whether only this user can write the path.

    Whoever can replace the prefilter can hide a secret. The scanner asks the same of its own cache.
    """
    status = path.lstat()
    if sys.platform == "win32":
        return True
    return status.st_uid == os.geteuid() and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def _decoded(data: bytes) -> Iterator[bytes]:
    for run in _BASE64.findall(data):
        if len(run) % 4 != 1:  # no Base64 has that length
            yield a2b_base64(run.replace(b"-", b"+").replace(b"_", b"/") + b"=" * (-len(run) % 4))
