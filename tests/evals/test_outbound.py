"""Whichever command runs a suite, a refusal comes before the first call."""

import pytest

from tests.scripted_model import port_cases, ports_skill, runbook

TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
FLAGGED = "id: private\nprompt: Which port?\nassertions: [seven]\ncontains_sensitive_material: true\n"


@pytest.mark.parametrize(
    ("command", "code"),
    [
        (("study", "ports", "runbook.md"), 52),
        (("correct", "ports", "--scene", "Always", "--wrong", "Guesses", "--right", "Asks"), 3),
    ],
)
def test_a_flagged_holdout_is_never_sent(repo, skillctl, server, command, code):
    repo.commit("Add a skill", ports_skill(5) | {".agents/holdouts/ports/x.yaml": FLAGGED, "runbook.md": runbook()})
    run = skillctl(*command)
    assert (run.code, server.calls, "holdouts/ports/x.yaml" in run.text) == (code, [], True)


def test_a_secret_in_the_last_skill_keeps_the_first_from_being_sent(repo, skillctl, server):
    last = {path.replace("/ports/", "/zones/"): text for path, text in port_cases(5).items()}
    repo.write(ports_skill(5) | port_cases(5) | ports_skill(5, "zones") | last)
    repo.write({".agents/skills/zones/notes.md": f"Log in with {TOKEN}\n"})
    assert (skillctl("eval").code, server.calls) == (52, [])
