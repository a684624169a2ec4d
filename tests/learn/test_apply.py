import pytest

from tests.support import fetcher

NAME = "http-timeouts"


@pytest.fixture
def apply(repo, skillctl):
    repo.add_evidence()
    assert skillctl("distill", NAME).code == 0
    repo.write({"app/a.py": fetcher("a"), "app/done.py": fetcher("done", fixed=True), "app/logo.png": b"\x89\0"})
    return lambda *args: skillctl("apply", NAME, "--candidate", *args)


def test_check_prints_the_diff_and_changes_nothing(repo, apply):
    run = apply(".", "--check")
    assert run.code == 1
    assert run.out.startswith("--- a/app/a.py\n")
    assert repo.read("app/a.py") == fetcher("a")


def test_it_fixes_directories_from_anywhere_and_keeps_permissions(repo, apply, monkeypatch):
    repo.write({"app/-odd 名.py": fetcher("b")})
    (repo.root / "app/a.py").chmod(0o750)
    monkeypatch.chdir(repo.root / "app")
    assert [change["path"] for change in apply(".", "--format", "json").json["changed"]] == [
        "app/-odd 名.py",
        "app/a.py",
    ]
    assert repo.read("app/a.py") == fetcher("a", fixed=True)
    assert (repo.root / "app/a.py").stat().st_mode & 0o777 == 0o750
    assert apply(".", "--check").code == 0


def test_scope_exceptions_ignored_files_and_links_are_left_alone(repo, apply, tmp_path):
    others = ["app/legacy/old.py", "tools/t.py", "app/build/b.py"]
    repo.write(dict.fromkeys(others, fetcher("x")) | {".gitignore": "build/\n"})
    repo.write({".agents/skillctl.yaml": f"apply:\n  {NAME}:\n    paths: [app/]\n    except: [legacy/]\n"})
    (tmp_path / "outside.py").write_text(fetcher("x"))
    (repo.root / "app/link.py").symlink_to(tmp_path / "outside.py")
    run = apply(".", "tools/t.py", "app/link.py", "--format", "json")
    assert [change["path"] for change in run.json["changed"]] == ["app/a.py"]
    assert (tmp_path / "outside.py").read_text() == fetcher("x")


def test_a_wrong_edit_is_undone_and_not_made_again(repo, apply, skillctl):
    stream = "import requests\n\n\ndef follow():\n    return requests.get(FEED_URL).iter_lines()\n"
    repo.write({"app/stream.py": stream})
    apply("app/stream.py")
    assert repo.read("app/stream.py") != stream
    assert apply("app/stream.py", "--wrong").code == 0
    assert repo.read("app/stream.py") == stream
    assert skillctl("distill", NAME).code == 0
    assert apply("app/stream.py", "--check").code == 0


def test_a_file_that_the_fix_never_touched_is_no_wrong_edit(apply):
    run = apply("app/done.py", "--wrong")
    assert (run.code, "neither made the last edit" in run.err) == (1, True)


def test_a_candidate_is_used_only_on_request(apply, skillctl):
    run = skillctl("apply", NAME, "app")
    assert (run.code, "--candidate" in run.err) == (1, True)
