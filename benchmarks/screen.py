"""Catches, false alarms and start-up of `screen`.

python benchmarks/screen.py forms tuning        the share of made-up credentials that is caught; also `forms held-out`
python benchmarks/screen.py planted tuning DATA the same, planted in the lines of real skills; also `planted held-out`
python benchmarks/screen.py skills DATA         every file, under the skill profile
python benchmarks/screen.py source REPOSITORY   every text file at HEAD, judged as a receipt's snapshot is
python benchmarks/screen.py start DIR  the hook for one skill on a new machine, beside the bare scanner

DATA is a directory, or a .jsonl.gz file whose records have a `path` and a `text`.
"""

import gzip
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from credential_forms import HELD_OUT, TUNING, filled, planted

from skillctl._core.errors import SkillctlError
from skillctl._core.filetree import DiskTree, Tree
from skillctl._core.findings import Severity
from skillctl._core.git import Git
from skillctl.checks.screen.passages import ScreenedText, TextOrigin, screen_passage
from skillctl.checks.screen.secrets import find_secrets


def texts(tree: Tree) -> Iterator[tuple[str, str]]:
    for path in tree.list():
        try:
            data = tree.read(path)
        except SkillctlError:  # too large, or missing from a partial clone
            continue
        if b"\0" not in data:
            yield path, data.decode(errors="replace")


def read_data(path: str) -> Iterator[tuple[str, str]]:
    if Path(path).is_dir():
        yield from texts(DiskTree(Path(path)))
        return
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from ((record["path"], record["text"]) for record in map(json.loads, lines))


def false_alarms(files: Iterable[tuple[str, str]], origin: TextOrigin) -> None:
    tally: Counter[str] = Counter()
    seconds = 0.0
    for path, text in files:
        started = time.process_time()
        errors = [
            found for found in screen_passage(ScreenedText(text, origin), path) if found.severity is Severity.ERROR
        ]
        seconds += time.process_time() - started
        tally.update({"files": 1, "bytes": len(text)})
        tally.update({f"refused with {finding.code}" for finding in errors})
        for finding in errors:
            print(f"{finding.path}:{finding.line}: {finding.message}")
    print(dict(tally), f"{seconds:.1f} CPU seconds")


def catches(cases: Iterable[tuple[str, str]]) -> None:
    results = [(form, bool(find_secrets(text))) for form, text in cases]
    missed = Counter(form for form, is_caught in results if not is_caught)
    for form, count in missed.items():
        print(f"missed {count}: {form!r}")
    print(f"caught {len(results) - missed.total()} of {len(results)}, in {len(dict(results))} forms")


def start_up(directory: str) -> None:
    ours = [sys.executable, "-m", "skillctl", "screen", "--staged"]
    peer = [sys.executable, "-c", "import kingfisher_sdk, sys; kingfisher_sdk.Scanner().scan_file(sys.argv[1])"]
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryDirectory() as root:
        skill = shutil.copytree(directory, f"{root}/.agents/skills/one")
        for command in ("init", "add ."):
            Git(Path(root)).run(*command.split())
        for state in ("cold", "warm"):
            screen, bare = (cpu_seconds(command, root, cache) for command in (ours, [*peer, f"{skill}/SKILL.md"]))
            print(f"{state}: screen {screen:.2f} s, the scanner alone {bare:.2f} s, ratio {screen / bare:.2f}")


def cpu_seconds(command: list[str], root: str, cache: str) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, cwd=root, env={**os.environ, "XDG_CACHE_HOME": cache}, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["forms", "tuning" | "held-out" as which]:
            catches(filled(TUNING if which == "tuning" else HELD_OUT, draws=20))
        case ["planted", "tuning" | "held-out" as which, data]:
            catches(planted((text for _, text in read_data(data)), held_out=which == "held-out"))
        case ["skills", data]:
            false_alarms(read_data(data), TextOrigin.SKILL)
        case ["source", *repositories]:
            for repository in repositories:
                false_alarms(texts(Git(Path(repository)).at("HEAD")), TextOrigin.REPOSITORY)
        case ["start", directory]:
            start_up(directory)
        case _:
            sys.exit(__doc__)
