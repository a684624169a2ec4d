"""Whether the scanner could find anything in a text, without starting the scanner.

Compiling its rules takes seconds on a new machine, and loading them most of a second on every run. Nearly all text
matches none of its patterns, and `lookout.json` holds those, each with the words that a match needs. So only a few are
compiled here, and the scanner starts only when one matches. It alone decides what is a secret.
"""

import binascii
import json
import re
from functools import cache
from pathlib import Path
from typing import Any

TABLE = Path(__file__).with_name("lookout.json")
_BASE64 = re.compile(rb"[A-Za-z0-9+/_-]{20,}")
_URL_SAFE = bytes.maketrans(b"-_", b"+/")


def may_hold_secret(data: bytes) -> bool:
    rules = _rules()
    if rules is None:
        return True
    # The scanner also looks inside Base64.
    decoded = [_decode(run) for run in _BASE64.findall(data)]
    text = b"\n".join([data, *decoded])
    lowered = text.lower().decode("latin-1")
    return any(
        _has_words(lowered, rule["words"]) and re.search(rule["pattern"].encode(), text, re.IGNORECASE | re.MULTILINE)
        for rule in rules
    )


def _has_words(text: str, needed: list[list[str]]) -> bool:
    return all(any(word in text for word in words) for words in needed)


def _decode(run: bytes) -> bytes:
    whole = run[:-1] if len(run) % 4 == 1 else run
    return binascii.a2b_base64(whole.translate(_URL_SAFE) + b"==")


@cache
def _rules() -> list[Any] | None:
    """None when the table was made from another release of the scanner, whose rules may differ."""
    from importlib.metadata import version

    table = json.loads(TABLE.read_bytes())
    return table["rules"] if table["scanner"] == version("kingfisher-secret-scanner") else None
