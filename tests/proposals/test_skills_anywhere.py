"""Every command finds skills wherever a repository keeps them."""

import json
import subprocess

import pytest
import yaml

from tests.checks.lint.skills import check, found, package, skill, skill_md
from tests.checks.screen.planted import NPM_TOKEN
from tests.team import clone_of, merge

CLAUDE = ".claude/skills"
PLUGIN = "plugins/ops/skills"
PLACES = [CLAUDE, "skills", "skills/infra", PLUGIN, "services/api/.claude/skills", "tools"]
BODY = "# Deploy\n\n## Steps\n\nDrain the canary, then roll out the orders service.\n"
everywhere = pytest.mark.parametrize("under", PLACES)


def listed(skillctl):
    return [row["name"] for row in skillctl("status", "--format", "json").json["skills"]]


def stage(repo, files):
    repo.write(files)
    repo.git("add", "-A")


@pytest.fixture
def directory(repo, under):
    repo.commit("Add", skill("lint") | skill("deploy", BODY, under=under, files={"notes.txt": "Be calm.\n"}))
    return f"{under}/deploy"


@everywhere
def test_the_hook_and_the_gate_guard_it(repo, skillctl, directory):
    stage(repo, {f"{directory}/notes.txt": f"Use {NPM_TOKEN}\n"})
    commands = ("hook", "screen", "screen --base main", "review --base main")
    assert [skillctl(*command.split()).code for command in commands] == [52] * 4
    repo.git("reset", "--hard")
    stage(repo, {f"{directory}/SKILL.md": "No frontmatter.\n"})
    commands = ("hook", "check", "check deploy", "check --base main", "review --base main")
    assert [skillctl(*command.split()).code for command in commands] == [1] * 5


@everywhere
def test_its_holdouts_run_when_it_changes(repo, skillctl, directory):
    repo.commit("Require holdouts", {".agents/skillctl.yaml": "eval: {require_holdouts: true}\n"})
    stage(repo, {f"{directory}/notes.txt": "Be quick.\n"})
    assert (skillctl("hook").code, skillctl("eval", "--base", "main").code) == (54, 54)


@everywhere
def test_it_is_listed_searched_and_installed(repo, skillctl, directory, tmp_path):
    assert listed(skillctl) == ["deploy", "lint"]
    assert skillctl("log", "deploy").code == 0
    assert f"{directory}/SKILL.md" in skillctl("context", "roll out the orders service after the canary").out
    assert skillctl("install", "--to", tmp_path / "copies").code == 0
    assert (tmp_path / "copies/deploy/notes.txt").is_file()


@everywhere
def test_it_is_revised_retired_and_restored_in_place(repo, skillctl, directory):
    repo.add_remote()
    reviewer = clone_of(repo)

    def adopt(*command):
        assert skillctl(*command).code == 0
        assert skillctl("propose", "deploy", "--format", "json").json["paths"][0] == f"{directory}/SKILL.md"
        merge(reviewer, "skillctl/deploy", delete=True)
        repo.git("pull", "-q", "--prune")
        assert "the candidate was merged" in skillctl("status").err

    adopt("correct", "deploy", "--section", "Steps", "--text", "Ask first.")
    assert "Ask first." in repo.read(f"{directory}/SKILL.md")
    adopt("retire", "deploy")
    assert listed(skillctl) == ["lint"]
    adopt("rollback", "deploy", "--to", "1")
    assert [row["version"] for row in skillctl("log", "deploy", "--format", "json").json["skills"]] == [4, 3, 2, 1]


@everywhere
def test_the_workflow_sees_a_change_to_any_of_its_files(repo, skillctl, directory, tmp_path):
    skillctl("init")
    repo.commit("Set up")
    script = yaml.safe_load(repo.read(".github/workflows/skillctl-gate.yml"))["jobs"]["changes"]["steps"][1]["run"]
    for path in ("app.py", f"{directory}/notes.txt"):
        repo.commit("Edit", {path: "Edited.\n"})
        subprocess.run(["bash", "-ec", f"BASE=HEAD^ GITHUB_OUTPUT={tmp_path}/output\n{script}"], check=True)
    assert (tmp_path / "output").read_text() == "found=\nfound=true\n"


@pytest.mark.parametrize("under", ["tests/fixtures", "cli/testdata/.claude/skills", "src/skills/__fixtures__"])
def test_a_fixture_is_no_skill(repo, skillctl, under):
    repo.commit("Add", skill("lint") | skill("real", under="src/skills"))
    stage(repo, {f"{under}/broken/SKILL.md": f"No frontmatter, and {NPM_TOKEN}\n"})
    assert (skillctl("hook").code, skillctl("review", "--base", "main").code) == (0, 0)
    assert [(run.json["checked"], run.code) for run in (check(), check("."))] == [(2, 0)] * 2
    assert listed(skillctl) == ["lint", "real"]
    assert found(under) == ["error frontmatter"]


def test_a_repository_that_is_one_skill_is_guarded(repo, skillctl):
    repo.commit("Add", {"SKILL.md": skill_md("repo", BODY)})
    assert "Drain the canary" in skillctl("context", "roll out the orders service after the canary").out
    stage(repo, {"scripts/run.sh": f"TOKEN={NPM_TOKEN}\n"})
    assert skillctl("hook").code == 52


def test_a_skill_at_the_root_hides_no_other_and_is_checked_too(repo, skillctl):
    body = "Read [the guide](docs/guide.md) and [the list](references/list.md).\n"
    pages = {"docs/guide.md": "Go on.\n", "references/list.md": "One.\n"}
    repo.commit("Add", {"SKILL.md": skill_md("repo", body)} | pages | skill("deploy", under=PLUGIN))
    assert (check().json["checked"], found()) == (2, [])
    stage(repo, {"references/list.md": None})
    assert found("--staged") == ["error missing-reference"]


def test_two_plugins_may_use_one_name(repo, skillctl):
    other = "plugins/web/skills"
    repo.commit("Add", skill("deploy", under=PLUGIN) | skill("deploy", BODY, under=other))
    rows = skillctl("status", "--format", "json").json["skills"]
    assert ([row["directory"] for row in rows], found()) == ([f"{PLUGIN}/deploy", f"{other}/deploy"], [])
    repo.write(skill("deploy", "Ask first.\n", under=other))
    run = skillctl("propose", "deploy")
    assert (run.code, f"the edits are in {other}/deploy" in run.err) == (1, True)


def test_doctor_knows_plugins_and_subprojects(repo, skillctl):
    manifest = {"plugins/ops/.claude-plugin/plugin.json": json.dumps({"name": "ops"})}
    repo.commit("Add", manifest | skill("deploy", under=PLUGIN) | skill("serve", under=f"api/{CLAUDE}"))
    hosts = {row["host"]: row for row in skillctl("doctor", "--offline", "--format", "json").json["hosts"]}
    seen = {row["name"]: row["scope"] for row in hosts["claude-code"]["skills"]}
    assert (seen, hosts["claude-code"]["missed"]) == ({"deploy": "plugin", "serve": "subproject"}, [])
    assert [row["name"] for row in hosts["gemini"]["missed"]] == ["deploy", "serve"]


def test_a_plugin_s_skill_is_linked_only_by_name(repo, skillctl):
    repo.commit("Add", skill("lint") | skill("deploy", under=CLAUDE) | skill("page", under=PLUGIN))
    skillctl("install")
    assert {path.name for path in (repo.root / ".agents/skills").iterdir()} == {"deploy", "lint"}
    skillctl("install", "page")
    assert (repo.root / CLAUDE / "page/SKILL.md").is_file()
    assert (listed(skillctl), skillctl("install", "--check").code) == (["deploy", "lint", "page"], 0)
    skillctl("install", "--remove")
    assert not [path for path in repo.root.glob(".*/skills/*") if path.is_symlink()]


def test_formatters_are_kept_from_a_plugin_s_package(repo, skillctl):
    repo.commit("Add", package("triage", under=PLUGIN))
    assert f"/{PLUGIN}/ @OWNER" in skillctl("init").out
    assert f"{PLUGIN}/triage" in yaml.safe_load(repo.read(".pre-commit-config.yaml"))["exclude"]
    assert skillctl("init", "--format", "json").code == 0
    assert repo.read(".pre-commit-config.yaml").count(f"{PLUGIN}/triage") == 1


def test_links_and_copies_are_not_other_skills(repo, skillctl):
    repo.commit("Add", skill("lint"))
    skillctl("install")
    skillctl("install", "--to", ".cursor/skills")
    repo.commit("Install")
    assert listed(skillctl) == ["lint"]


def test_links_that_are_checked_out_as_files_hide_no_skill(repo, skillctl, tmp_path, monkeypatch):
    repo.write(skill("deploy", under=CLAUDE))
    skillctl("install")
    repo.commit("Add")
    repo.git("clone", "-q", "-c", "core.symlinks=false", ".", tmp_path / "clone")
    monkeypatch.chdir(tmp_path / "clone")
    assert (tmp_path / "clone/.agents/skills/deploy").is_file()
    assert listed(skillctl) == ["deploy"]
