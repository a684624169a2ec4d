"""Real repositories and a real command line for tests."""

import difflib
import io
import json
import os
import shutil
import subprocess
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest

from skillctl._core.records import dump_yaml
from skillctl._core.repository import Project
from skillctl.cli.main import run


@dataclass(frozen=True)
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def text(self):
        return self.out + self.err


def run_skillctl(*args, stdin=""):
    out, err = io.StringIO(), io.StringIO()
    given = io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8")
    with redirect_stdout(out), redirect_stderr(err), mock.patch("sys.stdin", given):
        code = run([str(arg) for arg in args])
    return Run(code, out.getvalue(), err.getvalue())


def need(program):
    """The path of a program. Without it a test skips, except in CI, which installs everything."""
    path = shutil.which(program)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {program}; .ci/run installs it")
    return path


def patch_between(before, after):
    return "".join(difflib.unified_diff(before.splitlines(True), after.splitlines(True), "a", "b"))


@dataclass(frozen=True)
class Repo:
    root: Path

    @classmethod
    def create(cls, root, *init_options):
        root.mkdir(parents=True)
        repo = cls(root.resolve())
        repo.git("init", "-q", *init_options)
        repo.commit("Start", {"README.md": "# A project\n"})
        return repo

    @property
    def project(self):
        return Project(self.root)

    def git(self, *args):
        done = subprocess.run(["git", *map(str, args)], cwd=self.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def write(self, files):
        """Text or bytes by path; None deletes."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def commit(self, message, files=None):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def add_remote(self):
        """A bare `origin` beside the repository, holding the current branch."""
        remote = self.root.with_name(f"{self.root.name}-origin.git")
        self.git("clone", "-q", "--bare", ".", remote)
        self.git("remote", "add", "origin", remote)
        self.git("push", "-q", "-u", "origin", "HEAD")
        return Repo(remote)

    def add_receipt(self, skill, name, path, before, after, **fields):
        record = {
            "id": name,
            "input_snapshot": {"file_path": path, "content": before},
            "accepted_patch": patch_between(before, after),
            "user_correction": "Every outgoing request needs a timeout.",
            "validator": {"command": "ruff check --select S113", "result_excerpt": "All checks passed!"},
            "known_limitation": "Sessions and wrappers are not covered.",
        }
        self.write({f".agents/receipts/{skill}/{name}.yaml": dump_yaml(record | fields)})

    def add_holdout(self, skill, name, path, before, after=None, **fields):
        outcome = {"expect": "unchanged"} if after is None else {"expected": after}
        record = {"id": name, "input_snapshot": {"file_path": path, "content": before}, **outcome}
        self.write({f".agents/holdouts/{skill}/{name}.yaml": dump_yaml(record | fields)})

    def add_evidence(self, skill="http-timeouts"):
        """Two receipts and two holdouts, which are enough to learn and prove one rule."""
        for name in ("users", "orders"):
            self.add_receipt(skill, name, f"app/{name}.py", fetcher(name), fetcher(name, fixed=True))
        self.add_holdout(skill, "prices", "app/prices.py", fetcher("prices"), fetcher("prices", fixed=True))
        self.add_holdout(skill, "stock", "app/stock.py", fetcher("stock", fixed=True))


def fetcher(name, fixed=False):
    timeout = ", timeout=10" if fixed else ""
    return f"import requests\n\n\ndef load_{name}():\n    return requests.get({name.upper()}_URL{timeout})\n"
