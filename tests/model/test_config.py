import pytest

from skillctl._core.errors import BadInput, WrongUsage
from skillctl._core.settings import Settings
from skillctl.model.config import OPENAI, Role, read_config
from skillctl.model.connect import why_no_model

TEAM = Settings(values={"model": {"name": "small", "roles": {"judge": "large"}, "max_calls": 9}})


def test_a_key_alone_names_no_model(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "key-for-tests")
    assert read_config(Settings()) is None


def test_each_role_has_its_model_and_the_environment_wins(monkeypatch):
    config = read_config(TEAM)
    assert (config.names[Role.JUDGE], config.names[Role.REASONER], config.limits.max_calls) == ("large", "small", 9)
    monkeypatch.setenv("SKILLCTL_MODEL", "mine")
    monkeypatch.setenv("SKILLCTL_MODEL_REASONER", "other")
    monkeypatch.setenv("SKILLCTL_MAX_CALLS", "3")
    config = read_config(TEAM)
    assert (config.names[Role.JUDGE], config.names[Role.REASONER], config.limits.max_calls) == ("mine", "other", 3)


def test_empty_variables_are_unset(monkeypatch):
    for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY", "SKILLCTL_MODEL"):
        monkeypatch.setenv(name, "")
    assert read_config(TEAM).base_url == OPENAI
    assert "no key" in why_no_model(TEAM).message


def test_credentials_are_never_shown(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://user:" + "hidden@127.0.0.1:9/v1/?key=hidden")
    monkeypatch.setenv("OPENAI_API_KEY", "key-for-tests\n")
    config = read_config(TEAM)
    assert (config.endpoint, config.key) == ("http://127.0.0.1:9/v1", "key-for-tests")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("OPENAI_BASE_URL", "127.0.0.1:11434"),
        ("OPENAI_BASE_URL", "http://127.0.0.1:port"),
        ("OPENAI_API_KEY", "“pasted”"),
        ("SKILLCTL_MAX_CALLS", "1,000"),
    ],
)
def test_a_mistyped_variable_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(WrongUsage, match=name):
        read_config(TEAM)


@pytest.mark.parametrize("text", ["model:\n  base_url: http://127.0.0.1:9\n", "eval:\n  agent: claude -p\n"])
def test_settings_can_neither_redirect_a_key_nor_name_an_agent(repo, text):
    repo.write({".agents/skillctl.yaml": text})
    with pytest.raises(BadInput, match="yaml:2"):
        read_config(repo.project.settings)
