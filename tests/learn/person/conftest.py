import pytest

from skillctl.learn.person import store
from tests.learn.person.exports import CONSENT


@pytest.fixture
def collect(repo, skillctl):
    def run(*args, author="Reviewer", consent=CONSENT):
        return skillctl("person", "collect", "api-review", *args, "--author", author, "--consent", consent)

    return run


@pytest.fixture
def traces(repo):
    return lambda: list(store.read_traces(repo.project, "api-review"))
