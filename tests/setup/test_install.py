import shutil
from pathlib import Path

import pytest
import skills_ref

from skillctl.skills.hosts.symlinks import project_links
from tests.checks.lint.skills import SETTINGS, SKILLS, found, package, skill, skill_md
from tests.support import Repo


@pytest.fixture
def target(tmp_path):
    return tmp_path / "target"


def names(directory):
    return sorted(path.name for path in directory.iterdir())


def test_links_are_relative_and_work_in_a_clone(repo, skillctl, tmp_path):
    repo.write(skill("deploy"))
    assert skillctl("install", "--check").code == 1
    assert not (repo.root / ".claude").exists()
    assert skillctl("install").code == skillctl("install", "--check").code == 0
    repo.commit("Add")
    repo.git("clone", "-q", ".", tmp_path / "clone")
    shutil.rmtree(repo.root / SKILLS)
    assert (tmp_path / "clone/.claude/skills/deploy/SKILL.md").read_text() == skill_md("deploy")


def test_only_our_dead_links_go_and_other_things_stay(repo, skillctl):
    repo.write(skill("old") | skill("deploy") | {".claude/skills/deploy/SKILL.md": "mine"})
    (repo.root / ".claude/skills/theirs").symlink_to("../../nowhere")
    assert skillctl("install").code == 1
    shutil.rmtree(repo.root / SKILLS / "old")
    skillctl("install")
    assert names(repo.root / ".claude/skills") == ["deploy", "theirs"]
    assert repo.read(".claude/skills/deploy/SKILL.md") == "mine"


def test_skills_under_claude_reach_the_other_hosts_without_moving(repo, skillctl):
    repo.write(skill("deploy", under=".claude/skills"))
    assert "OpenClaw" in skillctl("install").err
    assert (repo.root / SKILLS / "deploy").readlink() == Path("../../.claude/skills/deploy")
    assert skillctl("install", "--check").code == 0
    assert found() == []


def test_a_linked_skills_directory_needs_nothing(repo, skillctl):
    repo.write(skill("deploy") | {".claude/settings.json": "{}"})
    (repo.root / ".claude/skills").symlink_to(f"../{SKILLS}")
    assert skillctl("install", "--format", "json").json["steps"] == []
    assert project_links(repo.project.tree, repo.project.settings, "new") == {}


@pytest.mark.parametrize(
    ("files", "is_linked"),
    [
        ({}, False),
        ({"CLAUDE.md": ""}, True),
        ({SETTINGS: "hosts: [claude-code]"}, True),
        ({SETTINGS: "hosts: [codex]", "CLAUDE.md": ""}, False),
    ],
)
def test_the_links_that_a_proposal_carries(repo, files, is_linked):
    repo.write(files)
    links = project_links(repo.project.tree, repo.project.settings, "deploy")
    assert list(links) == [".claude/skills/deploy"] * is_linked


@pytest.mark.parametrize(
    ("host", "directory"),
    [("claude-code", ".claude"), ("codex", ".agents"), ("openclaw", ".agents"), ("hermes", ".hermes")],
)
def test_a_user_gets_the_default_branch(repo, skillctl, host, directory):
    repo.commit("Add", skill("deploy"))
    repo.git("switch", "-c", "topic")
    repo.commit("Unmerged", skill("deploy", "Unreviewed.\n") | skill("new"))
    assert skillctl("install", "--user", "--host", host).code == 0
    assert names(Path.home() / directory / "skills") == ["deploy"]
    assert (Path.home() / directory / "skills/deploy/SKILL.md").read_text() == skill_md("deploy")


def test_an_edited_copy_is_not_updated_and_the_difference_is_shown(repo, skillctl, target):
    repo.commit("Add", skill("deploy") | skill("other"))
    skillctl("install", "--to", target)
    (target / "deploy/SKILL.md").write_text(skill_md("deploy", "My own step.\n"))
    repo.commit("Revise", skill("deploy", "Revised.\n") | skill("other", "Revised.\n"))
    result = skillctl("install", "--to", target)
    assert result.code == 1
    assert "+My own step." in result.out
    assert "My own step." in (target / "deploy/SKILL.md").read_text()
    assert "Revised." in (target / "other/SKILL.md").read_text()
    assert skillctl("install", "--to", target, "--force").code == 0
    assert "Revised." in (target / "deploy/SKILL.md").read_text()


def test_a_renamed_or_retired_skill_takes_only_what_we_installed(repo, skillctl, target, tmp_path, monkeypatch):
    elsewhere = Repo.create(tmp_path / "elsewhere")
    elsewhere.commit("Add", skill("theirs"))
    monkeypatch.chdir(elsewhere.root)
    skillctl("install", "--to", target)
    monkeypatch.chdir(repo.root)
    Repo(target).write({"mine/SKILL.md": "mine"})
    repo.commit("Add", skill("old") | skill("annotated"))
    skillctl("install", "--to", target)
    (target / "annotated/notes.md").write_text("mine")
    repo.git("rm", "-qr", SKILLS)
    repo.commit("Rename and retire", skill("new"))
    assert skillctl("install", "--to", target).code == 1
    assert names(target) == ["annotated", "mine", "new", "theirs"]
    skillctl("install", "--to", target, "--remove", "--force")
    assert names(target) == ["mine", "theirs"]


@pytest.mark.parametrize("content", [b"a\r\n", b"b\n", b"a\n\0"])
def test_one_differing_byte_fails_the_check(repo, skillctl, target, content):
    repo.commit("Add", skill("deploy", files={"assets/a.txt": "a\n"}))
    skillctl("install", "--to", target)
    assert skillctl("install", "--to", target, "--check").code == 0
    (target / "deploy/assets/a.txt").write_bytes(content)
    result = skillctl("install", "--to", target, "--check")
    assert result.code == 1
    assert "assets/a.txt" in result.out


def test_force_never_replaces_what_skillctl_did_not_install(repo, skillctl, target):
    repo.commit("Add", skill("deploy"))
    Repo(target).write({"deploy/SKILL.md": "mine"})
    assert skillctl("install", "--to", target, "--force").code == 1
    assert (target / "deploy/SKILL.md").read_text() == "mine"


@pytest.mark.parametrize(("track", "other"), [("work", "Be brief"), ("persona", "Read the alert")])
def test_one_track_is_a_valid_skill_without_the_other(repo, skillctl, target, track, other):
    repo.commit("Add", package("on-call") | skill("plain"))
    assert skillctl("install", "--to", target, "--track", track).code == 0
    assert names(target) == [f"on-call-{track}"]
    assert skills_ref.validate(target / f"on-call-{track}") == []
    assert not any(other in path.read_text() for path in target.glob("*/*"))


def test_evidence_is_never_copied_and_scripts_stay_executable(repo, skillctl, target):
    repo.add_evidence("deploy")
    repo.write(skill("deploy", files={"evals/evals.json": "{}", "run.sh": "true\n"}))
    (repo.root / SKILLS / "deploy/run.sh").chmod(0o755)
    (repo.root / SKILLS / "deploy/cases").symlink_to("../../holdouts/deploy")
    repo.commit("Add")
    skillctl("install", "--to", target)
    assert names(target / "deploy") == [".skillctl-install.json", "SKILL.md", "run.sh"]
    assert (target / "deploy/run.sh").stat().st_mode & 0o100


def test_a_file_name_that_is_not_text_is_refused_by_name(repo, skillctl, target):
    repo.commit("Add", skill("deploy", files={"notes\udcff.txt": ""}))
    assert "the name is not UTF-8" in skillctl("install", "--to", target).err


def test_a_candidate_only_on_request(repo, skillctl, target):
    repo.write(skill("draft", under=".agents/candidates"))
    assert "--candidate" in skillctl("install", "draft", "--to", target).err
    assert skillctl("install", "draft", "--candidate").code == 2
    assert skillctl("install", "draft", "--candidate", "--to", target).code == 0
    skillctl("install", "--to", target)
    assert names(target) == ["draft"]


def test_a_private_persons_skill_stays_out_of_the_repository(repo, skillctl):
    repo.write(package("friend", under=".agents/candidates", origin={"kind": "person", "preset": "relationship"}))
    assert skillctl("install", "friend", "--candidate", "--to", ".claude/skills").code == 1
    assert skillctl("install", "friend", "--candidate", "--user").code == 0


def test_a_home_directory_that_was_served_once_is_kept_up_to_date(repo, skillctl):
    """The first run makes `~/.claude`, after which that looks like the only kind of host in use."""
    repo.commit("Add", skill("old"))
    skillctl("install", "--user")
    repo.commit("Rename", dict.fromkeys(skill("old")) | skill("new"))
    skillctl("install", "--user")
    assert names(Path.home() / SKILLS) == names(Path.home() / ".claude/skills") == ["new"]


def test_copies_come_from_where_the_default_branch_keeps_its_skills(repo, skillctl, target):
    repo.commit("Add", skill("deploy", under=".claude/skills"))
    skillctl("install", "--to", target)
    repo.write(skill("draft"))
    assert skillctl("install", "--to", target, "--check").code == 0


@pytest.mark.parametrize("meta", ['{"slug": "notes", "version": "v1"}', "{"])
def test_a_record_that_is_not_ours_stops_no_copy(repo, skillctl, target, meta):
    repo.commit("Add", skill("notes", files={"meta.json": meta, "work.md": "", "persona.md": ""}))
    assert skillctl("install", "--to", target).code == 0


def test_the_raw_traces_of_a_dot_skill_package_are_never_copied(repo, skillctl, target):
    resources = {"knowledge/a.txt": ""}
    records = {"meta.json": '{"slug": "notes"}', "work.md": "", "persona.md": ""}
    repo.commit("Add", skill("notes", files=resources | records) | skill("plain", files=resources))
    skillctl("install", "--to", target)
    assert list(target.glob("*/knowledge")) == [target / "plain/knowledge"]


def test_a_copy_that_was_committed_is_copied_without_its_old_record(repo, skillctl, target):
    repo.commit("Add", skill("deploy", files={".skillctl-install.json": "{}"}))
    skillctl("install", "--to", target)
    assert skillctl("install", "--to", target, "--check").code == 0


@pytest.mark.parametrize("options", [(), ("--host", "claude-code")])
def test_copies_for_claude_code_follow_its_moved_directory(repo, skillctl, target, monkeypatch, options):
    repo.commit("Add", skill("deploy"))
    (Path.home() / ".gemini").mkdir()
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(target))
    assert skillctl("install", "--user", *options).code == 0
    assert names(target / "skills") == ["deploy"]
    assert not (Path.home() / ".claude").exists()


def test_other_hosts_dont_read_a_moved_directory(repo, skillctl, target, monkeypatch):
    repo.commit("Add", skill("deploy"))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(target))
    skillctl("install", "--user", "--host", "claude-code", "--host", "cursor")
    assert names(target / "skills") == names(Path.home() / SKILLS) == ["deploy"]


@pytest.mark.parametrize("variable", ["CLAUDE_CONFIG_DIR", "CODEX_HOME"])
def test_copies_from_before_and_after_a_move_stay_served(repo, skillctl, target, monkeypatch, variable):
    repo.commit("Add", skill("deploy"))
    skillctl("install", "--user")
    skillctl("install", "--to", target / "skills")
    monkeypatch.setenv(variable, str(target))
    repo.commit("Edit", skill("deploy", "Another way.\n"))
    skillctl("install", "--user")
    for directory in (target, Path.home() / ".claude"):
        assert "Another way." in (directory / "skills/deploy/SKILL.md").read_text()


@pytest.mark.parametrize(
    "options",
    [("--single-branch", "-b", "topic"), ("--single-branch", "-b", "topic", "--depth=1"), ()],
    ids=["single branch", "shallow", "stale"],
)
def test_a_clone_that_lacks_the_default_branchs_news_undoes_none(repo, skillctl, target, monkeypatch, options):
    repo.commit("Add", skill("deploy") | skill("old"))
    origin = repo.add_remote()
    repo.git("checkout", "-q", "-b", "topic")
    repo.commit("Try without", {f"{SKILLS}/old/SKILL.md": None})
    repo.git("push", "-q", "origin", "topic")
    repo.git("checkout", "-q", "main")
    repo.git("clone", "-q", *options, origin.root.as_uri(), "../clone")
    clone = Repo(repo.root.with_name("clone"))
    clone.git("remote", "set-url", "origin", origin.root)
    repo.commit("Add more", skill("notes") | {f"{SKILLS}/deploy/SKILL.md": skill_md("deploy") + "Newer.\n"})
    skillctl("install", "--to", target)
    monkeypatch.chdir(clone.root)
    run = skillctl("install", "--to", target)
    assert (run.code, "is left as it is" in run.err, names(target)) == (0, True, ["deploy", "notes", "old"])
    assert (target / "deploy/SKILL.md").read_text().endswith("Newer.\n")


def test_another_worktrees_candidate_stays_installed(repo, skillctl, target, monkeypatch):
    repo.write(skill("draft", under=".agents/candidates"))
    skillctl("install", "draft", "--candidate", "--to", target)
    repo.git("worktree", "add", "-q", "../other")
    monkeypatch.chdir(repo.root.with_name("other"))
    assert (skillctl("install", "--to", target).code, names(target)) == (0, ["draft"])


def test_force_backs_up_edits_and_spares_a_repository(repo, skillctl, target):
    repo.commit("Add", skill("deploy") | skill("notes"))
    skillctl("install", "--to", target)
    (target / "deploy/SKILL.md").write_text("Mine.")
    repo.git("init", "-q", target / "notes")
    assert (skillctl("install", "--to", target, "--remove", "--force").code, names(target)) == (1, ["notes"])
    assert [path.read_text() for path in repo.root.glob(".agents/.local/overwritten/deploy/*/*")] == ["Mine."]


def test_a_copy_of_a_commit_that_was_amended_is_updated(repo, skillctl, target):
    repo.commit("Add", skill("deploy"))
    skillctl("install", "--to", target)
    repo.write({f"{SKILLS}/deploy/SKILL.md": skill_md("deploy") + "Amended.\n"})
    repo.git("commit", "-qa", "--amend", "--no-edit")
    skillctl("install", "--to", target)
    assert (target / "deploy/SKILL.md").read_text().endswith("Amended.\n")
