"""Near copies among skills, found without comparing every pair.

A text is the set of its runs of three words, and two texts are as similar as the share of runs that they have in
common (Dice). The smallest hashes of each set are a sample that copies mostly share, so an index of those names the few
pairs that are worth comparing.
"""

import re
import string
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

THRESHOLD = 0.75
_FEWEST_RUNS = 20  # below this, one stock sentence makes a copy
_SAMPLE = 32
_FEWEST_SHARED = 8  # at the threshold, 19 of 32 are expected, and under 8 happens once in 40,000 pairs
_MOST_COMPARED = 5
_FEW = 8
_WORDS_ONLY = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
_UNSPACED_SCRIPT = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]+")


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
    others = [key for key in texts if key not in suspects]
    if len(suspects) <= _FEW:
        others = _sharing_words(texts, suspects, others)
    runs_of = lru_cache(maxsize=256)(lambda key: _runs(texts[key]))
    index: dict[int, list[str]] = defaultdict(list)
    copies = []
    for key in [*others, *suspects]:
        runs = runs_of(key)
        if len(runs) < _FEWEST_RUNS:
            continue
        sample = sorted(runs)[:_SAMPLE]
        if key in suspects:
            shared = Counter(other for run in sample for other in index.get(run, ()))
            likely = [other for other, count in shared.most_common(_MOST_COMPARED) if count >= _FEWEST_SHARED]
            score, original = max(((_dice(runs, runs_of(other)), other) for other in likely), default=(0.0, ""))
            if score >= THRESHOLD:
                copies.append(NearCopy(key, original, score))
                continue  # leaving copies out keeps the index small for a family made from one template
        for run in sample:
            index[run].append(key)
    return copies


def _sharing_words(texts: Mapping[str, str], suspects: Collection[str], others: list[str]) -> list[str]:
    """For a small commit in a large library: a copy has about the length and most of the words of its original."""
    vocabularies = [(len(texts[key]), set(_words(texts[key]))) for key in suspects]
    kept = []
    for other in others:
        alike = [words for length, words in vocabularies if length / 2 <= len(texts[other]) <= length * 2]
        other_words = _words(texts[other]) if alike else []
        if any(2 * len(words.intersection(other_words)) >= len(words) for words in alike):
            kept.append(other)
    return kept


def _words(text: str) -> list[bytes]:
    if not text.isascii():
        text = _UNSPACED_SCRIPT.sub(lambda run: f" {' '.join(run[0])} ", text)
    return text.encode(errors="replace").lower().translate(_WORDS_ONLY).split()


def _runs(text: str) -> frozenset[int]:
    # Python salts the hash of text but not of numbers, and results must be the same in every run.
    words = list(map(crc32, _words(text)))
    return frozenset(map(hash, zip(words, words[1:], words[2:], strict=False)))


def _dice(first: frozenset[int], second: frozenset[int]) -> float:
    return 2 * len(first & second) / max(len(first) + len(second), 1)
