import pytest

from tests.fake_github import fake_github


@pytest.fixture(autouse=True)
def no_upkeep(isolated, monkeypatch):
    """Otherwise each commit starts a second git, to see whether the repository needs packing."""
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv("GIT_CONFIG_KEY_0", "maintenance.auto")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", "false")


@pytest.fixture
def hub(monkeypatch):
    with fake_github() as hub:
        hub.serve(monkeypatch)
        yield hub


@pytest.fixture
def mine(skillctl):
    """Runs `mine`, which must succeed, and gives its JSON."""

    def run(*args):
        done = skillctl("mine", *args, "--format", "json")
        assert done.code == 0, done.text
        return done.json

    return run
