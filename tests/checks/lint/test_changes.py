"""`--staged` and `--base` judge what is being committed."""

import subprocess
import sys

import pytest

from tests.checks.lint.skills import RUNBOOK, SETTINGS, SKILLS, check, found, only_finding, skill
from tests.support import Repo

DIRECTORY = f"{SKILLS}/deploy"


@pytest.mark.parametrize("mention", ["[Steps](steps.md)", "Follow steps.md closely.", "```sh\ncat steps.md\n```"])
def test_deleting_a_referenced_file_fails(repo, mention):
    repo.commit("Add", skill("deploy", mention, files={"steps.md": "Ship.\n"}))
    repo.git("rm", "-q", f"{DIRECTORY}/steps.md")
    assert "deleted" in only_finding("--staged")["message"]
    assert check("--staged").code == check("--base", "main").code == 1


def test_deleting_a_skill_that_another_links_to_fails(repo):
    repo.commit("Add", skill("deploy", "[Auth](../auth/SKILL.md)") | skill("auth"))
    repo.git("rm", "-qr", f"{SKILLS}/auth")
    assert found("--staged") == ["error missing-reference"]


def test_an_untracked_file_satisfies_no_reference(repo):
    repo.write(skill("deploy", "Use `scripts/ship.sh`.", files={"scripts/ship.sh": "true\n"}))
    repo.git("add", f"{DIRECTORY}/SKILL.md")
    assert found() == []
    assert found("--staged") == found("--base", "main") == ["error missing-reference"]
    repo.git("add", DIRECTORY)
    assert found("--staged") == []


def test_the_index_is_judged_with_its_own_settings_and_no_candidate(repo):
    repo.write(skill("deploy", "[a](a.md)"))
    repo.git("add", "-A")
    repo.write(skill("deploy") | skill("draft", "[a](a.md)", under=".agents/candidates"))
    repo.write({SETTINGS: "check: {rules: {missing-reference: off}}\n"})
    assert only_finding("--staged")["path"] == f"{DIRECTORY}/SKILL.md"


def test_only_touched_skills_are_judged_but_against_all(repo):
    repo.commit("Add", skill("broken", "[a](a.md)") | skill("release", RUNBOOK))
    repo.write(skill("a", RUNBOOK))
    repo.git("add", "-A")
    assert check("--staged").json["checked"] == 1
    assert only_finding("--staged")["path"] == f"{SKILLS}/a/SKILL.md"


def test_changed_settings_touch_every_skill(repo):
    repo.commit("Add", skill("deploy", header="context: fork\n"))
    repo.write({SETTINGS: "hosts: [codex]\n"})
    repo.git("add", "-A")
    assert found("--staged") == ["warning unknown-key"]


@pytest.mark.parametrize(("directory", "settings"), [(".claude/skills", {}), ("kb", {SETTINGS: "skills_dir: kb\n"})])
def test_other_skills_directories(repo, directory, settings):
    repo.commit("Set up", settings)
    repo.write(skill("deploy", "[a](a.md)", under=directory))
    repo.git("add", "-A")
    assert found("--staged") == found() == ["error missing-reference"]


def test_the_first_commit(tmp_path, monkeypatch):
    repo = Repo(tmp_path)
    repo.git("init", "-q")
    repo.write(skill("deploy", "[a](a.md)"))
    repo.git("add", "-A")
    monkeypatch.chdir(tmp_path)
    assert found("--staged") == ["error missing-reference"]


def test_a_commit_without_skills_loads_no_rule_and_no_schema(repo):
    repo.commit("Add", skill("broken", "[a](a.md)") | {SETTINGS: "hosts: [codex]\n"})
    repo.write({"app.py": "pass\n"})
    repo.git("add", "-A")
    command = [sys.executable, "-X", "importtime", "-m", "skillctl", "check", "--staged"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Checked 0 skills" in done.stderr
    assert [name for name in ("jsonschema", "pyromark", "lint.rules") if name in done.stderr] == []


def test_as_a_git_hook_under_commit_all(repo):
    repo.commit("Add", skill("deploy", "[Steps](steps.md)", files={"steps.md": "Ship.\n"}))
    hook = repo.root / ".git/hooks/pre-commit"
    hook.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m skillctl check --staged\n')
    hook.chmod(0o755)
    repo.write({f"{DIRECTORY}/steps.md": None})
    done = subprocess.run(["git", "commit", "-am", "Tidy"], capture_output=True, text=True)
    assert done.returncode == 1
    assert "`steps.md` is deleted" in done.stderr


def test_fix_repairs_the_work_tree_and_leaves_the_index(repo):
    repo.write(skill("deploy", description="Ships. Trigger: a tag"))
    repo.git("add", "-A")
    assert check("--staged", "--fix").code == 1
    repo.git("add", "-A")
    assert check("--staged").code == 0


def test_the_new_skill_is_the_copy_even_if_the_old_one_is_edited_too(repo):
    repo.commit("Add", skill("release-notes", RUNBOOK))
    repo.write({**skill("release-notes", f"{RUNBOOK}\nThank everyone.\n"), **skill("notes", RUNBOOK)})
    repo.git("add", "-A")
    assert only_finding("--staged")["path"] == f"{SKILLS}/notes/SKILL.md"


def test_the_hook_covers_a_repository_that_publishes_skills(repo):
    repo.write(skill("offered", "See [the guide](guide.md).\n", under="skills"))
    repo.git("add", "-A")
    assert found("--staged") == found() == ["error missing-reference"]


@pytest.mark.parametrize("opening", ["Read `my notes.md`.", "\ufeffRead `my notes.md`.", "Read `my\nnotes.md` first."])
def test_a_deleted_file_is_missed_however_its_name_is_laid_out(repo, opening):
    files = {"guide.md": f"{opening}\n\nGo on.\n\n[Back](SKILL.md)\n", "my notes.md": "Notes.\n"}
    repo.commit("Add", skill("deploy", "[Guide](guide.md)", files=files))
    repo.git("rm", "-q", f"{SKILLS}/deploy/my notes.md")
    assert found("--staged") == ["error missing-reference"]


@pytest.mark.parametrize("edited", ["notes", "notes-2", "notes-5"])
def test_an_edit_hears_of_no_likeness_that_was_there_before(repo, edited):
    for name in ("notes", *(f"notes-{number}" for number in range(2, 7))):
        repo.write(skill(name, RUNBOOK))
    repo.commit("Add", skill("other"))
    repo.write(skill(edited, f"{RUNBOOK}\nThank everyone.\n"))
    repo.git("add", "-A")
    assert found("--staged") == []
    repo.write(skill("other", RUNBOOK))
    repo.git("add", "-A")
    assert found("--staged") == ["warning near-copy"]
