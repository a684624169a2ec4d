"""Whatever happens under .agents/.local/cache, commands answer as if it were empty."""

import shutil

from skillctl._core import layout
from skillctl.model.cache import open_cache
from tests.faults.scenarios import NAME, must, with_a_library, with_a_package
from tests.support import fetcher

DAMAGES = {
    "emptied": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: bytes(len(data)),
    "scrambled": lambda data: data[::-1],
}


def damaged(repo, tmp_path):
    """Each damage in turn to every file of the cache, and then no cache at all."""
    cache, saved = repo.root / layout.CACHE, tmp_path / "saved"
    shutil.copytree(cache, saved)
    files = [file.relative_to(saved) for file in saved.rglob("*") if file.is_file()]
    assert files
    for name, damage in DAMAGES.items():
        shutil.rmtree(cache)
        shutil.copytree(saved, cache)
        repo.write({f"{layout.CACHE}/{file}": damage((saved / file).read_bytes()) for file in files})
        yield name
    shutil.rmtree(cache)
    yield "deleted"


def test_the_library_is_built_again(repo, tmp_path):
    with_a_library(repo)
    wanted = must("context", "release the billing service").out
    assert "make release" in wanted
    for damage in damaged(repo, tmp_path):
        assert must("context", "release the billing service").out == wanted, damage


def test_a_damaged_undo_copy_never_replaces_the_file(repo, tmp_path, skillctl):
    with_a_package(repo)
    must("apply", NAME, "app/a.py")
    for damage in damaged(repo, tmp_path):
        run = skillctl("apply", NAME, "app/a.py", "--wrong")
        assert (run.code, repo.read("app/a.py")) == (1, fetcher("a", fixed=True)), damage
        assert "Restore the file" in run.err


def test_a_model_is_asked_again(repo, tmp_path):
    cache = open_cache(repo.project)
    cache.put("abcd", "A reply.")
    for damage in damaged(repo, tmp_path):
        assert cache.get("abcd") is None, damage
        cache.put("abcd", "A reply.")
        assert cache.get("abcd") == "A reply."
