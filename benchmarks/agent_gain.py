"""Measure whether learned skills and the edit hook make a real model follow a repository's conventions.

    SKILLCTL_MODEL=... OPENAI_BASE_URL=... python -m benchmarks.agent_gain CLONES [--tuning]

skillctl learns each convention of data/conventions.yaml from a public commit, with `receipt add` and `distill`. The
model then writes a small file for each task, with and without SKILL.md in its prompt. With the hook, the file is saved
in that repository and `skillctl hook` is run on it; if the hook says anything, the model is told and has one more turn.
CLONES holds each repository under OWNER+NAME. Skills and replies are kept in --work, so a run can be interrupted.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from benchmarks.families import find_clone
from benchmarks.intervals import difference, rate
from skillctl._core.layout import CANDIDATES, SKILL_MD, SKILLS
from skillctl._core.settings import Settings
from skillctl.model.cache import ReplyCache
from skillctl.model.client import Model, Request
from skillctl.model.config import Role, read_config
from skillctl.model.failures import BadReply
from skillctl.skills.fix.validity import new_syntax_error

CONVENTIONS = Path(__file__).parent / "data" / "conventions.yaml"
AGENT = "You are a coding agent. Reply with only the file, in one code block. Write no comments and no examples."
WITH_SKILL = "\n\nThis repository has a skill, which you have loaded:\n\n{}"
TOLD = "The file is saved.\n\n{}\n\nIf the file needs a change, reply with the whole new file. Otherwise reply DONE."
COMPARED = [("no skill", "skill"), ("no skill", "hook"), ("no skill", "skill, hook"), ("skill", "skill, hook")]


def skillctl(repository: Path, *arguments: str, stdin: str = "") -> str:
    # Without a model, so that the rules are the learner's own.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("SKILLCTL_")}
    command = [sys.executable, "-m", "skillctl", *arguments]
    return subprocess.run(
        command, cwd=repository, env=environment, input=stdin, stdout=subprocess.PIPE, text=True
    ).stdout


def learn(name: str, convention: dict[str, Any], clones: Path, repository: Path) -> None:
    """Check out the commit that made the fix, and adopt the skill that is learned from it, proven or not."""

    def git(*arguments: str | Path) -> None:
        identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
        subprocess.run(["git", "-C", repository, *identity, *arguments], check=True)

    shutil.rmtree(repository, ignore_errors=True)
    repository.mkdir(parents=True)
    git("clone", "--quiet", "--shared", "--no-checkout", find_clone(clones, convention["repository"]), ".")
    git("checkout", "--quiet", "-B", "main", convention["commit"])
    git("remote", "remove", "origin")
    skillctl(repository, "receipt", "add", name, *convention["paths"], "--commit", "HEAD")
    print(skillctl(repository, "distill", name), file=sys.stderr)
    shutil.copytree(repository / CANDIDATES / name, repository / SKILLS / name, ignore=lambda *_: [".candidate.json"])
    git("add", "--force", SKILLS)
    git("commit", "--quiet", "--message", f"Adopt {name}")


def save_with_hook(repository: Path, path: str, code: str) -> tuple[str, str]:
    """Save a file as an agent's Write tool does. Returns what it then holds, and what the hook tells the agent."""
    file = repository / path
    file.parent.mkdir(exist_ok=True)
    file.write_text(code, encoding="utf-8")
    event = {"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": {"file_path": path, "content": code}}
    answer = skillctl(repository, "hook", "--host", "claude-code", stdin=json.dumps(event))
    saved = file.read_text(encoding="utf-8")
    file.unlink()
    return saved, json.loads(answer)["hookSpecificOutput"]["additionalContext"] if answer else ""


def ask(model: Model, instructions: str, message: str, history: Sequence[tuple[str, str]] = ()) -> str:
    try:
        return model.text(Request(Role.EXECUTOR, instructions, message, history=history))
    except BadReply:
        return ""


def code_in(reply: str) -> str:
    """Return the first block of code. A diff is no file."""
    blocks = re.findall(r"^ *```(\S*)\n(.*?)^ *```", reply, re.MULTILINE | re.DOTALL)
    return next((code for language, code in blocks if language != "diff"), "")


def attempt(model: Model, instructions: str, repository: Path, path: str, task: str) -> tuple[str, str]:
    """Return the file without the hook, and with it. Both start from the same first reply."""
    request = f"Write {path}. {task}"
    reply = ask(model, instructions, request)
    first = code_in(reply) or f"{reply}\n"
    saved, told = save_with_hook(repository, path, first)
    history = [("user", request), ("assistant", reply)]
    if told and (second := code_in(ask(model, instructions, TOLD.format(told), history))):
        saved, _ = save_with_hook(repository, path, second)
    return first, saved


def fault_of(code: str, convention: dict[str, Any], does: str) -> str:
    """Say why a file fails, or nothing if it passes."""

    def has(pattern: str) -> bool:
        return bool(re.search(pattern, code, re.MULTILINE))

    if new_syntax_error(convention["file"], "", code):
        return "syntax"
    if not has(does):
        return "task"
    if any(map(has, convention["wrong"])) or not all(map(has, convention.get("right", ()))):
        return "convention"
    return "import" if any(has(use) and line not in code for use, line in convention.get("imports", {}).items()) else ""


def run_tasks(model: Model, repository: Path, convention: dict[str, Any], tasks: slice) -> list[dict[str, str]]:
    """Run some of a convention's tasks under each condition."""
    name, rows = repository.name, []
    skill = (repository / SKILLS / name / SKILL_MD).read_text(encoding="utf-8")
    sides = {("no skill", "hook"): AGENT, ("skill", "skill, hook"): AGENT + WITH_SKILL.format(skill)}
    for conditions, instructions in sides.items():  # in this order a server can cache the skill
        for task, does in list(convention["tasks"].items())[tasks]:
            files = attempt(model, instructions, repository, convention["file"], task)
            for condition, code in zip(conditions, files, strict=True):
                fault = fault_of(code, convention, does)
                rows.append({"skill": name, "condition": condition, "task": task, "code": code, "fault": fault})
        for condition in conditions:
            faults = " ".join(row["fault"] or "ok" for row in rows if row["condition"] == condition)
            print(f"{name:<20} {condition:<12} {faults}", flush=True)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--tuning", action="store_true", help="run the tasks that are for tuning, and not the others")
    parser.add_argument("--work", type=Path, default=Path(".tools/agent-gain"))
    arguments = parser.parse_args()
    work = arguments.work.absolute()
    conventions = yaml.safe_load(CONVENTIONS.read_bytes())
    for name, convention in conventions.items():
        if not (work / name / SKILLS / name).is_dir():
            learn(name, convention, arguments.clones.absolute(), work / name)
    config = read_config(Settings())
    if config is None:
        sys.exit("The skills are learned. Set SKILLCTL_MODEL to run the tasks.")
    model = Model(config, ReplyCache(work / "replies"), Settings())

    tasks = slice(1) if arguments.tuning else slice(1, None)
    runs = model.map(lambda name: run_tasks(model, work / name, conventions[name], tasks), conventions)
    rows = [row for run in runs for row in run]
    (work / "files.json").write_text(json.dumps(rows, indent=1))

    passed: dict[str, list[bool]] = {}
    for row in rows:
        passed.setdefault(row["condition"], []).append(not row["fault"])
    for condition, results in passed.items():
        print(f"{condition:<12} {rate(results)}")
    skills = [row["skill"] for row in rows if row["condition"] == "skill"]
    for before, after in COMPARED:
        print(f"{after} against {before}: {difference(passed[before], passed[after], skills)}")


if __name__ == "__main__":
    main()
