"""Self-play on one part of the documents: failures teach the Reasoner, and successes the Challenger."""

from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from skillctl._core.documents.passages import Part
from skillctl.evals.tasks import write_tasks
from skillctl.learn.study.plan import StudyPlan
from skillctl.learn.study.players import Attempt, Players, StudyRule
from skillctl.learn.study.replay import Round, Score, best_round, replay
from skillctl.model.client import Model, prompt, quoted
from skillctl.skills.evidence.prompts import PromptCase, prompt_digest


@dataclass(frozen=True)
class Game:
    part: Part
    rounds: tuple[Round, ...]
    scores: tuple[Score, ...]

    @property
    def chosen(self) -> int:
        return best_round(self.scores)

    @property
    def rules(self) -> tuple[StudyRule, ...]:
        return self.rounds[self.chosen - 1].rules

    @property
    def tasks(self) -> list[PromptCase]:
        return [attempt.task for played in self.rounds for attempt in played.attempts]


def play(
    model: Model,
    part: Part,
    plan: StudyPlan,
    reserved: Collection[str] = (),
    announce: Callable[[str], None] = lambda _: None,
) -> Game:
    """Run self-play on one part.

    `reserved` has the digests of the holdouts' requests: a task that happens to repeat one is never played.
    """
    players = Players(model, part, plan.closed_book)
    rounds: list[Round] = []
    rules: tuple[StudyRule, ...] = ()
    tactics: tuple[str, ...] = ()
    for number in range(1, plan.rounds + 1):
        tasks = write_tasks(
            model,
            part,
            plan.tasks,
            purpose=f"round {number}",
            guidance=prompt(__package__, "challenger-skill", tactics=quoted("\n".join(tactics))) if tactics else "",
            seen=[attempt.task.prompt for played in rounds for attempt in played.attempts],
            accept=lambda task: prompt_digest(task.prompt) not in reserved,
        )
        attempts = model.map(partial(players.attempt, rules), tasks)
        is_last = number == plan.rounds
        rules, tactics = _learn(players, rules, tactics, attempts, is_last)
        rounds.append(Round(tuple(attempts), rules))
        announce(f"{part.label}: round {number} of {plan.rounds}: solved {rounds[-1].solved} of {len(attempts)}")
    return Game(part, tuple(rounds), tuple(replay(players, rounds)))


def _learn(
    players: Players, rules: tuple[StudyRule, ...], tactics: tuple[str, ...], attempts: Sequence[Attempt], is_last: bool
) -> tuple[tuple[StudyRule, ...], tuple[str, ...]]:
    """Update the rules and the tactics at once. After the last round, new tactics would never be used."""
    failures = [attempt for attempt in attempts if not attempt.is_solved]
    successes = [] if is_last else [attempt for attempt in attempts if attempt.is_solved]
    with ThreadPoolExecutor(1) as pool:
        new_tactics = pool.submit(players.improve_tactics, tactics, successes) if successes else None
        new_rules = players.improve_rules(rules, failures) if failures else rules
        return new_rules, new_tactics.result() if new_tactics else tactics
