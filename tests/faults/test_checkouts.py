"""The whole loop, in each kind of checkout that teams have. One case tries several kinds, since the loop is long."""

import pytest

from tests.faults.scenarios import NAME, must
from tests.support import Repo, fetcher

CLIENTS = ("users", "orders", "prices", "stock")


def upstream(tmp_path, *init_options, directory="app"):
    """A bare remote whose last commit is the fix."""
    repo = Repo.create(tmp_path / "upstream", *init_options)
    repo.commit("Add clients", {f"{directory}/{name}.py": fetcher(name) for name in CLIENTS})
    repo.commit("Add a limit", {f"{directory}/limit.py": "LIMIT = 3\n"})
    repo.commit("Give requests a timeout", {f"{directory}/{name}.py": fetcher(name, fixed=True) for name in CLIENTS})
    return repo.add_remote()


def clone(remote, directory, *options):
    remote.git("clone", "-q", *options, remote.root.as_uri(), directory)
    return Repo(directory.resolve())


def linked_worktree_with_sha256_and_index_v4(tmp_path):
    remote = upstream(tmp_path, "--object-format=sha256")
    main = clone(remote, tmp_path / "main", "-c", "index.version=4")
    main.git("worktree", "add", "-q", "-b", "topic", tmp_path / "linked")
    linked = Repo((tmp_path / "linked").resolve())
    assert linked.project.git.text("rev-parse", "--show-object-format") == "sha256"
    assert (main.root / ".git/worktrees/linked/index").read_bytes()[:8] == b"DIRC\0\0\0\4"
    return remote, linked, "."


def shallow_and_detached_with_an_unusual_default_branch(tmp_path):
    remote = upstream(tmp_path, "--initial-branch=release/稳定")
    remote.git("branch", "main", "HEAD~2")
    repo = clone(remote, tmp_path / "shallow", "--depth", "2")
    repo.git("checkout", "-q", "--detach")
    return remote, repo, "."


def sub_dir_with_autocrlf_spaces_and_chinese(tmp_path):
    remote = upstream(tmp_path, directory="应用 app")
    repo = clone(remote, tmp_path / "我的 项目", "-c", "core.autocrlf=true")
    assert "\r\n" in repo.read("应用 app/users.py")
    return remote, repo, "应用 app"


@pytest.mark.parametrize(
    "checkout",
    [
        linked_worktree_with_sha256_and_index_v4,
        shallow_and_detached_with_an_unusual_default_branch,
        sub_dir_with_autocrlf_spaces_and_chinese,
    ],
)
def test_the_loop(checkout, tmp_path, monkeypatch):
    remote, repo, directory = checkout(tmp_path)
    monkeypatch.chdir(repo.root / directory)
    default = remote.git("symbolic-ref", "--short", "HEAD")
    start = repo.git("rev-parse", "HEAD")

    must("receipt", "add", NAME, "--commit", "HEAD")
    must("distill", NAME)
    must("propose", NAME)
    assert remote.git("rev-parse", f"skillctl/{NAME}~") == start
    assert states() == [(NAME, "proposed", 1)]

    remote.git("branch", "-f", default, f"skillctl/{NAME}")
    repo.git("pull", "-q", "--ff-only", "origin", default)
    repo.git("fetch", "-q")
    assert states() == [(NAME, "adopted", 1)]
    assert NAME in must("review", "--base", start).out

    repo.write({f"{directory}/new.py": fetcher("new").replace("\n", "\r\n")})
    must("apply", NAME, "new.py")
    assert repo.read(f"{directory}/new.py") == fetcher("new", fixed=True).replace("\n", "\r\n")

    repo.git("reset", "-q", "--soft", start)  # the skill and its evidence are now what is being committed
    assert must("screen", "--staged", "--format", "json").json["checked"] > 10
    assert must("check", "--staged", "--format", "json").json["checked"] == 1
    (skill,) = must("eval", "--staged", "--format", "json").json["skills"]
    assert skill["passed"] == skill["total"] > 1


def states():
    skills = must("status", "--format", "json").json["skills"]
    return [(skill["name"], skill["state"], skill["version"]) for skill in skills]
