import pytest

from skillctl.model.connect import open_model


@pytest.fixture
def connect(repo, model_server):
    """A new client each time, as a new run of a command would have."""
    return lambda: open_model(repo.project, "a test")
