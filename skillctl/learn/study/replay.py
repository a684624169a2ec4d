"""Cross-Time Replay: every round's rules face the hardest and easiest tasks of all rounds, and the best are kept.

Left to itself, the Reasoner chases ever stranger tasks and forgets the plain ones. No single round shows that.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from skillctl.learn.study.players import Attempt, Players, StudyRule
from skillctl.skills.evidence.prompts import PromptCase


@dataclass(frozen=True)
class Round:
    attempts: tuple[Attempt, ...]
    rules: tuple[StudyRule, ...]
    """The Reasoner's, once it has learned from these attempts."""

    @property
    def solved(self) -> int:
        return sum(attempt.is_solved for attempt in self.attempts)


@dataclass(frozen=True)
class Tally:
    solved: int
    size: int

    @property
    def smoothed(self) -> Fraction:
        """Never 0, so that one set can't erase what the other shows; 1 for an empty set."""
        return Fraction(self.solved + 1, self.size + 1)


@dataclass(frozen=True)
class Score:
    hard: Tally
    easy: Tally
    rubrics_met: int = 0
    """On both sets. It tells rounds apart where none solves a hard task whole."""

    @property
    def product(self) -> Fraction:
        return self.hard.smoothed * self.easy.smoothed


def probes(rounds: Sequence[Round]) -> tuple[list[PromptCase], list[PromptCase]]:
    """Pick from each round the failure that met the least of its rubrics, and the success that had the fewest."""
    hard, easy = [], []
    for played in rounds:
        if failures := [attempt for attempt in played.attempts if not attempt.is_solved]:
            hard.append(min(failures, key=lambda attempt: sum(attempt.met) / len(attempt.met)).task)
        if successes := [attempt for attempt in played.attempts if attempt.is_solved]:
            easy.append(min(successes, key=lambda attempt: len(attempt.met)).task)
    return hard, easy


def replay(players: Players, rounds: Sequence[Round]) -> list[Score]:
    hard, easy = probes(rounds)
    rule_sets = dict.fromkeys(played.rules for played in rounds)
    plan = [(rules, task) for rules in rule_sets for task in (*hard, *easy)]
    attempts = players.model.map(lambda planned: players.attempt(*planned), plan)
    met = {(rules, task.id): attempt.met for (rules, task), attempt in zip(plan, attempts, strict=True)}

    def score(rules: tuple[StudyRule, ...]) -> Score:
        tallies = (Tally(sum(all(met[rules, task.id]) for task in tasks), len(tasks)) for tasks in (hard, easy))
        return Score(next(tallies), next(tallies), sum(sum(met[rules, task.id]) for task in (*hard, *easy)))

    return [score(played.rules) for played in rounds]


def best_round(scores: Sequence[Score]) -> int:
    """Return the best round, from 1. A tie goes to the one that met more rubrics, and then to the earlier."""
    return max(range(len(scores)), key=lambda index: (scores[index].product, scores[index].rubrics_met)) + 1
