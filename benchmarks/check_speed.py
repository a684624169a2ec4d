"""CPU time of `check` and of the three hooks, beside agnix, skills-ref and skillsaw in the same run.

python benchmarks/check_speed.py SKILLS PEERS [--quick]

SKILLS is a folder of skills at any depth. PEERS is the folder that holds agnix, agentskills and skillsaw.
--quick repeats less, and leaves out agnix in .agents/skills, where it is slowest.
"""

import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

SKILLCTL = [sys.executable, "-m", "skillctl"]
Commands = list[list[str]]


def cpu_seconds(commands: Commands, folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    for command in commands:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if done.returncode not in (0, 1) or "Traceback (most recent call last)" in done.stderr:
            sys.exit(f"{command} exited with {done.returncode}\n{done.stderr[-2000:]}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare(label: str, folder: Path, ours: Commands, peer: list[str], runs: int, peer_runs: int) -> None:
    """Medians of runs in turn, after one of ours that fills the bytecode and disk caches."""
    cpu_seconds(ours, folder)
    our_times, peer_times = [], []
    for run in range(runs):
        our_times.append(cpu_seconds(ours, folder))
        if run < peer_runs:
            peer_times.append(cpu_seconds([peer], folder))
    mine, theirs = statistics.median(our_times), statistics.median(peer_times)
    print(f"{label:44} {mine:6.2f} s  {Path(peer[0]).name:12} {theirs:6.2f} s  ratio {mine / theirs:.3f}", flush=True)


def make_library(skills: list[Path], root: Path, shelf: str = ".agents/skills") -> list[Path]:
    """A repository with the skills side by side; a folder name that is taken gets a number."""
    folders = []
    for number, skill in enumerate(skills):
        folder = root / shelf / skill.name
        folder = folder.with_name(f"{skill.name}-{number}") if folder.exists() else folder
        folders.append(Path(shutil.copytree(skill, folder)))
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
    for command in (["init"], ["add", "-A"], [*identity, "commit", "-m", "Add skills"]):
        subprocess.run(["git", *command], cwd=root, check=True, capture_output=True)
    return folders


def stage_an_edit(skill: Path, root: Path) -> None:
    page = skill / "SKILL.md"
    page.write_bytes(re.sub(rb"\n*\Z", b"\n\nSay which steps were skipped.\n", page.read_bytes(), count=1))
    subprocess.run(["git", "add", page], cwd=root, check=True)


def main() -> None:
    source, peers = (Path(argument).resolve() for argument in sys.argv[1:3])
    agnix, reference, skillsaw = (str(peers / name) for name in ("agnix", "agentskills", "skillsaw"))
    skills = sorted((page.parent for page in source.rglob("SKILL.md")), key=lambda skill: skill.as_posix())
    typical = sorted(skills, key=lambda skill: (skill / "SKILL.md").stat().st_size)[len(skills) // 2]
    check, hooks = [*SKILLCTL, "check"], [[*SKILLCTL, name, "--staged"] for name in ("screen", "check", "eval")]
    is_quick = "--quick" in sys.argv
    many, few = (9, 2) if is_quick else (21, 5)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        compare("one skill", root, [[*check, str(typical)]], [reference, "validate", str(typical)], many, many)
        compare(f"{len(skills):,} skills in a plain folder", source, [[*check, "."]], [agnix, "."], few, few)
        with tempfile.TemporaryDirectory() as other:
            make_library(skills, Path(other), ".claude/skills")
            compare(f"{len(skills):,} skills in .claude/skills", Path(other), [check], [agnix, "."], few, 1)
        folders = make_library(skills, root)
        if not is_quick:
            compare(f"{len(skills):,} skills in .agents/skills", root, [check], [agnix, "."], few, 1)
        stage_an_edit(folders[skills.index(typical)], root)
        compare("screen, check and eval for a one-skill commit", root, hooks, [skillsaw, "lint"], few, 1)


if __name__ == "__main__":
    main()
