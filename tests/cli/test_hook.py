import subprocess
import sys

import pytest

from tests.checks.lint.skills import SETTINGS, package, skill
from tests.checks.screen.planted import NPM_TOKEN

STEPS = ("screen", "check", "eval")
CHANGES = {
    "clean": (skill("deploy"), 0, STEPS),
    "warning": (skill("deploy", header="owner: ops\n"), 0, STEPS),
    "secret": (skill("deploy", f"Use {NPM_TOKEN} and [the steps](gone.md).\n"), 52, STEPS[:1]),
    "dead link": (skill("deploy", "Follow [the steps](gone.md).\n"), 1, STEPS[:2]),
    "unproven": (skill("deploy") | {SETTINGS: "eval: {require_holdouts: true}\n"}, 54, STEPS),
}


def stage(repo, files):
    repo.write(files)
    repo.git("add", "-A")


@pytest.mark.parametrize(("files", "code", "steps"), CHANGES.values(), ids=CHANGES)
def test_it_does_what_the_three_do_until_one_fails(repo, skillctl, files, code, steps):
    stage(repo, files)
    run = skillctl("hook", "--format", "json")
    assert (run.code, run.json) == (code, {step: skillctl(step, "--staged", "--format", "json").json for step in steps})
    assert ("eval will run once" in run.err) is ("eval" not in steps)
    assert skillctl("hook").out == "".join(skillctl(step, "--staged").out for step in steps)


def test_it_is_silent_on_a_commit_without_skills(repo, skillctl):
    repo.commit("Add", skill("broken", "[a](a.md)"))
    stage(repo, {"app.py": "pass\n"})
    run = skillctl("hook")
    assert (run.code, run.text) == (0, "")


def test_unreadable_settings_are_reported_once(repo, skillctl):
    stage(repo, {SETTINGS: "skils_dir: skills\n"})
    assert skillctl("hook").text.count("unknown key") == 1
    assert skillctl("hook", "--format", "json").json["error"]["code"] == 1


def test_it_judges_the_index_and_not_the_work_tree(repo, skillctl):
    clash = {".agents/skills/other/SKILL.md": skill("deploy")[".agents/skills/deploy/SKILL.md"]}
    repo.commit("Add", clash)
    stage(repo, skill("deploy"))
    repo.write(skill("other"))
    assert "name-collision" in skillctl("hook").out


def test_an_everyday_commit_loads_nothing_heavy(repo, skillctl):
    skillctl("init", "--no-workflows")
    repo.commit("Set up")
    stage(repo, skill("deploy") | package("triage"))
    assert skillctl("hook").code == 0  # the first on a machine compiles the prefilter
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "skillctl", "hook"], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, loaded & {"kingfisher_sdk", "networkx", "openai"}) == (0, set())
