"""Which model to call, where, and within what limits. The endpoint and the key come from the environment alone."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import StrEnum
from ipaddress import ip_address
from urllib.parse import urlsplit

from skillctl._core.errors import WrongUsage
from skillctl._core.settings import Settings

OPENAI = "https://api.openai.com/v1"
_EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")


class Role(StrEnum):
    CHALLENGER = "challenger"
    REASONER = "reasoner"
    JUDGE = "judge"
    PROPOSER = "proposer"
    GENERATOR = "generator"
    EXECUTOR = "executor"
    WRITER = "writer"
    """Everything outside self-play that writes a skill: rules, scripts, corrections, a person's tracks."""


@dataclass(frozen=True)
class Limits:
    """Each is a key under `model` in the settings, and a variable such as SKILLCTL_MAX_CALLS, which wins."""

    max_calls: int = 2_000
    max_tokens: int = 10_000_000
    concurrency: int = 16
    context_tokens: int = 64_000
    reply_tokens: int = 8_000
    timeout_seconds: int = 300
    attempts: int = 5


@dataclass(frozen=True)
class ModelConfig:
    names: Mapping[Role, str]
    base_url: str = OPENAI
    key: str = field(default="", repr=False)
    limits: Limits = Limits()
    reasoning_effort: str = ""
    """Empty for the model's own default."""

    @property
    def endpoint(self) -> str:
        """The address as it may be shown or stored: without a password or a query."""
        parts = urlsplit(self.base_url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}".rstrip("/")

    @property
    def is_on_this_machine(self) -> bool:
        host = urlsplit(self.base_url).hostname or ""
        try:
            return host == "localhost" or ip_address(host).is_loopback
        except ValueError:
            return False

    @property
    def lacks_key(self) -> bool:
        """A server of the user's own may need none."""
        return not self.key and self.endpoint == OPENAI


def read_config(settings: Settings, executor: str = "") -> ModelConfig | None:
    """Read the model's configuration.

    None unless a model is named: a key alone never causes a call. `executor` replaces that role's model.
    """
    section = settings.section("model")
    own = _variable("SKILLCTL_MODEL")
    # The settings name models at the team's endpoint; whoever names their own may well be using another.
    by_role = {} if own else section.get("roles", {})
    default = own or section.get("name") or executor
    if not default:
        return None
    names = {role: _variable(f"SKILLCTL_MODEL_{role.name}") or by_role.get(role) or default for role in Role}
    names[Role.EXECUTOR] = executor or names[Role.EXECUTOR]
    return ModelConfig(names, _base_url(), _key(), read_limits(settings), _effort(section))


def read_limits(settings: Settings) -> Limits:
    return Limits(**{limit.name: _limit(limit.name, settings.section("model")) for limit in fields(Limits)})


def _limit(name: str, section: Mapping[str, int]) -> int:
    variable = f"SKILLCTL_{name.upper()}"
    typed = _variable(variable)
    if not typed:
        return int(section.get(name, getattr(Limits, name)))
    if not typed.isdecimal() or int(typed) < 1:
        raise WrongUsage(f"{variable} must be a whole number from 1", "Write it in digits only, or unset it.")
    return int(typed)


def _effort(section: Mapping[str, str]) -> str:
    effort = _variable("SKILLCTL_REASONING_EFFORT") or section.get("reasoning_effort", "")
    if effort and effort not in _EFFORTS:
        raise WrongUsage("SKILLCTL_REASONING_EFFORT is no known effort", f"Write one of {', '.join(_EFFORTS)}.")
    return effort


def _base_url() -> str:
    url = _variable("OPENAI_BASE_URL") or OPENAI
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        is_address = False
    if not is_address:
        raise WrongUsage("OPENAI_BASE_URL is not an http or https address", "Write it like http://127.0.0.1:11434/v1.")
    return url


def _key() -> str:
    key = _variable("OPENAI_API_KEY")
    if not (key.isascii() and key.isprintable()):
        raise WrongUsage("OPENAI_API_KEY holds a character that no key has", "Copy it again, as plain text.")
    return key


def _variable(name: str) -> str:
    """Read an environment variable, stripped.

    A workflow sets a missing secret to the empty string, and a pasted one often ends in a line break.
    """
    return os.environ.get(name, "").strip()
