"""Rules from a file, a model and an agent."""

import json
import sys

import pytest

from tests.model_server import failure
from tests.support import fetcher

NAME = "http-timeouts"
RULES = ".agents/candidates/http-timeouts/scripts/rules.yml"
GOOD = """\
# Only calls with nothing but an address.
id: timeout
language: python
rule:
  pattern: requests.get($URL)
fix: requests.get($URL, timeout=10)
"""
WRONG = GOOD.replace("timeout=10", "timeout=5")
LONG = GOOD + "# more\n" * 100


@pytest.fixture
def evidence(repo):
    repo.add_evidence()
    return repo


@pytest.fixture
def unlearnable(evidence, monkeypatch):
    monkeypatch.setattr("skillctl.learn.distill.run.learn", lambda examples: [])


def distill(skillctl, *options):
    return skillctl("distill", NAME, *options, "--format", "json")


def test_rules_from_a_file_are_proven_kept_as_written_and_outlast_the_option(evidence, skillctl):
    evidence.write({"mine.yml": GOOD})
    run = distill(skillctl, "--rules", "mine.yml")
    assert (run.code, [(rule["id"], rule["author"], rule["safe"]) for rule in run.json["rules"]]) == (
        0,
        [("timeout", "person", True)],
    )
    assert distill(skillctl).json["rules"] == run.json["rules"]
    assert evidence.read(RULES) == GOOD


def test_a_rule_that_mis_edits_its_evidence_is_dropped(evidence, skillctl):
    evidence.write({"mine.yml": WRONG})
    run = distill(skillctl, "--rules", "mine.yml")
    assert (run.code, run.json["rules"], [rule["id"] for rule in run.json["dropped"]]) == (54, [], ["timeout"])


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (GOOD + "# more\n" * 500, "too long to review"),
        (GOOD.replace("pattern:", "kind:"), "ast-grep refuses"),
        ("", "no rule"),
    ],
    ids=["long", "invalid", "empty"],
)
def test_unusable_rules_are_refused_and_nothing_is_written(evidence, skillctl, rules, message):
    evidence.write({"mine.yml": rules})
    run = skillctl("distill", NAME, "--rules", "mine.yml")
    assert (run.code, message in run.err, (evidence.root / RULES).exists()) == (1, True, False)


def test_no_call_is_made_where_the_learner_finds_a_rule(evidence, skillctl, model_server):
    assert (distill(skillctl).code, model_server.calls) == (0, [])


def test_a_model_gets_the_proofs_feedback_and_never_a_holdout(unlearnable, skillctl, model_server, monkeypatch):
    model_server.replies("Sorry?", f"```yaml\n{WRONG}```", f"Here:\n```yaml\n{GOOD}```")
    run = distill(skillctl)
    assert (run.code, run.json["by_model"], len(model_server.calls)) == (0, "rules", 3)
    assert "+    return requests.get(ORDERS_URL, timeout=5)" in model_server.calls[2].text
    assert not any(word in call.text.lower() for call in model_server.calls for word in ("prices", "stock"))
    monkeypatch.delenv("SKILLCTL_MODEL")
    assert distill(skillctl).json["rules"] == run.json["rules"]


def test_the_shortest_rules_that_pass_are_taken(unlearnable, evidence, skillctl, model_server):
    model_server.replies(LONG, GOOD)
    assert (distill(skillctl).code, evidence.read(RULES)) == (0, GOOD)


def test_a_model_writes_text_rules_for_files_that_are_not_code(repo, skillctl, model_server, monkeypatch):
    monkeypatch.setattr("skillctl.learn.distill.run.learn", lambda examples: [])
    for name in "ab":
        repo.add_receipt(NAME, name, f"{name}.toml", f"{name} = 1\nold = 1\n", f"{name} = 1\nnew = 1\n")
    model_server.replies({"rules": [{"id": "rename", "match": "old", "replace": "new", "receipts": ["made-up"]}]})
    assert [(rule["id"], rule["receipts"]) for rule in distill(skillctl).json["rules"]] == [("rename", ["a", "b"])]


@pytest.mark.parametrize("reply", [failure(503), ""], ids=["outage", "empty"])
def test_a_failing_model_is_blocked_and_keeps_the_candidate(unlearnable, evidence, skillctl, model_server, reply):
    model_server.replies(reply)
    assert distill(skillctl).code == 3
    assert (evidence.root / ".agents/candidates" / NAME / "SKILL.md").exists()


AGENT = """
import json, pathlib, sys
request = sys.stdin.read()
files = {str(path): path.read_text() for path in pathlib.Path().rglob("*") if path.is_file()}
with open(sys.argv[1], "a") as log:
    print(json.dumps({"request": request, "files": files}), file=log)
pathlib.Path("rules.yml").write_text(GOOD if "Your last try" in request else WRONG)
"""


@pytest.mark.parametrize("by_variable", [False, True])
def test_an_agent_works_with_only_the_evidence(evidence, skillctl, tmp_path, monkeypatch, by_variable):
    (tmp_path / "agent.py").write_text(f"GOOD, WRONG = {GOOD!r}, {WRONG!r}\n{AGENT}")
    command = f"{sys.executable} {tmp_path}/agent.py {tmp_path}/log"
    if by_variable:
        monkeypatch.setenv("SKILLCTL_AGENT", command)
    run = distill(skillctl, *([] if by_variable else ["--agent", command]))
    assert (run.code, [rule["author"] for rule in run.json["rules"]]) == (0, ["agent"])
    log = (tmp_path / "log").read_text()
    first, _ = map(json.loads, log.splitlines())
    assert first["files"]["examples/1/after/app/orders.py"] == fetcher("orders", fixed=True)
    assert "prices" not in log.lower()
