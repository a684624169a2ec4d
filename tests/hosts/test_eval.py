"""`eval --agent`, with each host's plainest command."""

import json
import os
from pathlib import Path

from tests.faults.scenarios import NAME, with_a_candidate
from tests.hosts.machine import HOME_FILES
from tests.support import fetcher

COMMANDS = {"claude-code": "claude -p", "codex": "codex exec", "gemini": "gemini", "opencode": "opencode run"}


def evaluate(machine, repo, agent, plan=("Done.",), **env):
    command = ["skillctl", "eval", NAME, "--agent", agent, "--format", "json"]
    outcome = machine.run(command, repo.root, plan, {"SKILLCTL_AGENT_LOGIN": os.pathsep.join(HOME_FILES)} | env)
    return json.loads(outcome.out)["skills"][0], outcome.requests


def test_a_host_loads_the_skill_by_itself_and_may_edit(machine, host, repo):
    with_a_candidate(repo)
    repo.write({f".agents/holdouts/{NAME}/stock.yaml": None})  # one trial at a time keeps to the plan
    skills = Path(".agents/skills")
    wrong, right = (fetcher("prices", fixed).splitlines()[-1] for fixed in (False, True))
    control = [*host.load_skill(skills / "team-mascot"), "A walrus."]
    case = [*host.load_skill(skills / NAME), *host.edit("app/prices.py", wrong, right), "Done."]
    result, requests = evaluate(machine, repo, COMMANDS[host.id], control + case)
    assert "passed 1 of 1 file case" in result["summary"], result
    assert "team-mascot" in requests[0] and "is a walrus" not in requests[0]
    assert "is a walrus" in requests[1]


def test_a_host_that_fails_is_quoted(machine, repo):
    with_a_candidate(repo)
    result, _ = evaluate(machine, repo, "gemini", GEMINI_CLI_TRUST_WORKSPACE="false")
    assert "trusted directory" in "".join(result["notes"]), result
