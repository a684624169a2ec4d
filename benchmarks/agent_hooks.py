"""Time each agent hook with 50 adopted rules among 400 skills, as a ratio to `skillctl --version` in the same run.

    python -m benchmarks.agent_hooks [--rounds N]

Times are medians of CPU seconds, child processes included. The target is a ratio of at most 5.
"""

import argparse
import json
import random
import resource
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from skillctl.library.search.vocabulary import VOCABULARY
from skillctl.skills.fix.rule import FixRule
from skillctl.skills.fix.text.syntax import TextRule
from tests.adopted import skill_files
from tests.fixes import syntax_rule
from tests.support import Repo

SKILLS, RULES, TEXT_RULES = 400, 50, 10
HOOK = ("hook", "--host", "claude-code")
CLEAN = "".join(f"def handler_{number}(request):\n    return render(request, {number})\n\n\n" for number in range(125))
LEGACY = "".join(f"api.old_call_{number}(data)\n" for number in range(TEXT_RULES, RULES))
EDITS = {
    "edit, nothing to say": (CLEAN, "total = 1", ""),
    "edit, one fix": (CLEAN, "api.old_call_20(data)", "fixed"),
    "edit, one suggestion": (CLEAN, "api.old_call_21(data)", "suggests"),
    "edit, a fix and a suggestion": (CLEAN, "api.old_call_20(data)\napi.old_call_21(data)", "suggests"),
    "edit, one fix by a text rule": (CLEAN, "api.old_call_2(data)", "fixed"),
    "edit, one fix among 40 old matches": (CLEAN + LEGACY, "api.old_call_20(new)", "fixed"),
}


def make_repository(root: Path) -> Repo:
    root.mkdir()
    repo, draw = Repo(root), random.Random(0).choices
    words = list(filter(str.isalpha, VOCABULARY.read_text(encoding="utf-8").split()))
    repo.git("init", "--quiet", "--initial-branch=main")
    repo.git("config", "user.name", "benchmark")
    repo.git("config", "user.email", "benchmark@example.com")
    for number in range(SKILLS):
        old, new = f"api.old_call_{number}(", f"api.new_call_{number}("
        rule = (
            FixRule(TextRule("r", old, new)) if number < TEXT_RULES else syntax_rule("python", f"{old}$A)", f"{new}$A)")
        )
        about = f"Use when working on topic{number}, {' '.join(draw(words, k=35))}."
        files = skill_files(f"topic{number}", about, [rule] if number < RULES else [], safe=number % 2 == 0)
        repo.write({path: data + b"More words.\n" * 500 * path.endswith(".md") for path, data in files.items()})
    run(repo, ("init", "--no-workflows"))
    repo.commit("Adopt the skills")
    repo.add_remote()
    return repo


def run(repo: Repo, arguments: tuple[str, ...], event: object = None, expected: str = "") -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "skillctl", *arguments]
    done = subprocess.run(command, cwd=repo.root, input=json.dumps(event), capture_output=True, text=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if event and (done.stderr or expected not in done.stdout or bool(expected) != bool(done.stdout)):
        sys.exit(f"Expected {expected or 'silence'}, but the hook said: {done.stdout}{done.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=9)
    rounds, times = parser.parse_args().rounds, defaultdict(list)
    prompt = {"hook_event_name": "UserPromptSubmit", "prompt": "Help me with topic70"}
    with tempfile.TemporaryDirectory() as scratch:
        repo = make_repository(Path(scratch).resolve() / "repo")
        for number in range(rounds):
            times["--version"].append(run(repo, ("--version",)))
            repo.commit("Change a skill", skill_files("latest", f"Version {number}."))
            times["prompt, first after a skill changed"].append(run(repo, HOOK, prompt, "topic70"))
            times["prompt"].append(run(repo, HOOK, prompt, "topic70"))
            repo.commit("Change the code", {"other.py": f"version = {number}\n"})
            for label, (text, written, expected) in EDITS.items():
                repo.write({"app.py": f"{text}{written}\n"})
                edit = {"file_path": "app.py", "old_string": "pass", "new_string": written}
                event = {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": edit}
                times[label].append(run(repo, HOOK, event, expected))
    baseline = statistics.median(times["--version"])
    for label, seconds in times.items():
        print(f"{label:<36} {statistics.median(seconds):.2f} s  ratio {statistics.median(seconds) / baseline:.1f}")


if __name__ == "__main__":
    main()
