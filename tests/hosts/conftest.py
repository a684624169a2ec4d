import pytest


@pytest.fixture(autouse=True)
def unmoved_hosts(monkeypatch):
    """Or `install --user` would write into the developer's own folders."""
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME"):
        monkeypatch.delenv(name, raising=False)
