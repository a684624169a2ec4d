"""skillctl as users get it: from a wheel or a git URL, away from this checkout, and through real pre-commit."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml

from tests.support import Repo, fetcher, need
from tests.team import clone_of, merge

pytestmark = pytest.mark.service

ROOT = Path(__file__).parents[2]
NAME = "http-timeouts"
CONFIG = ".pre-commit-config.yaml"


def run(*command, code=0, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def source(tmp_path, monkeypatch):
    """This checkout as it is now, in a repository of its own. Dependencies are borrowed, which saves minutes."""
    source = Repo.create(tmp_path / "source")
    for name in ("skillctl", "schemas", "hooks"):
        shutil.copytree(ROOT / name, source.root / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, source.root)
    source.commit("Snapshot")

    borrowed = tmp_path / "borrowed/lib/python/site-packages"
    borrowed.mkdir(parents=True)
    (tmp_path / "borrowed/bin").symlink_to(sysconfig.get_path("scripts"))
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "skillctl" not in entry.name:
            (borrowed / entry.name).symlink_to(entry)
    monkeypatch.setenv("PYTHONPATH", str(borrowed))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    for option in ("PIP_NO_BUILD_ISOLATION", "PIP_NO_COMPILE"):
        monkeypatch.setenv(option, "0")  # pip reads these inverted
    monkeypatch.setenv("VIRTUALENV_PIP", "none")  # it is borrowed too
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    return source


def run_the_loop(repo, program):
    repo.add_remote()
    repo.add_evidence()
    run(program, "distill", NAME)
    run(program, "propose", NAME)
    merge(clone_of(repo), f"skillctl/{NAME}")
    repo.git("pull", "-q")
    assert "adopted" in run(program, "status")
    repo.write({"app/new.py": fetcher("new")})
    run(program, "apply", NAME, "app")
    assert repo.read("app/new.py") == fetcher("new", fixed=True)


def test_from_a_wheel(repo, source, tmp_path):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path / "dist", source.root)
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    run(tmp_path / "venv/bin/python", "-m", "pip", "install", *(tmp_path / "dist").iterdir())
    program = tmp_path / "venv/bin/skillctl"
    assert "doesn't know its git source" in run(program, "init")
    repo.commit("Set up skillctl")
    run_the_loop(repo, program)


def test_from_a_git_url_by_the_workflows_own_install_step(repo, source, skillctl, tmp_path):
    pinned = f"{source.root.as_uri()}@{source.git('rev-parse', 'HEAD')}"
    skillctl("init", "--source", pinned)
    steps = yaml.safe_load(repo.read(".github/workflows/skillctl-gate.yml"))["jobs"]["files"]["steps"]
    step = next(step for step in steps if step.get("name") == "Install skillctl")
    repo.git("clean", "-fdxq")

    repo.write({"venv.py": "raise SystemExit('code from the pull request ran')"})
    runner = {"RUNNER_TEMP": str(tmp_path), "GITHUB_PATH": str(tmp_path / "path"), **step["env"]}
    # -I would hide the borrowed pip and dependencies.
    script = step["run"].replace("-I -m pip", "-m pip").replace("-m venv", "-m venv --without-pip")
    script = script.replace("python3", sys.executable)
    run("bash", "-e", "-c", script, env=os.environ | runner)
    program = Path((tmp_path / "path").read_text().strip(), "skillctl")

    run(program, "init")
    assert step["env"]["SOURCE"] in repo.read(".github/workflows/skillctl-gate.yml")
    assert f"repo: {source.root.as_uri()}" in repo.read(CONFIG)
    repo.commit("Set up skillctl")
    run_the_loop(repo, program)


def test_the_hooks_beside_formatters(repo, source, skillctl):
    formatters = {
        "prettier": (f"{need('prettier')} --write --ignore-unknown", "text"),
        "ruff": (f"{need('ruff')} format", "python"),
        "trailing-whitespace": (need("trailing-whitespace-fixer"), "text"),
    }
    hooks = [
        {"id": name, "name": name, "entry": entry, "language": "system", "types": [kind]}
        for name, (entry, kind) in formatters.items()
    ]
    repo.write({CONFIG: yaml.safe_dump({"repos": [{"repo": "local", "hooks": hooks}]})})
    run(need("prettier"), "--write", CONFIG)
    skillctl("init", "--source", f"{source.root}@{source.git('rev-parse', 'HEAD')}")
    run(need("pre-commit"), "install")

    # Evidence with trailing spaces and odd quotes, and a package that each formatter would change.
    repo.add_evidence()
    repo.add_holdout(NAME, "spaces", "app/spaces.py", "x = 'y'  \n")
    assert skillctl("distill", NAME).code == 0
    skill = repo.root / f".agents/skills/{NAME}"
    (repo.root / f".agents/candidates/{NAME}").rename(skill)
    (skill / ".candidate.json").unlink()
    before = {path: path.read_bytes() for path in (repo.root / ".agents").rglob("*") if path.is_file()}
    repo.commit("Add a skill by hand")
    run(need("prettier"), "--write", ".")
    run(need("ruff"), "format", "--no-cache")
    assert {path: path.read_bytes() for path in before} == before
    assert repo.git("status", "--porcelain") == ""

    repo.write({CONFIG: repo.read(CONFIG) + f"      - id: skillctl-apply\n        args: [{NAME}]\n"})
    repo.write({CONFIG: repo.read(CONFIG) + "      - id: skillctl\n"})
    repo.write({"app/new.py": fetcher("new"), f"{skill}/work.md": "# Edited\n"})
    repo.add_holdout(NAME, "odd", "app/odd.py", fetcher("odd"), "else\n", contains_private_transcript=True)
    repo.git("add", "-A")
    said = run("git", "commit", "-m", "Break every rule", code=1)
    assert all(f"hook id: skillctl-{name}" in said for name in ("screen", "check", "eval", "apply")), said
    assert (said.count("exit code: 53"), "exit code: 54" in said, "hook id: skillctl\n" in said) == (2, True, True), (
        said
    )
    assert repo.read("app/new.py") == fetcher("new", fixed=True)
