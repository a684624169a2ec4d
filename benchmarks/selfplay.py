"""Time a default `study` against a scripted server that takes 200 ms a call, and the same calls one by one.

python -m benchmarks.selfplay [--latency SECONDS]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.model_server import ModelServer, serving
from tests.scripted_model import ScriptedModel, runbook


def timed_study(server: ModelServer, directory: Path, **variables: str) -> tuple[float, int]:
    """Seconds for the whole process, and the calls that reached the server."""
    if not directory.exists():
        subprocess.run(["git", "init", "--quiet", directory], check=True)
        (directory / "runbook.md").write_text(runbook())
    calls_before, start = len(server.calls), time.perf_counter()
    command = [sys.executable, "-m", "skillctl", "study", "ports", "runbook.md", "--format", "json"]
    done = subprocess.run(command, cwd=directory, env=os.environ | server.environment | variables, capture_output=True)
    seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(json.dumps(json.loads(done.stdout), indent=2))
    return seconds, len(server.calls) - calls_before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--latency", type=float, default=0.2)
    latency = parser.parse_args().latency
    with serving() as server, tempfile.TemporaryDirectory() as scratch:
        server.script, server.latency = ScriptedModel(), latency
        runs = {
            "one by one": timed_study(server, Path(scratch, "serial"), SKILLCTL_CONCURRENCY="1"),
            "default": timed_study(server, Path(scratch, "default")),
            "repeat": timed_study(server, Path(scratch, "default")),
        }
    for name, (seconds, calls) in runs.items():
        print(f"{name:<11} {calls:>4} calls {seconds:>6.1f} s")
    seconds, calls = runs["default"]
    print(f"{runs['one by one'][0] / seconds:.1f} times as fast as one by one")
    print(f"{calls * latency / seconds:.1f} times as fast as the latency of those calls alone")


if __name__ == "__main__":
    main()
