import pytest

from tests.scripted_model import ScriptedModel


@pytest.fixture
def server(model_server):
    model_server.script = ScriptedModel()
    return model_server
