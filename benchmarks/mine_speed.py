"""Time `skillctl mine` against `git log -p` on the same histories, and measure its memory.

Usage: python benchmarks/mine_speed.py CLONE...
Exits 1 if a history of 10,000 commits or more takes over 3 times as long as the log, or if any takes over 500 MB.
"""

import argparse
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

MOST_RATIO = 3
MOST_MEGABYTES = 500
LONG_HISTORY = 10_000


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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    missed = False
    print("| History | Commits | `git log -p` | `mine` | Ratio | Ratio of CPU time | Memory |")
    print("|---|---|---|---|---|---|---|")
    for clone in args.clones:
        commits = int(subprocess.check_output(["git", "rev-list", "--count", "HEAD"], cwd=clone))
        commands = (["git", "log", "-p"], [sys.executable, "-m", "skillctl", "mine"])
        runs = [[measure(command, clone) for command in commands] for _ in range(args.runs)]
        log, mine = (best([run[side] for run in runs]) for side in (0, 1))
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
