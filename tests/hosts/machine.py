"""A user's machine for a real agent host: a fresh home, made-up keys, and no network but the mock model."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from tests.conftest import CACHE, GIT_SETTINGS
from tests.hosts import mock_model

PROGRAMS = Path(__file__).parents[2] / ".tools/hosts/bin"
MODEL_URL = f"http://127.0.0.1:{mock_model.PORT}"
TIMEOUT = 600  # seconds; on a busy machine, a host may take minutes to start

ENVIRONMENT = {
    "PATH": os.pathsep.join([str(Path(sys.executable).parent), str(PROGRAMS), os.defpath]),
    "LANG": "C.UTF-8",
    "TERM": "dumb",
    "DO_NOT_TRACK": "1",
    "ANTHROPIC_API_KEY": "made-up",
    "ANTHROPIC_BASE_URL": MODEL_URL,
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "CODEX_API_KEY": "made-up",
    "GEMINI_API_KEY": "made-up",
    "GOOGLE_GEMINI_BASE_URL": MODEL_URL,
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
    "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    # Or OpenCode waits a minute for the registry before it loads a plugin.
    "npm_config_offline": "true",
}

HOME_FILES = {
    ".gitconfig": GIT_SETTINGS,
    ".codex/config.toml": f"""model_provider = "mock"

[model_providers.mock]
name = "mock"
base_url = "{MODEL_URL}/v1"
env_key = "CODEX_API_KEY"
""",
    ".gemini/settings.json": json.dumps(
        {
            "model": {"name": "gemini-2.5-pro"},
            "privacy": {"usageStatisticsEnabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
        }
    ),
    ".config/opencode/opencode.json": json.dumps(
        {
            "model": "mock/mock",
            "provider": {
                "mock": {
                    "npm": "@ai-sdk/openai-compatible",
                    "options": {"baseURL": f"{MODEL_URL}/v1", "apiKey": "made-up"},
                    "models": {"mock": {}},
                }
            },
        }
    ),
}


@dataclass(frozen=True)
class Outcome:
    code: int
    out: str
    err: str
    requests: list[str]
    """What the model was sent, in order, each as JSON text."""


@dataclass(frozen=True)
class Machine:
    home: Path
    env: dict[str, str] = field(default_factory=dict)
    """Variables for every run, beyond the usual ones."""

    @classmethod
    def create(cls, home):
        if not (PROGRAMS.parent / ".ready").exists():
            (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the agent hosts; .ci/hosts installs them")
        for name, text in HOME_FILES.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_text(text)
        (home / ".cache").mkdir()
        (CACHE / "skillctl").mkdir(parents=True, exist_ok=True)
        (home / ".cache/skillctl").symlink_to(CACHE / "skillctl")
        return cls(home.resolve())

    def run(self, command, cwd, plan=("Done.",), env=None):
        """Run a command in a namespace with only loopback, where the mock model plays `plan`."""
        with tempfile.TemporaryDirectory() as scratch:
            plan_file, requests = Path(scratch, "plan.json"), Path(scratch, "requests.jsonl")
            plan_file.write_text(json.dumps(list(plan)))
            requests.touch()
            # With its own process ids, nothing that the host starts outlives the run.
            namespace = [PROGRAMS / "bwrap", "--unshare-net", "--unshare-pid", "--die-with-parent"]
            mounts = ["--dev-bind", "/", "/", "--proc", "/proc"]
            done = subprocess.run(
                [*namespace, *mounts, sys.executable, mock_model.__file__, plan_file, requests, *command],
                cwd=cwd,
                env=ENVIRONMENT | {"HOME": str(self.home)} | self.env | (env or {}),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=TIMEOUT,
            )
            return Outcome(done.returncode, done.stdout, done.stderr, requests.read_text("utf-8").split("\n")[:-1])

    def ask(self, host, cwd, prompt, calls=(), *, answer="Done.", resume=False, options=(), env=None):
        """Give a host one turn, in which the model makes `calls` and then answers. The host must succeed."""
        command = host.command(prompt, resume=resume, options=options)
        outcome = self.run(command, cwd, [*calls, answer], host.env | (env or {}))
        assert outcome.code == 0, outcome.out + outcome.err
        return outcome
