from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.library.samples import read, sample_files, write
from tests.support import run_skillctl


@dataclass(frozen=True)
class Loose:
    """Skills and a store, outside any repository."""

    skills: Path
    store: Path

    def run(self, *args, **options):
        return run_skillctl(*args, "--skills", self.skills, "--store", self.store, **options)

    def json(self, *args, **options):
        done = self.run(*args, "--format", "json", **options)
        assert done.code == 0, done.text
        return done.json

    def write(self, files):
        write(self.skills, files)

    def expanded(self):
        out = self.store.with_name(f"out-{len(list(self.store.parent.iterdir()))}")
        done = run_skillctl("expand", "--store", self.store, "--out", out)
        assert done.code == 0, done.text
        return read(out)


@pytest.fixture
def loose(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    library = Loose(tmp_path / "skills", tmp_path / "store")
    library.write(sample_files())
    return library


@pytest.fixture
def patching(monkeypatch):
    """Changes are taken in one by one, as they are in a large library."""
    monkeypatch.setattr("skillctl.library.library._TOO_FEW_TO_PATCH", 0)


@pytest.fixture
def team(repo):
    repo.commit("Add skills", sample_files(".agents/skills/"))
    return repo
