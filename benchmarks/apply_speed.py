"""Wall time of `skillctl apply --check` beside stock `ast-grep scan`, with the same rules on the same files.

The files are the first 2,000 of the rules' language in the CLONEs, which must have a work tree.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from skillctl._core.atomic import fill_dir
from skillctl.skills.fix.files import LAUNCHER_COMMAND, SYNTAX_RULES
from skillctl.skills.fix.languages import language_of
from skillctl.skills.fix.rule import FixRule
from skillctl.skills.fix.storage import rule_files
from skillctl.skills.fix.syntax_rules import load_syntax_rules
from skillctl.skills.meta import Meta
from skillctl.skills.package import build_package

FILES = 2000
SKILL = ".agents/skills/timed"


def make_repository(root: Path, rules_file: Path, clones: list[Path]) -> None:
    sources = load_syntax_rules(rules_file.read_bytes(), str(rules_file))
    languages = {source.language for source in sources}
    found = [
        (clone, file) for clone in clones for file in sorted(clone.rglob("*")) if language_of(file.name) in languages
    ]
    if len(found) < FILES:
        sys.exit(f"the clones have only {len(found)} such files")
    for clone, file in found[:FILES]:
        target = root / clone.name / file.relative_to(clone)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
    rules = [replace(FixRule(source), safe=True, reason="it is only timed") for source in sources]
    skill = build_package(Meta("timed", "Timed.", origin={"kind": "receipts"}, fix=LAUNCHER_COMMAND), "", "")
    fill_dir(root / SKILL, skill.with_files(rule_files(rules)).files)
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
    for command in (["init"], ["add", "-A"], [*identity, "commit", "-m", "Add the files"]):
        subprocess.run(["git", *command], cwd=root, check=True, capture_output=True)


def timed(command: list[str], root: Path) -> tuple[float, str]:
    started = time.perf_counter()
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    if done.returncode not in (0, 1) or "Traceback" in done.stderr:
        sys.exit(done.stderr)
    return time.perf_counter() - started, done.stderr.strip().rpartition("\n")[2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rules", type=Path)
    parser.add_argument("clones", type=Path, nargs="+", metavar="CLONE")
    parser.add_argument("--runs", type=int, default=7)
    arguments = parser.parse_args()
    ours = [sys.executable, "-m", "skillctl", "apply", "timed", ".", "--check"]
    theirs = [str(Path(sysconfig.get_path("scripts"), "ast-grep")), "scan", "--rule", f"{SKILL}/{SYNTAX_RULES}"]
    with tempfile.TemporaryDirectory() as directory:
        root = Path(directory)
        make_repository(root, arguments.rules, arguments.clones)
        print(timed(ours, root)[1])  # also fills the caches
        rounds = [(timed(ours, root)[0], timed(theirs, root)[0]) for _ in range(arguments.runs)]
    mine, peer = map(statistics.median, zip(*rounds, strict=True))
    print(f"apply {mine:.2f} s, ast-grep scan {peer:.2f} s, ratio {mine / peer:.2f}")


if __name__ == "__main__":
    main()
