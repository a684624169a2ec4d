"""Time `skillctl serve` from its start until it has listed its tools, against importing the MCP SDK's server.

Usage: python benchmarks/serve_start.py
Linux only. Exits 1 if it takes over half of the second that Codex waits, in CPU time.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

MOST_SECONDS = 0.5
RUNS = 9
REQUESTS = "".join(
    json.dumps({"jsonrpc": "2.0", "id": number, "method": method}) + "\n"
    for number, method in enumerate(("initialize", "tools/list"))
)


def until_two_lines(*arguments: str) -> tuple[float, float]:
    """Return the seconds on the clock, and those of the main thread's CPU time."""
    start = time.monotonic()
    with subprocess.Popen([sys.executable, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        os.write(process.stdin.fileno(), REQUESTS.encode())
        if not (process.stdout.readline() and process.stdout.readline()):
            sys.exit(f"{' '.join(arguments)} gave no answer")
        wall, nanoseconds = time.monotonic() - start, Path(f"/proc/{process.pid}/schedstat").read_text().split()[0]
        process.kill()
    return wall, int(nanoseconds) / 1e9


def main() -> int:
    peer = "import mcp.server.mcpserver, sys; print('\\n', flush=True); sys.stdin.read()"
    pairs = [(until_two_lines("-m", "skillctl", "serve"), until_two_lines("-c", peer)) for _ in range(RUNS)]
    ours, theirs = ([median(column) for column in zip(*runs, strict=True)] for runs in zip(*pairs, strict=True))
    print("| Median | Clock | CPU |\n|---|---|---|")
    print(f"| `serve`, until its tools are listed | {ours[0]:.2f} s | {ours[1]:.2f} s |")
    print(f"| Importing the SDK's server | {theirs[0]:.2f} s | {theirs[1]:.2f} s |")
    return int(ours[1] > MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
