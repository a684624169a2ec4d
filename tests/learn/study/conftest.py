import pytest

from tests.scripted_model import ScriptedModel, runbook


@pytest.fixture
def server(repo, model_server):
    repo.commit("Add the runbook", {"docs/runbook.md": runbook()})
    model_server.script = ScriptedModel()
    return model_server


@pytest.fixture
def study(skillctl, server):
    """A short study; later options win."""
    sizes = ("--rounds", "2", "--tasks", "2", "--holdouts", "5")
    return lambda *more: skillctl("study", "ports", "docs/runbook.md", *sizes, *more)
