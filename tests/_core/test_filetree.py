import pytest

from skillctl._core.filetree import DiskTree, Kind


@pytest.mark.parametrize("name", ["link", "link/", "link/.", "./link"])
def test_a_link_is_not_followed_however_it_is_written(tmp_path, name):
    (tmp_path / "real").mkdir()
    (tmp_path / "real" / "file").touch()
    (tmp_path / "link").symlink_to("real")
    tree = DiskTree(tmp_path)
    assert (tree.is_dir(name), tree.list(name), tree.read(name)) == (False, {name: Kind.LINK}, b"real")


@pytest.mark.parametrize("name", ["none", "file/below", "loop/below", "a\0b"])
def test_where_there_is_nothing_nothing_is_listed(tmp_path, name):
    (tmp_path / "file").touch()
    (tmp_path / "loop").symlink_to("loop")
    assert (DiskTree(tmp_path).is_dir(name), DiskTree(tmp_path).list(name)) == (False, {})
