"""Fixes that the learner can't find."""

import json

import pytest
from skillctl.distill.model import has_model_script

from skillctl.lifecycle.candidates import load_candidate
from skillctl.rules.learn import Learned
from tests.model_server import failure
from tests.support import need

SCRIPT = """Here it is:
```python
import pathlib, re, sys
for path in map(pathlib.Path, sys.argv[1:]):
    path.write_text(re.sub(r"minutes = (\\d+)", lambda found: f"seconds = {int(found[1]) * 60}", path.read_text()))
```"""
MEMORISED = SCRIPT.replace("(\\d+)", "(2|5)")
WRONG_RULES = json.dumps({"rules": [{"id": "rename", "match": "minutes", "replace": "seconds"}]})
SCRIPT_PATH = ".agents/candidates/waits/scripts/fix.py"


@pytest.fixture
def arithmetic(repo):
    need("bwrap")
    for name, minutes in (("a", 2), ("b", 5)):
        repo.add_receipt("waits", name, f"{name}.toml", f"minutes = {minutes}\n", f"seconds = {minutes * 60}\n")
    repo.add_holdout("waits", "held", "held-out.toml", "minutes = 77\n", "seconds = 4620\n")
    repo.add_holdout("waits", "fine", "fine.toml", "seconds = 31\n")


def writes(script):
    return lambda call: script if "Python 3 script" in call.system else WRONG_RULES


def test_no_call_is_made_where_the_learner_finds_a_rule(repo, skillctl, model_server):
    repo.add_evidence()
    assert (skillctl("distill", "http-timeouts").code, model_server.calls) == (0, [])


def test_rules_come_first_and_outlast_the_model(repo, skillctl, model_server, monkeypatch):
    monkeypatch.setattr("skillctl.distill.run.learn", lambda examples: Learned((), ("orders", "users")))
    repo.add_evidence()
    rule = {"id": "timeout", "match": "get(«url:word»)", "replace": "get(«url», timeout=10)", "receipts": ["made-up"]}
    model_server.replies("Sorry?", {"rules": [rule | {"replace": "«nothing»"}]}, {"rules": [rule]})
    run = skillctl("distill", "http-timeouts", "--format", "json")
    assert (run.code, run.json["rules"]) == (0, [{"id": "model-timeout", "receipts": ["orders", "users"]}])
    assert "nothing" in model_server.calls[2].body["messages"][-1]["content"]
    monkeypatch.delenv("SKILLCTL_MODEL")
    assert skillctl("distill", "http-timeouts", "--format", "json").json["rules"] == run.json["rules"]


@pytest.mark.service
def test_then_a_script_with_feedback_from_the_receipts_only(repo, skillctl, model_server, arithmetic, monkeypatch):
    model_server.script = writes(SCRIPT)
    run = skillctl("distill", "waits", "--format", "json")
    assert (run.code, run.json["by_model"], len(model_server.calls)) == (0, "script", 4)
    assert "-seconds = 120\n+seconds = 2" in model_server.calls[1].text
    assert not any(word in call.text for call in model_server.calls for word in ("held-out", "4620", "fine.toml"))
    assert "Unproven" not in load_candidate(repo.project, "waits").skill.text("SKILL.md")
    monkeypatch.delenv("SKILLCTL_MODEL")
    assert skillctl("distill", "waits").code == 0


@pytest.mark.service
def test_a_script_that_only_fits_the_receipts_is_not_proven_or_retried(repo, skillctl, model_server, arithmetic):
    model_server.script = writes(MEMORISED)
    assert (skillctl("distill", "waits").code, len(model_server.calls)) == (54, 4)


@pytest.mark.service
def test_a_models_script_is_confined(repo, skillctl, model_server, arithmetic, tmp_path):
    model_server.script = writes(f"open({str(tmp_path / 'escaped')!r}, 'w')")
    assert skillctl("distill", "waits").code == 54
    assert not (tmp_path / "escaped").exists()
    assert not has_model_script(load_candidate(repo.project, "waits").skill)


@pytest.mark.service
def test_a_script_that_someone_edited_is_kept(repo, skillctl, model_server, arithmetic):
    model_server.script = writes(SCRIPT)
    skillctl("distill", "waits")
    edited = repo.read(SCRIPT_PATH) + "# Reviewed.\n"
    repo.write({SCRIPT_PATH: edited})
    repo.add_receipt("waits", "c", "c.toml", "hours = 1\n", "seconds = 3600\n")
    skillctl("distill", "waits")
    assert (repo.read(SCRIPT_PATH), len(model_server.calls)) == (edited, 4)


@pytest.mark.service
def test_an_outage_is_blocked_and_keeps_the_candidate(repo, skillctl, model_server, arithmetic):
    model_server.replies(failure(503))
    assert skillctl("distill", "waits").code == 3
    assert load_candidate(repo.project, "waits")


def test_empty_replies_are_blocked_and_not_a_failed_case(repo, skillctl, model_server, monkeypatch):
    monkeypatch.setattr("skillctl.distill.run.learn", lambda examples: Learned((), ("orders", "users")))
    repo.add_evidence()
    model_server.replies("")
    assert skillctl("distill", "http-timeouts").code == 3
