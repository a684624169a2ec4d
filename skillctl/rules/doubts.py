"""Finds the file whose right answer would settle between rival hypotheses."""

from collections.abc import Iterable
from dataclasses import dataclass

from skillctl.rules.apply import apply_rules
from skillctl.rules.learn import Learned


@dataclass(frozen=True)
class Doubt:
    """A file on which hypotheses disagree. The first answer is what the learned rules make of it."""

    path: str
    answers: tuple[str, ...]


def settling_file(learned: Learned, files: Iterable[tuple[str, str]]) -> Doubt | None:
    """Of the (path, text) pairs, the shortest whose answer leaves the fewest hypotheses standing."""
    if not learned.rivals:
        return None
    best: tuple[tuple[int, int, str], Doubt] | None = None
    for path, text in files:
        results = [apply_rules(rules, path, text).text for rules in (learned.rules, *learned.rivals)]
        answers = tuple(dict.fromkeys(results))
        rank = (max(map(results.count, answers)), len(text), path)
        if len(answers) > 1 and (best is None or rank < best[0]):
            best = (rank, Doubt(path, answers))
    return best[1] if best else None
