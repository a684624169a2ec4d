"""Skills in a host's folder that is not the skills folder."""

import pytest

from tests.checks.skills import SETTINGS, skill

CLAUDE = ".claude/skills"


def listed(skillctl):
    return [row["name"] for row in skillctl("status", "--format", "json").json["skills"]]


@pytest.fixture
def split(repo):
    repo.commit("Add", skill("lint") | skill("deploy", under=CLAUDE))


def test_status_names_the_other_folder_until_the_settings_choose(repo, skillctl, split):
    assert listed(skillctl) == ["lint"]
    assert f"skills_dir: {CLAUDE}" in skillctl("status").err
    for folder, name in ((CLAUDE, "deploy"), (".agents/skills", "lint")):
        repo.write({SETTINGS: f"skills_dir: {folder}\n"})
        assert listed(skillctl) == [name]
        assert "skills_dir" not in skillctl("status").err


@pytest.mark.parametrize(
    "command",
    ["propose", "log", "retire", "rollback --to 1", "correct --section Steps --text x", "install", "install --user"],
)
def test_a_command_that_misses_a_skill_there_names_the_setting(skillctl, split, command):
    run = skillctl(*command.split(), "deploy")
    assert (run.code, f"skills_dir: {CLAUDE}" in run.err) == (1, True)


def test_proposing_only_the_evidence_of_a_skill_there_says_why(repo, skillctl, split):
    repo.add_evidence("deploy")
    run = skillctl("propose", "deploy", "--dry-run")
    assert (run.code, f"skills_dir: {CLAUDE}" in run.err) == (0, True)


def test_links_and_copies_are_not_other_skills(repo, skillctl):
    repo.commit("Add", skill("lint"))
    skillctl("install")
    skillctl("install", "--to", ".cursor/skills")
    assert "skills_dir" not in skillctl("status").err


def test_links_that_are_checked_out_as_files_hide_no_skill(repo, skillctl, tmp_path, monkeypatch):
    repo.write(skill("deploy", under=CLAUDE))
    skillctl("install")
    repo.commit("Add")
    repo.git("clone", "-q", "-c", "core.symlinks=false", ".", tmp_path / "clone")
    monkeypatch.chdir(tmp_path / "clone")
    assert (tmp_path / "clone/.agents/skills/deploy").is_file()
    assert listed(skillctl) == ["deploy"]
