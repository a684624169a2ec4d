"""Time and memory of `person collect` on made-up Slack exports: `python benchmarks/collect.py 100000 1000000`.

A tenth of the messages are the person's unless `--share` says otherwise. The peer reads the same export whole with
the standard library, and redacts nothing.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import zipfile
from datetime import date, timedelta
from pathlib import Path

PER_DAY = 500
USERS = 50
TEXT = "please add a timeout to the request and retry once because the gateway drops slow calls before we deploy"
PEER = (
    "import json, sys, zipfile; z = zipfile.ZipFile(sys.argv[1]); all = [json.loads(z.read(n)) for n in z.namelist()]"
)


def write_export(file: Path, messages: int, share: float) -> None:
    chance, words = random.Random(0), TEXT.split()
    users = [{"id": f"U{number}", "name": f"member{number}"} for number in range(USERS)]
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("users.json", json.dumps(users))
        for day in range(messages // PER_DAY):
            entries = [
                {
                    "type": "message",
                    "user": "U0" if chance.random() < share else f"U{chance.randrange(1, USERS)}",
                    "text": " ".join(["<@U7>", *chance.choices(words, k=chance.randint(4, 40))]),
                    "ts": f"{1_600_000_000 + day * 86_400 + second}.000100",
                }
                for second in range(PER_DAY)
            ]
            archive.writestr(f"dev/{date(2020, 9, 13) + timedelta(day)}.json", json.dumps(entries))


def measure(command: list[str], directory: str) -> tuple[float, float]:
    """CPU seconds, and peak megabytes."""
    process = subprocess.Popen(command, cwd=directory, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[:5]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="+", type=int)
    parser.add_argument("--share", type=float, default=0.1)
    arguments = parser.parse_args()
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as directory:
            subprocess.run(["git", "init", "-q", directory], check=True)
            write_export(Path(directory, "slack.zip"), size, arguments.share)
            collect = ["person", "collect", "bench", "slack.zip", "--author", "member0", "--consent", "Made up"]
            seconds, megabytes = measure([sys.executable, "-m", "skillctl", *collect], directory)
            peer_seconds, peer_megabytes = measure([sys.executable, "-c", PEER, "slack.zip"], directory)
        print(
            f"{size:,} messages: {seconds:.1f} CPU s ({seconds / size * 1e6:.0f} µs each), {megabytes:.0f} MB; "
            f"{seconds / peer_seconds:.0f} times the peer's time, {megabytes / peer_megabytes:.2f} of its memory"
        )


if __name__ == "__main__":
    main()
