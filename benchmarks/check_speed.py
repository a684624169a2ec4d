"""CPU time of `check` and of the hooks, beside agnix, skills-ref and skillsaw in the same run.

python benchmarks/check_speed.py SKILLS PEERS [--quick] [--hook]

SKILLS is a directory of skills at any depth. PEERS is the directory that holds agnix, agentskills and skillsaw.
--quick repeats less, and leaves out agnix in .agents/skills, where it is slowest. --hook measures only what 400
skills add to a commit that touches none, which needs no peer.
"""

import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

SKILLCTL = [sys.executable, "-m", "skillctl"]
Commands = list[list[str]]


def cpu_seconds(commands: Commands, directory: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    for command in commands:
        done = subprocess.run(command, cwd=directory, capture_output=True, text=True)
        if done.returncode not in (0, 1) or "Traceback (most recent call last)" in done.stderr:
            sys.exit(f"{command} exited with {done.returncode}\n{done.stderr[-2000:]}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare(directory: Path, ours: dict[str, Commands], peer: list[str], rounds: int, repeats: int = 1) -> None:
    """Medians, after a run that fills the bytecode and disk caches. In a round, ours run `repeats` times."""
    our_times: dict[str, list[float]] = {label: [] for label in ours}
    peer_times = []
    for commands in ours.values():
        cpu_seconds(commands, directory)
    for _ in range(rounds):
        peer_times.append(cpu_seconds([peer], directory))
        for label in list(ours) * repeats:
            our_times[label].append(cpu_seconds(ours[label], directory))
    theirs = statistics.median(peer_times)
    for label, times in our_times.items():
        mine = statistics.median(times)
        print(
            f"{label:36} {mine:5.2f} s  {Path(peer[0]).name:12} {theirs:5.2f} s  ratio {mine / theirs:.3f}", flush=True
        )


def make_library(skills: list[Path], root: Path, shelf: str = ".agents/skills") -> list[Path]:
    """A repository after `init`, with the skills side by side; a directory name that is taken gets a number."""
    directories = []
    for number, skill in enumerate(skills):
        directory = root / shelf / skill.name
        directory = directory.with_name(f"{skill.name}-{number}") if directory.exists() else directory
        directories.append(Path(shutil.copytree(skill, directory)))
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
    commit = ["git", *identity, "commit", "-m", "Add skills"]
    for command in (["git", "init"], [*SKILLCTL, "init", "--no-workflows"], ["git", "add", "-A"], commit):
        subprocess.run(command, cwd=root, check=True, capture_output=True)
    return directories


def stage_an_edit(skill: Path, root: Path) -> None:
    page = skill / "SKILL.md"
    page.write_bytes(re.sub(rb"\n*\Z", b"\n\nSay which steps were skipped.\n", page.read_bytes(), count=1))
    subprocess.run(["git", "add", page], cwd=root, check=True)


def hook_overhead(skills: list[Path], rounds: int) -> None:
    """What the skills add to the hook on commits that touch none: the same commit, in a repository without them."""
    client = "export function fetchWithRetry(url) {\n  return fetch(url);\n}\n"
    files = {f"src/module{number}/index.ts": client.replace("Retry", f"Retry{number}") for number in range(200)}
    files |= {"package.json": '{\n"scripts": {\n"test": "vitest",\n"build": "tsc"\n}\n}\n', "src/main.ts": client}
    commits: dict[str, dict[str, str | None]] = {
        "edits a function": {"src/main.ts": client.replace("(url)", "(address)")},
        "removes a function and a file": {"src/main.ts": "", "src/module0/index.ts": None},
        "removes a package script": {"package.json": files["package.json"].replace('"build"', '"bundle"')},
        "removes 100 files": {f"src/module{number}/index.ts": None for number in range(100)},
    }
    with tempfile.TemporaryDirectory() as full, tempfile.TemporaryDirectory() as empty:
        roots = Path(full), Path(empty)
        for root, library in zip(roots, (skills, []), strict=True):
            write(root, files)
            make_library(library, root)
        for label, changes in commits.items():
            for root in roots:
                write(root, files)
                write(root, changes)
                subprocess.run(["git", "add", "-A"], cwd=root, check=True)
            times = [[cpu_seconds([[*SKILLCTL, "hook"]], root) for root in roots] for _ in range(rounds)]
            with_skills, without = map(statistics.median, zip(*times, strict=True))
            more = with_skills - without
            print(f"a commit that {label:30} {with_skills:5.2f} s, of which {len(skills)} skills add {more:.2f} s")


def write(root: Path, files: Mapping[str, str | None]) -> None:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            (root / name).unlink()
        else:
            (root / name).write_text(text, encoding="utf-8")


def main() -> None:
    source, peers = (Path(argument).resolve() for argument in sys.argv[1:3])
    agnix, reference, skillsaw = (str(peers / name) for name in ("agnix", "agentskills", "skillsaw"))
    skills = sorted((page.parent for page in source.rglob("SKILL.md")), key=lambda skill: skill.as_posix())
    typical = sorted(skills, key=lambda skill: (skill / "SKILL.md").stat().st_size)[len(skills) // 2]
    check, count = [*SKILLCTL, "check"], f"{len(skills):,} skills"
    is_quick = "--quick" in sys.argv
    many, few = (9, 1) if is_quick else (31, 5)
    hook_overhead(skills[:: max(len(skills) // 400, 1)][:400], many)
    if "--hook" in sys.argv:
        return
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        compare(root, {"one skill": [[*check, str(typical)]]}, [reference, "validate", str(typical)], many)
        compare(source, {f"{count} in a plain directory": [[*check, "."]]}, [agnix, "."], many)
        with tempfile.TemporaryDirectory() as other:
            make_library(skills, Path(other), ".claude/skills")
            compare(Path(other), {f"{count} in .claude/skills": [check]}, [agnix, "."], few, 3)
        directories = make_library(skills, root)
        if not is_quick:
            compare(root, {f"{count} in .agents/skills": [check]}, [agnix, "."], 1, 3)
        stage_an_edit(directories[skills.index(typical)], root)
        hooks = {
            "a one-skill commit, as one hook": [[*SKILLCTL, "hook"]],
            "a one-skill commit, as three hooks": [[*SKILLCTL, job, "--staged"] for job in ("screen", "check", "eval")],
        }
        compare(root, hooks, [skillsaw, "lint"], few, 5)


if __name__ == "__main__":
    main()
