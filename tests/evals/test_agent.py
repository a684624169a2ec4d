"""An agent command as the executor. The agent here is a script that reports what it can see."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from skillctl.skills.hosts.headless import BY_PROGRAM
from tests.faults.scenarios import NAME, with_a_candidate
from tests.scripted_model import port_cases, ports_skill
from tests.support import need

AGENT = """
import json, os, pathlib, re, sys, uuid
log, repository, *given = sys.argv[1:]
request = given[0] if given else sys.stdin.read()
def texts(root):
    return "".join(path.read_text(errors="replace") for path in pathlib.Path(root).rglob("*") if path.is_file())
seen = {"home": texts(pathlib.Path.home()), "work": texts("."), "repository": texts(repository + "/.agents")}
places = {"cwd": os.getcwd(), "env": dict(os.environ), "request": request}
pathlib.Path(log, uuid.uuid4().hex).write_text(json.dumps(seen | places))
pathlib.Path.home().joinpath("left-behind").write_text("from an earlier trial")
known = seen["home"] + seen["work"]
if edited := re.search(r"to the file (\\S+),", request):
    path = pathlib.Path(edited[1])
    path.write_text(path.read_text().replace("port 80\\n", "port 7000\\n"))
words = re.findall(r"unit\\d+x|mascot", request)
print(*(line for line in known.splitlines() if any(word in line for word in words)))
"""


@pytest.fixture
def agent(repo, tmp_path):
    (tmp_path / "log").mkdir()
    (tmp_path / "agent.py").write_text(AGENT)
    return shlex.join([sys.executable, "-I", "-S", str(tmp_path / "agent.py"), str(tmp_path / "log"), str(repo.root)])


def trials(tmp_path):
    return [json.loads(path.read_text()) for path in (tmp_path / "log").iterdir()]


def test_each_trial_has_a_fresh_home_and_workspace(repo, skillctl, agent, tmp_path, monkeypatch):
    (text,) = ports_skill(5).values()
    installed = Path.home() / ".claude/skills/ports/SKILL.md"
    installed.parent.mkdir(parents=True)
    installed.write_text(text)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(Path.home() / ".claude"))
    repo.write(ports_skill(5) | port_cases(5, "assertions"))
    run = skillctl("eval", "ports", "--agent", agent)
    assert (run.code, "won 5 and lost 0" in run.out) == (0, True)
    seen = trials(tmp_path)
    assert len({trial["cwd"] for trial in seen}) == len({trial["env"]["HOME"] for trial in seen}) == 11
    assert not any(trial["home"] or "CLAUDE_CONFIG_DIR" in trial["env"] for trial in seen)


@pytest.mark.service
def test_answers_are_never_where_the_agent_can_read_them(repo, skillctl, agent, tmp_path, server):
    need("bwrap")
    standard = {"evals": [{"id": 1, "prompt": "Port of unit4x?", "assertions": ["The answer names exactly 7004"]}]}
    repo.write(ports_skill(5) | port_cases(4) | {".agents/skills/ports/evals/evals.json": json.dumps(standard)})
    assert skillctl("eval", "ports", "--agent", f"{agent} {{prompt}}").code == 0
    assert len(trials(tmp_path)) == 11
    assert "names exactly" not in json.dumps(trials(tmp_path))


def test_an_agent_runs_file_cases_for_a_skill_without_a_script(repo, skillctl, agent, monkeypatch):
    repo.write(ports_skill(1))
    repo.add_holdout("ports", "old", "etc/a.conf", "port 80\n", "port 7000\n")
    repo.add_holdout("ports", "fine", "etc/b.conf", "port 8080\n")
    assert skillctl("eval", "ports").code == 54
    monkeypatch.setenv("SKILLCTL_AGENT", agent)
    run = skillctl("eval", "ports")
    assert (run.code, "passed 2 of 2 file cases, with no script" in run.out) == (0, True)


def test_only_named_login_files_are_carried_over(repo, skillctl, agent, tmp_path, monkeypatch):
    (Path.home() / "login.json").write_text("logged in")
    monkeypatch.setenv("SKILLCTL_AGENT_LOGIN", "login.json")
    repo.write(ports_skill(1) | port_cases(1, "assertions"))
    skillctl("eval", "ports", "--agent", agent, "--even-if-small")
    assert {trial["home"] for trial in trials(tmp_path)} == {"logged in"}


@pytest.mark.parametrize("command", ["false", "true", "no-such-agent"])
def test_a_broken_agent_blocks(repo, skillctl, command):
    repo.write(ports_skill(5) | port_cases(5, "assertions"))
    assert skillctl("eval", "ports", "--agent", command).code == 3


def test_no_agent_runs_in_a_workflow_or_a_hook(repo, skillctl, agent, tmp_path, monkeypatch):
    repo.write(ports_skill(5) | port_cases(5, "assertions"))
    repo.git("add", "-A")
    monkeypatch.setenv("SKILLCTL_AGENT", agent)
    assert skillctl("eval", "--staged").code == 0
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    assert skillctl("eval", "ports").code == 2
    assert not trials(tmp_path)


def test_an_agent_that_is_asked_for_is_tested_on_a_skill_with_a_script(repo, skillctl, agent, tmp_path, monkeypatch):
    with_a_candidate(repo)
    monkeypatch.setenv("SKILLCTL_AGENT", agent)
    assert (skillctl("eval", NAME).code, trials(tmp_path)) == (0, [])
    run = skillctl("eval", NAME, "--agent", agent)
    assert (run.code, "script passed 2 of 2; python" in run.out, "passed 1 of 2 file" in run.out) == (54, True, True)

    repo.add_holdout(NAME, "private", "app/p.py", "X = 1\n", contains_sensitive_material=True)
    assert (skillctl("eval", NAME, "--agent", agent).code, len(trials(tmp_path))) == (52, 3)


@pytest.mark.parametrize(
    "script",
    [
        "echo 'Error: the directory is not trusted, key' $MY_KEY >&2; exit 1",
        "echo 'Error: the directory is not trusted, key' $MY_KEY >&2",
        "echo 'Error: the directory is not trusted, key' $MY_KEY; exit 1",
        "printf 'thinking\\nA hunch.\\nERROR: the directory is not trusted\\ntokens used\\n5\\n' >&2; exit 1",
    ],
)
def test_a_failing_agent_is_quoted_without_its_key_or_its_reasoning(repo, skillctl, monkeypatch, script):
    monkeypatch.setenv("MY_KEY", "made-up-key")
    repo.write(ports_skill(5) | port_cases(5, "assertions"))
    run = skillctl("eval", "ports", "--agent", shlex.join(["sh", "-c", script]))
    assert (run.code, "the directory is not trusted" in run.text) == (3, True)
    assert "made-up-key" not in run.text and "hunch" not in run.text


def test_a_host_gets_only_the_options_and_variables_that_it_lacks(tmp_path):
    codex, gemini = BY_PROGRAM["codex"], BY_PROGRAM["gemini"]
    assert codex.completed(["-m", "x", "exec", "-s", "read-only"])[2:] == [
        "exec",
        "--skip-git-repo-check",
        "-s",
        "read-only",
    ]
    assert BY_PROGRAM["claude"].completed(["-p", "--permission-mode", "plan"]) == ["-p", "--permission-mode", "plan"]
    assert codex.variables({"OPENAI_API_KEY": "k"}, tmp_path, tmp_path) == {"CODEX_API_KEY": "k"}
    assert codex.variables({"OPENAI_API_KEY": "k", "OPENAI_BASE_URL": "elsewhere"}, tmp_path, tmp_path) == {}
    (tmp_path / ".gemini").mkdir()
    assert gemini.variables({}, tmp_path, tmp_path) == {}
