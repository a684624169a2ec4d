"""Tells in a millisecond that the secret scanner, which takes half a second to load, would find nothing in a text.

The scanner first runs its rules' patterns through Hyperscan, on the text and on any Base64 in it, and every finding
starts as such a match. The sieve is that first step alone, compiled from the rules of the scanner that is installed.
"""

import re
from binascii import a2b_base64
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import hyperscan

_BASE64 = re.compile(rb"(?<![\w+/-])[\w+/-]{24,}")  # the scanner decodes from 32 characters, with the padding


@dataclass(frozen=True)
class Sieve:
    """For one thread at a time."""

    database: hyperscan.Database

    def catches(self, data: bytes) -> bool:
        try:
            for text in (data, *_decoded(data)):
                self.database.scan(text, match_event_handler=lambda *_: True)  # true ends the scan
        except hyperscan.ScanTerminated:
            return True
        return False


def compile_sieve(patterns: Sequence[str]) -> bytes | None:
    """None if a pattern is beyond this Hyperscan."""
    database = hyperscan.Database()
    try:
        # PREFILTER widens a pattern that can't be matched exactly.
        database.compile([pattern.encode() for pattern in patterns], flags=hyperscan.HS_FLAG_PREFILTER)
    except hyperscan.error:
        return None
    return hyperscan.dumpb(database)


def load_sieve(stored: bytes) -> Sieve | None:
    """None if the bytes are damaged, or were made by another Hyperscan or for another processor."""
    try:
        database = hyperscan.loadb(stored, hyperscan.HS_MODE_BLOCK)
        database.scratch = hyperscan.Scratch(database)
    except hyperscan.error:
        return None
    return Sieve(database)


def _decoded(data: bytes) -> Iterator[bytes]:
    for run in _BASE64.findall(data):
        if len(run) % 4 != 1:  # no Base64 has that length
            yield a2b_base64(run.replace(b"-", b"+").replace(b"_", b"/") + b"=" * (-len(run) % 4))
