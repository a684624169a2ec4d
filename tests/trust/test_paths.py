"""Nothing that a branch brings can name a place outside the repository, or aim a write at one inside it."""

import pytest

from skillctl._core import layout
from tests.faults.scenarios import NAME, must, with_a_package
from tests.support import fetcher

CLIMBING = ["../outside.py", "app/../../outside.py", "..\\outside.py", "C:outside.py", ".GIT/hooks/pre-commit"]


@pytest.mark.parametrize("path", [*CLIMBING, "ABSOLUTE"])
def test_evidence_that_climbs_out_is_refused(repo, skillctl, tmp_path, path):
    path = path.replace("ABSOLUTE", str(tmp_path / "outside.py"))
    repo.add_evidence()
    repo.add_receipt(NAME, "climbs", path, fetcher("a"), fetcher("a", fixed=True))
    run = skillctl("distill", NAME)
    assert run.code and "not inside the repository" in run.err

    repo.write({f".agents/skills/{NAME}/SKILL.md": f"---\nname: {NAME}\ndescription: Adds timeouts.\n---\nAdd one.\n"})
    repo.write({f".agents/receipts/{NAME}/climbs.yaml": None})
    repo.add_holdout(NAME, "climbs", path, fetcher("a"))
    run = skillctl("eval", NAME)
    assert run.code and "not inside the repository" in run.err


@pytest.mark.parametrize("arguments", [("new", "../escape"), ("log", "a/b"), ("retire", ".."), ("distill", "a\nb")])
def test_a_name_is_never_a_path(repo, skillctl, arguments):
    assert skillctl(*arguments).code == 2


@pytest.mark.parametrize(
    "setting",
    [
        "skills_dir: ../elsewhere",
        "skills_dir: .agents",
        "skills_dir: .agents/holdouts",
        "default_branch: --upload-pack=false",
        "default_branch: main:refs/heads/other",
        "default_branch: main~1",
    ],
)
def test_a_setting_is_no_path_out_and_no_git_syntax(repo, skillctl, setting):
    repo.write({layout.SETTINGS: setting})
    run = skillctl("status")
    assert (run.code, f"{layout.SETTINGS}:1" in run.err) == (1, True)


@pytest.mark.parametrize(
    ("path", "target"),
    [
        (".agents", "../outside"),
        (".agents", ".git"),
        (".agents/candidates", "../../outside"),
        (".agents/candidates", "../.git"),
        (".agents/candidates", "skills"),
        (".agents/candidates/hooks", "../../.git/hooks"),
        (".agents/candidates/.gitignore", "../../README.md"),
    ],
)
def test_a_link_never_redirects_a_candidate(repo, skillctl, tmp_path, path, target):
    repo.write({"../outside/hooks/kept": "Kept."})
    (repo.root / path).parent.mkdir(parents=True, exist_ok=True)
    (repo.root / path).symlink_to(target)
    run = skillctl("new", "hooks")
    assert (run.code, "link" in run.err) == (1, True)
    assert not list(tmp_path.rglob("SKILL.md"))
    assert (repo.read("../outside/hooks/kept"), repo.read("README.md")) == ("Kept.", "# A project\n")


def test_a_branch_cannot_switch_off_the_ignoring_of_private_files(repo):
    repo.commit("Plant", {".agents/candidates/.gitignore": "# Nothing\n"})
    must("new", "notes")
    assert "notes" not in repo.git("status", "--porcelain", "--untracked-files=all")


def test_a_link_in_the_undo_cache_brings_nothing_in(repo, skillctl, tmp_path):
    with_a_package(repo)
    must("apply", NAME, "app/a.py")
    (copy,) = (repo.root / layout.CACHE / "applied" / NAME).iterdir()
    copy.symlink_to(copy.rename(tmp_path / "outside"))
    assert skillctl("apply", NAME, "app/a.py", "--wrong").code == 1
    assert repo.read("app/a.py") == fetcher("a", fixed=True)
