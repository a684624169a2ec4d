"""How often `eval` calls a skill better, by the number of prompt cases: exactly, and in a seeded simulation.

python benchmarks/power.py [--suites N]
"""

import argparse
import random

from skillctl.evals.statistics import Effect, effect, power

SIZES = (5, 10, 20, 30, 50, 100)
PASS_RATES = ((0.5, 0.5), (0.5, 0.6), (0.5, 0.7), (0.4, 0.8), (0.1, 0.9))
"""Without the skill and with it. Each side passes each case independently, in one run."""


def simulated_false_wins(size: int, runs: int, suites: int) -> float:
    """The same skill on both sides, on cases of mixed difficulty."""
    luck = random.Random(f"{size} {runs}")

    def margin(chance: float) -> int:
        return sum((luck.random() < chance) - (luck.random() < chance) for _ in range(runs))

    better = 0
    for _ in range(suites):
        margins = [margin(luck.random()) for _ in range(size)]
        better += effect(sum(each > 0 for each in margins), sum(each < 0 for each in margins)) is Effect.BETTER
    return better / suites


def row(label: str, cells: list[str]) -> str:
    return f"| {label} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suites", type=int, default=5_000)
    suites = parser.parse_args().suites
    print(row("Pass rate without → with", [f"{size} cases" for size in SIZES]))
    for without, with_skill in PASS_RATES:
        win, loss = with_skill * (1 - without), without * (1 - with_skill)
        print(row(f"{without:.0%} → {with_skill:.0%}", [f"{power(size, win, loss):.1%}" for size in SIZES]))
    for runs in (1, 3):
        rates = [f"{simulated_false_wins(size, runs, suites):.1%}" for size in SIZES]
        print(row(f"Same skill, simulated, --runs {runs}", rates))


if __name__ == "__main__":
    main()
