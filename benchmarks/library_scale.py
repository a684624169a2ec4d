"""The time and memory that a large library takes, beside bare tantivy and bm25s on the same sections.

    python benchmarks/library_scale.py SKILLS TASKS

One skill's file is changed, and put back. Needs the extras `bench` and `dev`, and Linux.
"""

import argparse
import asyncio
import gzip
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

import bm25s
import tantivy
from mcp import Client, StdioServerParameters

from skillctl._core.escape import table

SKILLCTL = [sys.executable, "-m", "skillctl"]
ROUNDS = 7


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    memory: int = 0

    def cells(self, unit: float = 1) -> list[str]:
        return [f"{self.wall * unit:,.2f}", f"{self.cpu * unit:,.2f}"]

    def against(self, other: "Cost") -> list[str]:
        return [f"{self.wall / other.wall:.3f}", f"{self.cpu / other.cpu:.3f}"]


def family(pid: int) -> list[int]:
    children = (path.read_text().split() for path in Path(f"/proc/{pid}/task").glob("*/children"))
    return [pid, *(int(child) for found in children for child in found)]


def resident_bytes(pid: int) -> int:
    try:
        pages = sum(int(Path(f"/proc/{member}/statm").read_text().split()[1]) for member in family(pid))
    except OSError:  # one of them has just ended
        return 0
    return pages * os.sysconf("SC_PAGE_SIZE")


def run(command: Sequence[str]) -> Cost:
    """A whole process, with its workers."""
    started, before, peak = time.perf_counter(), os.times(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, resident_bytes(process.pid))
            time.sleep(min(0.25, (time.perf_counter() - started) / 50))
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed")
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(time.perf_counter() - started, cpu, peak)


def sections(skills: Path) -> Iterator[str]:
    """Cut at headings, which is about where skillctl cuts."""
    for path in skills.rglob("SKILL.md"):
        yield from re.split(r"\n(?=#{1,6} )", path.read_text(encoding="utf-8"))


def bare_tantivy(texts: Sequence[str], directory: Path) -> Cost:
    """With its defaults, from sections that are in memory already."""
    directory.mkdir()
    started, cpu = time.perf_counter(), time.process_time()
    writer = tantivy.Index(tantivy.SchemaBuilder().add_text_field("text").build(), str(directory)).writer()
    for text in texts:
        writer.add_document(tantivy.Document(text=text))
    writer.commit()
    writer.wait_merging_threads()
    return Cost(time.perf_counter() - started, time.process_time() - cpu)


def bare_bm25s(engine: bm25s.BM25, tasks: Sequence[str]) -> Cost:
    """Only the scores: no tokenizing of the task, and no sorting."""
    queries = bm25s.tokenize(list(tasks), return_ids=False, show_progress=False)
    started, cpu = time.perf_counter(), time.process_time()
    for query in queries:
        engine.get_scores(query)
    return Cost((time.perf_counter() - started) / len(tasks), (time.process_time() - cpu) / len(tasks))


def server_cpu() -> float:
    (server,) = (pid for pid in family(os.getpid())[1:] if b"serve" in Path(f"/proc/{pid}/cmdline").read_bytes())
    user, system = Path(f"/proc/{server}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


async def served(places: Sequence[str], tasks: Sequence[str]) -> Cost:
    """Round trips through the SDK's client, each task once."""
    server = StdioServerParameters(command=SKILLCTL[0], args=[*SKILLCTL[1:], "serve", *places], env=dict(os.environ))
    async with Client(server) as client:
        await client.call_tool("context", {"task": "warm up"})
        await asyncio.sleep(2)
        times, cpu = [], server_cpu()
        for task in tasks:
            started = time.perf_counter()
            result = await client.call_tool("context", {"task": task})
            times.append(time.perf_counter() - started)
            if result.is_error:
                sys.exit(str(result.content))
        return Cost(fmean(times), (server_cpu() - cpu) / len(tasks))


def answers(places: Sequence[str], texts: Sequence[str], tasks: Sequence[str]) -> tuple[Cost, Cost]:
    """Let a fresh server and bm25s take turns, so that a busy machine slows them alike. Return the median round."""
    engine = bm25s.BM25()
    engine.index(bm25s.tokenize(list(texts), show_progress=False), show_progress=False)
    rounds = [(asyncio.run(served(places, tasks)), bare_bm25s(engine, tasks)) for _ in range(ROUNDS)]
    rounds.sort(key=lambda pair: pair[0].cpu / pair[1].cpu)
    print("Ratios of CPU time:", *(f"{ours.cpu / theirs.cpu:.2f}" for ours, theirs in rounds), file=sys.stderr)
    return rounds[ROUNDS // 2]


def one_change(skills: Path, command: Sequence[str]) -> Cost:
    path = next(skills.rglob("SKILL.md"))
    original = path.read_bytes()
    costs = []
    try:
        for number in range(3):
            path.write_bytes(original + f"\n## Note {number}\n\nOne more line.\n".encode())
            costs.append(run(command))
    finally:
        path.write_bytes(original)
    return Cost(median(cost.wall for cost in costs), median(cost.cpu for cost in costs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("skills", type=Path)
    parser.add_argument("tasks", type=Path)
    parser.add_argument(
        "--compress", action="store_true", help="also time the mining of macros, which takes far longer"
    )
    args = parser.parse_args()
    data = gzip.decompress(args.tasks.read_bytes()) if args.tasks.suffix == ".gz" else args.tasks.read_bytes()
    tasks = [json.loads(line)["query"] for line in data.splitlines()]
    with TemporaryDirectory() as scratch:
        places = ["--skills", str(args.skills), "--store", str(Path(scratch, "store"))]
        first = [*SKILLCTL, "context", tasks[0], *places]
        full = run(first)
        print(f"Built: {full}", file=sys.stderr)
        texts = list(sections(args.skills))
        indexed = bare_tantivy(texts, Path(scratch, "bare"))
        context, scored = answers(places, texts, tasks)
        changed = one_change(args.skills, first)
        mined = run([*SKILLCTL, "compress", *places]) if args.compress else None
    rows = [
        ["Ready to answer, s", *full.cells(), "bare tantivy", *indexed.cells(), *full.against(indexed)],
        ["One changed skill, s", *changed.cells(), "first answer", *full.cells(), *changed.against(full)],
        ["`context` in `serve`, ms", *context.cells(1000), "bm25s", *scored.cells(1000), *context.against(scored)],
    ]
    if mined:
        rows.append(["`compress`, s", *mined.cells(), "bare tantivy", *indexed.cells(), *mined.against(indexed)])
    print(f"{len(texts):,} sections. The build's processes held {full.memory / 1e9:.2f} GB at most.\n")
    print(table(["Measure", "Wall", "CPU", "Peer", "Wall", "CPU", "Ratio, wall", "Ratio, CPU"], rows))


if __name__ == "__main__":
    main()
