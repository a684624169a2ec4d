"""Time `skillctl mine` against `git log -p` on the same histories, and measure its memory.

Usage: python benchmarks/mine_speed.py CLONE... [--prove-against COMMAND]
Exits 1 if a history of 10,000 commits or more takes over 3 times as long as the log, or if any takes over 500 MB.

With --prove-against, it times `mine --prove` beside that of another build, such as "old/.venv/bin/skillctl". Each build
proves its own first fixes.
"""

import argparse
import os
import shlex
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

MOST_RATIO = 3
MOST_MEGABYTES = 500
LONG_HISTORY = 10_000
SKILLCTL = [sys.executable, "-m", "skillctl"]


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    """With that of child processes, so `mine` pays for its own git."""
    megabytes: float


def measure(command: list[str], clone: Path) -> Cost:
    start = time.monotonic()
    process = subprocess.Popen(command, cwd=clone, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed in {clone}")
    unit = 1024 * 1024 if sys.platform == "darwin" else 1024
    return Cost(time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit)


def best(costs: list[Cost]) -> Cost:
    return Cost(min(c.wall for c in costs), min(c.cpu for c in costs), max(c.megabytes for c in costs))


def race(commands: list[list[str]], clone: Path, runs: int) -> list[Cost]:
    """Run the commands in turn, so that a busy machine slows them alike."""
    rounds = [[measure(command, clone) for command in commands] for _ in range(runs)]
    return [best(list(costs)) for costs in zip(*rounds, strict=True)]


def compare_proofs(clones: list[Path], other: list[str], runs: int, limit: int) -> None:
    print("| History | Other build | This build | Speed-up | Speed-up in CPU time |\n|---|---|---|---|---|")
    for clone in clones:
        commands = [[*program, "mine", "--limit", str(limit), "--prove"] for program in (other, SKILLCTL)]
        old, new = race(commands, clone, runs)
        times = " | ".join(f"{cost.wall:.1f} s, {cost.cpu:.1f} s of CPU" for cost in (old, new))
        print(f"| {clone.name} | {times} | {old.wall / new.wall:.1f} | {old.cpu / new.cpu:.1f} |", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--prove-against", type=shlex.split, metavar="COMMAND")
    parser.add_argument("--limit", type=int, default=30, help="how many fixes each build proves")
    args = parser.parse_args()
    if args.prove_against:
        compare_proofs(args.clones, args.prove_against, args.runs, args.limit)
        return 0
    missed = False
    print("| History | Commits | `git log -p` | `mine` | Ratio | Ratio of CPU time | Memory |")
    print("|---|---|---|---|---|---|---|")
    for clone in args.clones:
        commits = int(subprocess.check_output(["git", "rev-list", "--count", "HEAD"], cwd=clone))
        log, mine = race([["git", "log", "-p"], [*SKILLCTL, "mine"]], clone, args.runs)
        ratio = mine.wall / log.wall
        print(
            f"| {clone.name} | {commits:,} | {log.wall:.1f} s | {mine.wall:.1f} s | {ratio:.1f} "
            f"| {mine.cpu / log.cpu:.1f} | {mine.megabytes:.0f} MB |",
            flush=True,
        )
        missed |= mine.megabytes > MOST_MEGABYTES or (commits >= LONG_HISTORY and ratio > MOST_RATIO)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
