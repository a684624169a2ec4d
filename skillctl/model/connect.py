"""A repository's model, ready to call."""

from functools import partial
from uuid import uuid4

from skillctl._core.repository import Project
from skillctl._core.settings import Settings
from skillctl.model.cache import open_cache
from skillctl.model.client import Model, Request
from skillctl.model.config import ModelConfig, read_config
from skillctl.model.failures import NoKey, NoModel, record_blocked
from skillctl.model.replies import YES_OR_NO, object_of


def why_no_model(settings: Settings) -> NoModel | None:
    """Return what keeps this machine from calling a model, found without calling one."""
    try:
        _usable_config(settings)
    except NoModel as error:
        return error
    return None


def open_model(project: Project, command: str, settings: Settings | None = None, executor: str = "") -> Model:
    """Open the configured model.

    `command`, such as "study runbook", names the run in the record of whatever blocks it.
    """
    settings = settings or project.settings
    config = _usable_config(settings, executor)
    return Model(config, open_cache(project), settings, partial(record_blocked, project.root, command))


def optional_model(project: Project, command: str) -> Model | None:
    """Open the model if there is one, for work that it only improves."""
    return None if why_no_model(project.settings) else open_model(project, command)


def ping(model: Model) -> None:
    """Make one small, uncached call to each model that is named. Raises `Blocked` with the cause."""
    for role in {name: role for role, name in model.config.names.items()}.values():
        request = Request(role, "You confirm that a connection works.", "Set ok to true.", sample=uuid4().hex)
        model.json(request, object_of(ok=YES_OR_NO), dict)


def _usable_config(settings: Settings, executor: str = "") -> ModelConfig:
    config = read_config(settings, executor)
    if config is None:
        raise NoModel(
            "no model is named",
            "Set SKILLCTL_MODEL and OPENAI_API_KEY, and OPENAI_BASE_URL for any server but OpenAI's.",
        )
    if config.lacks_key:
        raise NoKey(
            "a model is named, but there is no key: OPENAI_API_KEY is empty",
            "Set it; in GitHub Actions, as a repository secret. A pull request from a fork gets no secrets.",
        )
    return config
