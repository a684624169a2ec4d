"""The hooks and the list of skills, inside each real host."""

import pytest

from skillctl.skills.usage import read_uses
from tests.adopted import TIMEOUTS, skill_files
from tests.hosts.machine import ENVIRONMENT

USERS_OWN = "import requests\n\nmine = requests.get(MINE)\nend = 1\n"
PROMPT = "Deploy the billing service to production"


@pytest.fixture
def ask(repo, skillctl, machine, host):
    """Installs the hooks, and gives the host a turn."""
    deploy = skill_files("deploy", "Use when deploying a service to production.")
    repo.commit("Adopt", skill_files("timeouts", rules=[TIMEOUTS]) | deploy)
    for flags in ([], ["--hooks"]):
        assert skillctl("install", *flags, "--host", host.id).code == 0
    with (machine.home / ".codex/config.toml").open("a") as config:
        config.write(f'[projects."{repo.root}"]\ntrust_level = "trusted"\n')
    # A person trusts each hook in Codex's terminal UI.
    options = ["--dangerously-bypass-hook-trust"] if host.id == "codex" else []
    return lambda calls, **more: machine.ask(host, repo.root, PROMPT, calls, options=options, **more)


def test_a_mistake_is_fixed_and_the_agent_is_told(repo, host, ask):
    repo.write({"edited.py": USERS_OWN, "rewritten.py": USERS_OWN})
    edited = USERS_OWN.replace("end = 1", "second = requests.get(B)")
    calls = [
        *host.load_skill(repo.root / ".agents/skills/deploy"),
        *host.write(repo.root / "new.py", "first = requests.get(A)\n"),
        *host.edit(repo.root / "edited.py", "end = 1", "second = requests.get(B)"),
    ]
    if host.id != "codex":  # it has no tool that writes over a file
        calls += host.edit(repo.root / "rewritten.py", "", "")[:-1] + host.write(repo.root / "rewritten.py", edited)

    requests = ask(calls).requests

    assert "This repository has skills that may fit" in requests[0]
    assert repo.read("new.py") == "first = requests.get(A, timeout=10)\n"
    assert "skillctl fixed" not in requests[1]
    assert "skillctl fixed your edit of new.py, by the skill timeouts" in requests[2]
    assert "+first = requests.get(A, timeout=10)" in requests[2]
    for path in ["edited.py"] if host.id == "codex" else ["edited.py", "rewritten.py"]:
        assert repo.read(path) == edited.replace("(B)", "(B, timeout=10)")
        assert f"skillctl fixed your edit of {path}" in requests[-1]
    kinds = ["fix"] * 2 if host.id == "codex" else ["load", *["fix"] * 3]
    assert [(use.kind, use.host) for use in read_uses(repo.root)] == [(kind, host.id) for kind in kinds]


def test_a_teammate_without_skillctl_gets_the_list_and_no_error(repo, skillctl, host, ask):
    repo.write({"CLAUDE.md": "Our own words.\n"})
    skillctl("install", "--index")
    # More than a pipe holds, since nothing will read the event.
    mistake = "first = requests.get(A)\n" + "x = 1\n" * 20_000

    outcome = ask(host.write(repo.root / "new.py", mistake), env={"PATH": ENVIRONMENT["PATH"].partition(":")[2]})

    assert "`.agents/skills/deploy/SKILL.md`: Use when deploying" in outcome.requests[0]
    assert repo.read("new.py") == mistake
    assert "skillctl fixed" not in outcome.requests[-1]
    assert not any(word in outcome.out + outcome.err for word in ("not found", "EPIPE", "Broken pipe", "Failed"))
