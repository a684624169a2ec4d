import pytest

from tests.fake_github import fake_github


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
