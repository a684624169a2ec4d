"""Near copies among skills, found without comparing every pair.

A text is the set of its runs of three words, and two texts are as similar as the share of runs that they have in
common (Dice). That is too slow to work out for a whole library, so each text is first cut wherever a certain letter
stands. Copies share most of those pieces, and an index of a sample of them names the few pairs worth comparing.
"""

import re
import string
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from heapq import nlargest
from itertools import chain
from zlib import crc32

THRESHOLD = 0.75
_FEWEST_RUNS = 20  # below this, one stock sentence makes a copy
_SAMPLE = 40
_SHARED_PART = 0.2  # of a sample; a pair at the threshold shares about half
_SHORTEST_PIECE = 8
_MOST_COMPARED = 4
_FEW = 2

_BETWEEN_WORDS = (string.punctuation + string.whitespace).encode()
_TO_SPACES = bytes.maketrans(_BETWEEN_WORDS, b" " * len(_BETWEEN_WORDS))
_UNSPACED_SCRIPT = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]+")
# Besides `t`, one in eight of UTF-8's continuation bytes cuts, which serves every other script.
_CUTTING = bytes(range(0x80, 0xC0, 8))
_TO_CUTS = bytes.maketrans(_CUTTING, b"t" * len(_CUTTING))

_Runs = frozenset[tuple[bytes, bytes, bytes]]


@dataclass(frozen=True)
class NearCopy:
    copy: str
    original: str
    similarity: float


def similarity(first: str, second: str) -> float:
    """From 0 to 1. Case, punctuation and line breaks don't count."""
    return _dice(_runs(first), _runs(second))


def near_copies(texts: Mapping[str, str], of: Collection[str] | None = None) -> list[NearCopy]:
    """Each text of `of` that nearly repeats one outside `of`, or an earlier one that is itself no copy."""
    suspects = dict.fromkeys(key for key in texts if of is None or key in of)
    runs_of = lru_cache(maxsize=256)(lambda key: _runs(texts[key]))
    index: dict[int, list[str]] = defaultdict(list)
    copies = []
    for key in [*_worth_indexing(texts, suspects), *suspects]:
        sample = _sample(texts[key])
        likely = _likely(sample, index) if key in suspects else []
        runs = _runs(texts[key]) if likely else frozenset()
        score, original = max(((_dice(runs, runs_of(other)), other) for other in likely), default=(0.0, ""))
        if score >= THRESHOLD and len(runs) >= _FEWEST_RUNS:
            # Leaving copies out keeps the index small for a family that was made from one template.
            copies.append(NearCopy(key, original, score))
        else:
            for piece in sample:
                index[piece].append(key)
    return copies


def _worth_indexing(texts: Mapping[str, str], suspects: Collection[str]) -> list[str]:
    """For a small commit in a large library, a direct look at each other text is cheaper than sampling it."""
    others = [key for key in texts if key not in suspects]
    if len(suspects) > _FEW:
        return others
    kept = set()
    for text in (texts[key] for key in suspects):
        pieces = {piece for piece in _pieces(text) if len(piece) >= _SHORTEST_PIECE}
        closeness = {}
        for key in (key for key in others if len(text) / 3 <= len(texts[key]) <= len(text) * 3):
            shared = len(pieces.intersection(_pieces(texts[key])))
            if shared and shared >= _SHARED_PART * len(pieces):
                closeness[key] = shared / (len(text) + len(texts[key]))
        kept.update(nlargest(_MOST_COMPARED, closeness, key=closeness.__getitem__))
    return [key for key in others if key in kept]


def _pieces(text: str) -> list[bytes]:
    return text.encode(errors="replace").lower().translate(_TO_CUTS, _BETWEEN_WORDS).split(b"t")


def _sample(text: str) -> list[int]:
    """The smallest hashes, so that two texts sample the same of the pieces that they share."""
    return sorted({crc32(piece) for piece in _pieces(text) if len(piece) >= _SHORTEST_PIECE})[:_SAMPLE]


def _likely(sample: list[int], index: Mapping[int, list[str]]) -> list[str]:
    shared = Counter(chain.from_iterable(filter(None, map(index.get, sample)))).most_common(_MOST_COMPARED)
    fewest = max(_SHARED_PART * len(sample), 0.75 * shared[0][1]) if shared else 0
    return [other for other, count in shared if count >= fewest]


def _runs(text: str) -> _Runs:
    if not text.isascii():
        text = _UNSPACED_SCRIPT.sub(lambda run: f" {' '.join(run[0])} ", text)
    words = text.encode(errors="replace").lower().translate(_TO_SPACES).split()
    return frozenset(zip(words, words[1:], words[2:], strict=False))


def _dice(first: _Runs, second: _Runs) -> float:
    return 2 * len(first & second) / max(len(first) + len(second), 1)
