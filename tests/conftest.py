import gc
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.model_server import model_server  # noqa: F401 - a fixture for every test directory
from tests.support import Repo, run_skillctl

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Compiled secret-scanner rules and downloaded tools are too slow to make again for every test.
CACHE = Path(__file__).parent.parent / ".tools" / "cache"


# Without these, every commit and push starts a second git that finds nothing to tidy, and waits for the disk.
GIT_SETTINGS = """[user]
name = tester
email = tester@example.com
[init]
defaultBranch = main
[maintenance]
auto = false
[receive]
autoGc = false
[core]
fsync = none
"""

gc.set_threshold(100_000)  # as the command line does


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    """Also git's template, which spares each repository the sample hooks."""
    directory = tmp_path_factory.mktemp("homes")
    for name in ("hooks", "info"):
        (directory / "template" / name).mkdir(parents=True)
    return directory


@pytest.fixture(autouse=True)
def isolated(homes, monkeypatch):
    """No test sees the developer's home, keys, git settings or CI."""
    for name in list(os.environ):
        if name.startswith(
            ("GIT_", "GITHUB_", "GH_", "OPENAI_", "SKILLCTL_", "PRE_COMMIT", "XDG_", "CLAUDE_", "CODEX_")
        ):
            monkeypatch.delenv(name)
    home = Path(tempfile.mkdtemp(dir=homes))
    (home / ".gitconfig").write_text(GIT_SETTINGS)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("XDG_CACHE_HOME", str(CACHE))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_TEMPLATE_DIR", str(homes / "template"))


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """A git repository with one commit on main, as the current directory."""
    repo = Repo.create(tmp_path / "repo")
    monkeypatch.chdir(repo.root)
    return repo


@pytest.fixture
def skillctl():
    """Runs the command line in this process: `skillctl("check", "--fix").code`."""
    return run_skillctl
