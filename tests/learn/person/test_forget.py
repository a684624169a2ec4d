"""`person forget` and the copies that other commands made."""

import shutil
from pathlib import Path

import pytest
from platformdirs import user_state_path

from tests.learn.person.test_build import ADVICE, CANDIDATE, chat

OVERWRITTEN = ".agents/.local/overwritten"


@pytest.fixture
def built(repo, tmp_path, skillctl, collect):
    repo.commit("Start", {"README.md": "A shop.\n"})
    repo.add_remote()
    source = chat(tmp_path, ADVICE)
    collect(source)
    source.unlink()
    assert skillctl("person", "build", "api-review").code == 0
    repo.write({f"{CANDIDATE}/work.md": repo.read(f"{CANDIDATE}/work.md") + "- Mine.\n"})
    skillctl("check", "--fix")


def copies(*directories):
    files = (file for directory in directories for file in directory.rglob("*") if file.is_file())
    return [file for file in files if ADVICE.encode() in file.read_bytes()]


def test_no_backup_installed_copy_or_other_work_tree_keeps_the_words(repo, tmp_path, skillctl, built):
    assert skillctl("install", "api-review", "--user", "--candidate").code == 0
    assert skillctl("propose", "api-review", "--unproven").code == 0
    repo.git("update-ref", "refs/skillctl/replaced/api-review/0123456789ab", "HEAD")
    state, second = user_state_path("skillctl") / "overwritten", tmp_path / "second"
    repo.git("worktree", "add", "-q", str(second))
    shutil.copytree(repo.root / ".agents", second / ".agents")
    for backup in (state / "api-review/1", repo.root / OVERWRITTEN / "_expand/1"):
        shutil.copytree(repo.root / CANDIDATE, backup)
    places = (repo.root, second, state, Path.home())
    assert all(map(copies, places))
    assert skillctl("person", "forget", "api-review", "--yes").code == 0
    assert (copies(*places), repo.git("for-each-ref", "refs/skillctl")) == ([], "")


def test_the_backups_of_other_skills_stay(repo, skillctl, built):
    others = [user_state_path("skillctl") / "overwritten/api-review/1", repo.root / OVERWRITTEN / "notes/1"]
    for directory in others:
        directory.mkdir(parents=True)
        (directory / "SKILL.md").write_text("- Somebody else's rule. (*single source*: s-0123456789ab)\n")
    assert skillctl("person", "forget", "api-review", "--yes").code == 0
    assert all((directory / "SKILL.md").is_file() for directory in others)


def test_backups_that_an_earlier_release_left_can_be_forgotten(repo, skillctl, built):
    for directory in (CANDIDATE, ".agents/.local/people"):
        shutil.rmtree(repo.root / directory)
    assert copies(repo.root / OVERWRITTEN)
    assert skillctl("person", "forget", "api-review", "--yes").code == 0
    assert copies(repo.root) == []
