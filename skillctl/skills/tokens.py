"""How many tokens a text costs a model, estimated offline. docs/benchmarks.md gives the error."""

import math
import string


def _classes() -> bytes:
    """Map each byte to its kind: `a`, `A`, `0`, `.`, space, newline, or the length of its UTF-8 sequence."""
    kinds = dict.fromkeys(range(0x80), ".")
    for members, kind in ((string.ascii_lowercase, "a"), (string.ascii_uppercase, "A"), (string.digits, "0")):
        kinds |= dict.fromkeys(members.encode(), kind)
    kinds |= dict.fromkeys(b" \t\r", " ") | {ord("\n"): "\n"}
    for first, end, kind in ((0x80, 0xC0, "-"), (0xC0, 0xE0, "2"), (0xE0, 0xF0, "3"), (0xF0, 0x100, "4")):
        kinds |= dict.fromkeys(range(first, end), kind)
    return "".join(kinds[byte] for byte in range(0x100)).encode()


_CLASSES = _classes()

# A least-squares fit to cl100k_base on skills, prose, code and Chinese, rounded up so that it errs high.
_TOKENS_EACH = {
    b"a": 0.07,
    b"A": 0.25,
    b"0": 1.1,
    b".": 0.8,
    b"\n": 1.12,
    b" a": 0.8,  # a word starts
    b".a": 0.55,
    b"aA": 0.8,  # camel case and encoded data break into short pieces
    b"..": -0.87,  # runs of punctuation merge
    b"2": 0.6,
    b"3": 1.2,
    b"4": 2.5,
}
_MOST_BYTES_PER_TOKEN = 8


def count_tokens(text: str) -> int:
    kinds = text.encode(errors="replace").translate(_CLASSES)
    estimate = sum(kinds.count(pattern) * tokens for pattern, tokens in _TOKENS_EACH.items())
    return math.ceil(max(estimate, len(kinds) / _MOST_BYTES_PER_TOKEN))
