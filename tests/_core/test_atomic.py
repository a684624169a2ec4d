from pathlib import Path

from skillctl._core.atomic import recover_dir, remove_dir, replace_dir, write_file
from skillctl._core.filetree import File


def test_a_file_with_the_longest_name_can_be_replaced(tmp_path):
    write_file(tmp_path / ("长" * 85), b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"new"]


def test_a_reader_may_finish_a_swap_under_its_writer(tmp_path, monkeypatch):
    directory, rename = tmp_path / "a", Path.rename
    replace_dir(directory, {"file": File(b"old")})
    monkeypatch.setattr(Path, "rename", lambda path, target: (rename(path, target), recover_dir(directory)))
    replace_dir(directory, {"file": File(b"new")})
    assert (directory / "file").read_bytes() == b"new"


def test_removing_a_directory_removes_what_killed_runs_left_of_it(tmp_path):
    for role in ("old", "gone"):
        write_file(tmp_path / f".a.skillctl-{role}/traces", b"private")
    remove_dir(tmp_path / "a")
    assert not list(tmp_path.iterdir())
