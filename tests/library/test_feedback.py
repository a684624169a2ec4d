import pytest

from skillctl.library.compress.feedback import Event, Feedback
from skillctl.library.compress.levels import Level

TASK = "deploy the orders service and roll it out"


@pytest.fixture
def ask(team, skillctl):
    def run(*args):
        done = skillctl(*args, "--format", "json")
        assert done.code == 0, done.text
        return done.json

    return run


def macro_ids(ask):
    return [macro["id"] for macro in ask("macro", "list")["macros"]]


def test_levels_rise_with_bad_uses_of_one_kind_and_fall_with_good_ones():
    def floor(bad, good=0, kind="a"):
        return Feedback({"m": [Event("m", "a", expanded=True)] * bad + [Event("m", "a")] * good}).floor("m", kind)

    assert [floor(bad) for bad in (1, 2, 4, 6)] == list(Level)
    assert floor(6, kind="b") is floor(4, good=3) is Level.NAME


def test_feedback_raises_what_context_serves_for_that_kind_of_task(team, ask):
    guide = "\n## Background\n\nThe platform group looks after clusters, and publishes a calendar of maintenance.\n"
    for path in team.root.glob(".agents/skills/deploy-*/SKILL.md"):
        # Too long to be served whole.
        path.write_text(
            f"{path.read_text()}{guide}\n## History\n\n{f'Once {path.parent.name[7:]} was small. ' * 600}\n"
        )
    before = ask("context", TASK)
    (served, *_) = before["macros"]
    assert served["level"] != "source" and "calendar" not in before["text"]
    for _ in range(6):
        recorded = ask("feedback", served["id"], "--task", TASK, "--expanded")
    assert (recorded["kind"], recorded["level"], recorded["state"]) == ("deploy-orders", "source", "active")
    assert "roll it out" not in team.read(recorded["path"])
    assert "calendar" in ask("context", TASK)["text"]
    assert ask("context", TASK, "--kind", "other")["text"] == before["text"]


def test_lasting_trouble_splits_a_macro_and_then_retires_it(team, ask):
    (whole,) = ask("macro", "list")["macros"]
    for _ in range(8):
        recorded = ask("feedback", whole["id"], "--verifier-failed")
    parts = ask("macro", "list")["macros"]
    assert recorded["state"] == "split" and len(parts) == 2
    assert all(part["text"].count("## ") < whole["text"].count("## ") for part in parts)
    for _ in range(4):
        recorded = ask("feedback", whole["id"], "--verifier-failed", "--repair-cost", 3)
    assert recorded["state"] == "retired" and macro_ids(ask) == []
    assert "kubectl apply" in ask("context", TASK)["text"]


def test_evidence_from_two_people_merges(team, ask):
    (macro,) = macro_ids(ask)
    for branch in ("one", "two"):
        team.git("checkout", "-q", "-b", branch, "main")
        ask("feedback", macro, "--expanded")
        team.commit("Feedback")
    team.git("merge", "-q", "--no-edit", "one")
    assert ask("feedback", macro)["uses"] == 3


@pytest.mark.parametrize(("arguments", "code"), [(["../../x"], 1), ([""], 1), (["MACRO", "--repair-cost", "-1"], 2)])
def test_bad_feedback_writes_nothing(team, ask, skillctl, arguments, code):
    (macro,) = macro_ids(ask)
    assert skillctl("feedback", *(macro if word == "MACRO" else word for word in arguments)).code == code
    assert team.git("status", "--porcelain") == ""


def test_a_broken_record_is_named(team, skillctl):
    team.write({".agents/library/feedback/x/1.json": '{"macro": "0123456789", "expandd": true}'})
    done = skillctl("compress")
    assert done.code == 1 and "feedback/x/1.json:1" in done.err and "expanded" in done.err
