"""Near copies among skills, found without comparing every pair.

A text is the set of its shingles, which are runs of three words, and similarity is the Dice coefficient of two such
sets. That is too slow to work out for a whole library, so each text is first cut wherever certain letters stand. Copies
share most of those pieces, and an index of a sample of them names the few pairs worth comparing.
"""

import re
import string
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from functools import lru_cache
from itertools import chain
from typing import NamedTuple
from zlib import crc32

THRESHOLD = 0.75
_FEWEST_SHINGLES = 20  # below this, one stock sentence makes a copy
_SAMPLE = 40
_SHARED_PART = 0.2  # of a sample; a pair at the threshold shares about half
_SHORTEST_PIECE = 8
_LONGEST_PIECE = 14
_MOST_COMPARED = 4

_BETWEEN_WORDS = (string.punctuation + string.whitespace).encode()
_UPPER, _LOWER = string.ascii_uppercase.encode(), string.ascii_lowercase.encode()
_TO_WORDS = bytes.maketrans(_UPPER + _BETWEEN_WORDS, _LOWER + b" " * len(_BETWEEN_WORDS))
_UNSPACED_SCRIPT = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]+")
_UNSPACED_FIRST_BYTES = range(0xE3, 0xEA)  # of those characters in UTF-8, and far quicker to look for
_CUTS = (b"b", b"g", b"m", b"t")
# One in eight of UTF-8's continuation bytes stands for such a letter, which serves every other script.
_TO_LETTERS = bytes.maketrans(_UPPER + bytes(range(0x80, 0xC0, 8)), _LOWER + b"bgmttttt")

_Shingles = frozenset[int]


class NearCopy(NamedTuple):
    copy: str
    original: str
    similarity: float


def similarity(first: str, second: str) -> float:
    """Measure how alike two texts are, from 0 to 1. Case, punctuation and line breaks don't count."""
    return dice_coefficient(_shingles(first), _shingles(second))


def containment(part: str, whole: str, *, but_not: str = "") -> float:
    """Measure how much of a text is in another, from 0 to 1, leaving out what a third text has already."""
    wanted = _shingles(part) - _shingles(but_not)
    return len(wanted & _shingles(whole)) / max(len(wanted), _FEWEST_SHINGLES)


def dice_coefficient(first: frozenset[object], second: frozenset[object]) -> float:
    """Return the share that two sets have in common (Dice)."""
    return 2 * len(first & second) / max(len(first) + len(second), 1)


def near_copies(texts: Mapping[str, str], of: Collection[str] | None = None) -> list[NearCopy]:
    """Find each text of `of` that nearly repeats one outside `of`, or an earlier one that is itself no copy."""
    suspects = dict.fromkeys(key for key in texts if of is None or key in of)
    shingles_of = lru_cache(maxsize=256)(lambda key: _shingles(texts[key]))
    index: dict[int, list[str]] = defaultdict(list)
    copies = []
    for key in [*_of_like_length(texts, suspects), *suspects]:
        sample = _sample(texts[key])
        likely = _likely(sample, index) if key in suspects else []
        shingles = _shingles(texts[key]) if likely else frozenset()
        score, original = max(
            ((dice_coefficient(shingles, shingles_of(other)), other) for other in likely), default=(0.0, "")
        )
        if score >= THRESHOLD and len(shingles) >= _FEWEST_SHINGLES:
            # Leaving copies out keeps the index small for a family that was made from one template.
            copies.append(NearCopy(key, original, score))
        else:
            for piece in sample:
                index[piece].append(key)
    return copies


def _of_like_length(texts: Mapping[str, str], suspects: Collection[str]) -> list[str]:
    """Return the other texts, without those that are far shorter or longer than every suspect."""
    lengths = [len(texts[key]) for key in suspects]
    shortest, longest = min(lengths, default=0) / 3, max(lengths, default=0) * 3
    return [key for key, text in texts.items() if key not in suspects and shortest <= len(text) <= longest]


def _sample(text: str) -> list[int]:
    """Sample a text for comparison.

    The rarest letter first, and then the smallest hashes, so that two texts choose alike among what they share.
    """
    letters = text.encode(errors="replace").translate(_TO_LETTERS, _BETWEEN_WORDS)
    sample: list[int] = []
    for cut in _CUTS:
        sample += sorted(
            {crc32(piece[:_LONGEST_PIECE]) for piece in letters.split(cut) if len(piece) >= _SHORTEST_PIECE}
        )
        if len(sample) >= _SAMPLE:
            break
    return list(dict.fromkeys(sample[:_SAMPLE]))


def _likely(sample: list[int], index: Mapping[int, list[str]]) -> list[str]:
    holders = list(chain.from_iterable(filter(None, map(index.get, sample))))
    shared = Counter(holders).most_common(_MOST_COMPARED) if len(holders) >= _SHARED_PART * len(sample) else []
    fewest = max(_SHARED_PART * len(sample), 0.75 * shared[0][1]) if shared else 0
    return [other for other, count in shared if count >= fewest]


def _shingles(text: str) -> _Shingles:
    data = text.encode(errors="replace")
    if any(first in data for first in _UNSPACED_FIRST_BYTES):
        data = _UNSPACED_SCRIPT.sub(lambda run: f" {' '.join(run[0])} ", text).encode(errors="replace")
    words = data.translate(_TO_WORDS).split()
    return frozenset(map(hash, zip(words, words[1:], words[2:], strict=False)))  # numbers are quicker to compare
