import os
import subprocess
import sys

import pytest

from skillctl._core.errors import Blocked
from skillctl._core.filetree import File, MemoryTree
from skillctl._core.git import Git
from skillctl._core.settings import load_settings
from skillctl.proposals.branches import write_tree
from tests.support import Repo

PATHS = [
    "a/b",
    "a-b/c",
    "a.txt",
    "a0",
    "a/c/d",
    ".agents/skills/x/SKILL.md",
    ".agents/skills-old/y",
    ".claude/skills/z",
]


@pytest.fixture
def started(monkeypatch):
    commands, start = [], Git.start
    monkeypatch.setattr(Git, "start", lambda git, *args, **more: commands.append(args[0]) or start(git, *args, **more))
    return commands


@pytest.mark.parametrize("first", ["", "a", ".agents/skills", ".agents/skillctl.yaml"])
def test_a_listing_is_the_same_whatever_was_listed_before(repo, first):
    repo.commit("Add", dict.fromkeys(PATHS, "x"))
    wanted = MemoryTree(dict.fromkeys([*PATHS, "README.md"], File(b"x")))
    for tree in (repo.project.git.index(), repo.project.git.at("HEAD")):
        for directory in (first, "a", "a/b", "a/c", "a/none", ".agents/skills/x", ".claude/skills", ".agents", ""):
            assert tree.list(directory) == wanted.list(directory)


def test_the_settings_cost_one_git_and_a_commit_is_listed_once(repo, started):
    commit = repo.commit("Add", dict.fromkeys(PATHS, "x"))
    git = repo.project.git
    assert load_settings(git.index()).skills_dir == ".agents/skills"
    assert git.at(commit).list("a") == git.at(commit).list("a")
    assert started == ["ls-files", "rev-parse", "ls-tree"]


def test_a_branch_that_moved_is_read_afresh(repo):
    git = repo.project.git
    assert not git.at("HEAD").list("a")
    repo.commit("Add", {"a": "x"})
    assert git.at("HEAD").read("a") == b"x"


def test_a_missing_git_is_named(repo, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(Blocked, match="git is not installed"):
        repo.project.git.run("status")


def test_the_reader_of_objects_ends_with_its_owner(repo):
    git = Git(repo.root)
    assert git.blob("HEAD:README.md", "README.md") == b"# A project\n"
    process = git._cat_file
    del git
    assert process.returncode is not None


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_the_index_is_read_from_disk_only_where_the_bytes_are_the_same(tmp_path, object_format, started):
    repo = Repo.create(tmp_path / "repo", f"--object-format={object_format}")
    repo.commit("Add", dict.fromkeys(["same", "edited", "gone", "pipe"], "staged\n"))
    repo.write({"edited": "staged\r\n", "gone": None, "pipe": None})
    os.mkfifo(repo.root / "pipe")
    index = repo.project.git.index()
    assert (index.read("same"), "cat-file" in started) == (b"staged\n", False)
    assert {index.read(path) for path in ("edited", "gone", "pipe")} == {b"staged\n"}


def test_a_missing_object_does_not_end_the_reading(repo):
    git = repo.project.git
    with pytest.raises(Blocked, match="no content"):
        git.blob("0" * 40, "a")
    assert git.blob("HEAD:README.md", "README.md") == b"# A project\n"


def test_a_missing_directory_is_not_replaced_by_the_current_one(repo):
    with pytest.raises(FileNotFoundError):
        Git(repo.root / "gone").run("status")


def test_git_is_missing_from_the_start(repo):
    done = subprocess.run(
        [sys.executable, "-m", "skillctl", "status"], env=os.environ | {"PATH": ""}, capture_output=True
    )
    assert (done.returncode, done.stderr.splitlines()[0]) == (3, b"error: git is not installed, or not on PATH")


def test_without_file_modes_a_proposal_keeps_the_executable_bit(repo):
    repo.commit("Add", {"run": "a", "plain": "#!a"})
    repo.git("config", "core.fileMode", "false")
    repo.git("update-index", "--chmod=+x", "run")
    base = repo.commit("Make it executable")
    tree = write_tree(repo.project.git, base, {"run": File(b"b"), "plain": File(b"#!b"), "new": File(b"#!c")})
    modes = repo.git("ls-tree", "--format=%(objectmode)", tree, "new", "plain", "run")
    assert modes.split() == ["100755", "100644", "100755"]
