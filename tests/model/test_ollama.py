"""A real small model. It shows that the protocol works, not that a skill helps."""

import os
import socket
import subprocess
import time
from pathlib import Path

import pytest

from skillctl.evals.executors import ModelExecutor
from skillctl.model.client import Request
from skillctl.model.config import Role
from skillctl.model.connect import open_model
from skillctl.model.failures import BadReply, ContextWindowTooSmall
from skillctl.model.replies import object_of, one_of
from skillctl.skills.evidence.prompts import PromptCase

HOME = Path(__file__).parents[2] / ".tools" / "ollama"
WINDOW = 256


@pytest.fixture
def ollama(monkeypatch):
    if not (HOME / "smol.ready").exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Ollama; .ci/ollama installs it")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {"HOST": f"127.0.0.1:{port}", "NO_CLOUD": "1", "MODELS": HOME / "models", "CONTEXT_LENGTH": WINDOW}
    environment = os.environ | {f"OLLAMA_{name}": str(value) for name, value in settings.items()}
    with subprocess.Popen([HOME / "env/bin/ollama", "serve"], env=environment, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and not is_listening(port):
                time.sleep(0.1)
            monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{port}/v1")
            monkeypatch.setenv("SKILLCTL_MODEL", "smol")
            yield
        finally:
            server.terminate()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.service
def test_a_real_model(repo, ollama, monkeypatch):
    monkeypatch.setenv("SKILLCTL_REPLY_TOKENS", "100")
    model = open_model(repo.project, "a test")
    # The judge's role is the one that is asked at temperature 0.
    echo = Request(Role.JUDGE, "The team's mascot is a walrus.", "Complete: The team's mascot is a")
    assert "walrus" in model.text(echo).lower()
    request = Request(Role.WRITER, "You pick animals.", "Pick one.")
    schema = object_of(animal=one_of("otter", "badger"))
    assert model.json(request, schema, dict) == model.json(request, schema, dict)
    assert model.budget.total.cache_hits == 1
    assert model.budget.total.prompt_tokens > 30

    monkeypatch.setenv("SKILLCTL_REPLY_TOKENS", "2")
    model = open_model(repo.project, "a test")
    with pytest.raises(BadReply, match="cut off"):
        model.json(Request(Role.JUDGE, "Name a mascot.", "Go on."), schema, dict)
    for repeats in (WINDOW // 4, WINDOW):
        with pytest.raises(ContextWindowTooSmall, match=f"context of {WINDOW}"):
            ModelExecutor(model).answer(None, PromptCase("long", "a walrus swims " * repeats), 0)
