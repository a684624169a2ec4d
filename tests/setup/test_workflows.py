"""The workflows under `act`, with stand-ins for what needs GitHub. test_installed.py runs the install step."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
import yaml

from tests.fake_github import REPOSITORY, TOKEN, fake_github
from tests.scripted_model import ScriptedModel, port_cases, ports_skill
from tests.support import fetcher, need
from tests.team import clone_of, commit_to, merge

pytestmark = pytest.mark.service

NAME = "http-timeouts"
BRANCH = f"skillctl/{NAME}"
STAND_INS = {
    "actions/upload-artifact": 'cp -r "$FOLDER" "$ARTIFACT"',
    "actions/download-artifact": 'cp -r "$ARTIFACT" "$FOLDER"',
}


def runnable(workflow):
    """The workflow with its own commands and conditions, and no step that needs the network."""
    for name, job in workflow["jobs"].items():
        for step in job["steps"]:
            action = step.get("uses", "").partition("@")[0]
            if step.get("name") == "Install skillctl":
                step["run"] = f'echo "{Path(sys.executable).parent}" >> "$GITHUB_PATH"'
            elif step.get("name") == "Set up the sandbox":
                step["run"] = "true"
            elif action and action != "actions/checkout":
                del step["uses"]
                step |= {"run": STAND_INS.get(action, "true"), "env": {"FOLDER": step.pop("with").get("path", "")}}
            if "run" in step:  # on a busy machine, act loses a step's last lines
                step["run"] = f'exec >> "$LOGS/{name}" 2>&1\n{step["run"]}'
    workflow["on"] = workflow.pop(True)  # YAML 1.1
    return workflow


@pytest.fixture
def hub():
    with fake_github() as hub:
        yield hub


@pytest.fixture
def act(repo, skillctl, hub, tmp_path):
    program = need("act")
    assert skillctl("init", "--source", f"{tmp_path}@{'a1' * 20}").code == 0
    repo.commit("Set up skillctl")
    repo.add_remote()

    def act(clone, name, event, *options, **payload):
        workflow = yaml.safe_load(clone.read(f".github/workflows/skillctl-{name}.yml"))
        (tmp_path / "workflow.yml").write_text(yaml.safe_dump(runnable(workflow), sort_keys=False))
        (tmp_path / "event.json").write_text(json.dumps(payload))
        variables = {"GITHUB_API_URL": hub.url, "GITHUB_REPOSITORY": REPOSITORY, "ARTIFACT": tmp_path / "artifact"}
        variables["LOGS"] = logs = Path(tempfile.mkdtemp(dir=tmp_path))
        command = [
            *(program, event, "-W", tmp_path / "workflow.yml", "-e", tmp_path / "event.json"),
            *("-P", "ubuntu-24.04=-self-hosted", "--container-daemon-socket", "-", "--action-offline-mode"),
            *("--no-cache-server", "--artifact-server-addr", "127.0.0.1", "--cache-server-addr", "127.0.0.1"),
            *("--action-cache-path", tmp_path / "act", "--secret", f"GITHUB_TOKEN={TOKEN}"),
            *(f"--env={key}={value}" for key, value in variables.items()),
            *options,
        ]
        env = os.environ | {"ACT_DISABLE_VERSION_CHECK": "1"}
        done = subprocess.run(command, cwd=clone.root, env=env, capture_output=True, text=True)
        said = [f"{log.name}: {line}\n" for log in logs.iterdir() for line in log.read_text().splitlines()]
        return done.returncode, done.stdout + done.stderr + "".join(said)

    return act


def check_out_merge(clone, branch):
    """As GitHub does for a pull request."""
    clone.git("checkout", "-q", "--detach", "main")
    clone.git("merge", "-q", "--no-ff", "-m", "Merge", branch)


def test_evidence_becomes_a_proposal_that_the_gate_judges(repo, act, hub):
    repo.add_evidence()
    repo.commit("Add evidence", {".agents/skillctl.yaml": "study: {documents: {handbook: [README.md]}}\n"})
    repo.git("push", "-q")
    code, log = act(repo, "distill", "schedule")
    assert code == 0, log
    assert "were not studied: there is no OPENAI_API_KEY" in log
    assert [pull["title"] for pull in hub.pulls] == [f"Add the skill {NAME}"]
    assert hub.requests[-1].path.endswith("/skillctl-gate.yml/dispatches")

    reviewer = clone_of(repo)
    reviewer.git("checkout", "-q", BRANCH)
    code, log = act(reviewer, "gate", "workflow_dispatch")
    assert code == 0, log
    assert re.search(r"Summary - # Skill review.*?" + NAME, log, re.DOTALL), log

    merge(reviewer, BRANCH)
    base = {"sha": reviewer.git("rev-parse", "main")}
    reviewer.git("checkout", "-q", "-b", "topic")
    reviewer.add_holdout(NAME, "odd", "app/odd.py", fetcher("odd"), "something else\n")
    reviewer.commit("Add a holdout that fails")
    check_out_merge(reviewer, "topic")
    code, log = act(reviewer, "gate", "pull_request", pull_request={"base": base})
    assert (code, "File checks: failure" in log) == (1, True), log


def test_only_the_job_with_the_key_reaches_the_model_in_shards(repo, act, model_server, monkeypatch):
    model_server.script = ScriptedModel()
    given = {"OPENAI_API_KEY": "--secret", "OPENAI_BASE_URL": "--var", "SKILLCTL_MODEL": "--var"}
    options = [f"{flag}={name}={os.environ[name]}" for name, flag in given.items()]
    for name in given:
        monkeypatch.delenv(name)
    repo.commit("Add a skill", ports_skill(6) | port_cases(6))
    code, log = act(repo, "gate", "workflow_dispatch", *options, '--var=SKILLCTL_SHARDS=["1/2", "2/2"]')
    assert code == 0, log
    [verdict] = [line for line in log.splitlines() if "ports: proven" in line]
    assert verdict.startswith("prompts: ")


def test_the_gate_reports_without_installing_when_no_skill_changed(repo, act):
    base = repo.git("rev-parse", "HEAD")
    repo.commit("Change the app", {"app.py": ""})
    code, log = act(repo, "gate", "merge_group", merge_group={"base_sha": base})
    assert (code, "No skill changed." in log, "Install skillctl" in log) == (0, True, False), log


def test_the_gate_stops_a_change_that_deletes_what_an_instruction_file_names(repo, act):
    base = repo.commit("Add", {"AGENTS.md": "Run `tools/ship.sh`.\n", "tools/ship.sh": "true\n"})
    repo.commit("Tidy", {"tools/ship.sh": None})
    code, log = act(repo, "gate", "merge_group", merge_group={"base_sha": base})
    assert (code, "title=stale-reference" in log, "References: failure" in log) == (1, True, True), log


def test_skills_that_reached_the_base_meanwhile_are_not_the_pull_request_s(repo, act):
    stale = {"sha": repo.git("rev-parse", "HEAD")}
    repo.git("checkout", "-q", "-b", "topic")
    repo.commit("Change the app", {"app.py": ""})
    repo.git("checkout", "-q", "main")
    repo.commit("Add someone else's skill", ports_skill(6) | port_cases(6))
    check_out_merge(repo, "topic")
    code, log = act(repo, "gate", "pull_request", pull_request={"base": stale})
    assert (code, "No skill changed." in log) == (0, True), log


def test_the_library_is_proposed_only_when_it_changed(repo, act, hub):
    routine = "## Before you start\n\n" + "".join(f"- Check that the service number {n} answers.\n" for n in range(9))
    skills = {
        f".agents/skills/{name}/SKILL.md": f"---\nname: {name}\ndescription: Use to {name}.\n---\n\n{routine}"
        for name in ("deploy", "migrate", "restore")
    }
    reviewer = clone_of(repo)
    commit_to(reviewer, "main", skills)
    code, log = act(reviewer, "compress", "push")
    assert (code, [pull["head"]["ref"] for pull in hub.pulls]) == (0, ["skillctl/_library"]), log

    merge(reviewer, "skillctl/_library")
    hub.requests.clear()
    code, log = act(reviewer, "compress", "push")
    assert (code, hub.requests) == (0, []), log
