"""Time `skillctl mine --agent-logs` against parsing the same logs as JSON, and measure its memory.

Usage: python -m benchmarks.agent_logs [--megabytes 1024]
The logs are generated, a quarter for each host, and all belong to the repository. Each task has six commands and
writes a file of 8 KB, and every third is corrected. The last row has one session for each host.
Exits 1 if a run takes over 500 MB, or if a megabyte costs 1.5 times as much at the full size as at a quarter of it.
"""

import argparse
import json
import multiprocessing
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.mine_speed import MOST_MEGABYTES, measure
from tests.agent_log_rows import SESSIONS

MOST_GROWTH = 1.5
TASKS_IN_A_SESSION = 30
TASK_BYTES = 64_000
CORRECTIONS = (
    ("No, always pass a timeout.", "get({0})", "get({0}, timeout=10)"),
    ("Don't print. Use the logger.", "print({0})", "log.info({0})"),
    ("Use load_{0} instead of the cache.", "cache[{0}]", "load_{0}()"),
)


def write_logs(root: Path, logs: Path, megabytes: int, tasks_in_a_session: int) -> None:
    chance = random.Random(1)
    output = "".join(f'tests/test_{number}.py::test_it["case"] PASSED\n' for number in range(130))
    tasks = megabytes * 2**20 // TASK_BYTES // len(SESSIONS)
    for host in SESSIONS:
        for first in range(0, tasks, tasks_in_a_session):
            session = host(root, started=time.time() + first)
            for task in range(first, min(first + tasks_in_a_session, tasks)):
                name, path = f"item{chance.randrange(10**6)}", f"app/module_{chance.randrange(2000)}.py"
                top = "".join(f"{name}_{line} = {chance.randrange(10**9)}\n" for line in range(320))
                words, wrong, right = (text.format(name) for text in chance.choice(CORRECTIONS))
                session.say(f"Now write {path}.").change(path, None, f"{top}{wrong}\n")
                for _ in range(6):
                    session.run("pytest", output)
                if task % 3 == 0:
                    session.say(words).change(path, f"{top}{wrong}\n", f"{top}{right}\n")
            session.save(logs)


def parsing_seconds(logs: Path) -> float:
    start = time.process_time()
    for path in logs.glob("*.jsonl"):
        with path.open("rb") as rows:
            for row in rows:
                json.loads(row)
    with closing(sqlite3.connect(logs / "opencode.db")) as database:
        for (row,) in database.execute("SELECT data FROM part UNION ALL SELECT data FROM message"):
            json.loads(row)
    return time.process_time() - start


def run(megabytes: int, tasks_in_a_session: int, shape: str) -> tuple[float, float]:
    """Print one row, and return the CPU seconds for each megabyte, and the memory."""
    with tempfile.TemporaryDirectory() as directory:
        root, logs = Path(directory).resolve() / "repository", Path(directory, "logs")
        subprocess.run(["git", "init", "--quiet", root], check=True)
        identity = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com")
        subprocess.run(["git", *identity, "commit", "--quiet", "--allow-empty", "-m", "Start"], cwd=root, check=True)
        # In its own process, since a child's peak memory starts at its parent's.
        writer = multiprocessing.Process(target=write_logs, args=(root, logs, megabytes, tasks_in_a_session))
        writer.start()
        writer.join()
        size = sum(map(os.path.getsize, logs.iterdir())) / 2**20
        peer = parsing_seconds(logs)
        cost = measure([sys.executable, "-m", "skillctl", "mine", "--agent-logs", "--from", str(logs)], root)
    times = f"{peer:.1f} s | {cost.cpu:.1f} s | {cost.cpu / peer:.1f}"
    print(f"| {size:,.0f} MB, {shape} | {times} | {cost.megabytes:.0f} MB |", flush=True)
    return cost.cpu / size, cost.megabytes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--megabytes", type=int, default=1024)
    full = parser.parse_args().megabytes
    print("| Logs | `json.loads`, CPU | `mine --agent-logs`, CPU | Ratio | Memory |")
    print("|---|---|---|---|---|")
    small, *large = (
        run(full // 4, TASKS_IN_A_SESSION, "short sessions"),
        run(full, TASKS_IN_A_SESSION, "short sessions"),
        run(full, sys.maxsize, "four sessions"),
    )
    return int(any(cost > MOST_GROWTH * small[0] or memory > MOST_MEGABYTES for cost, memory in large))


if __name__ == "__main__":
    sys.exit(main())
