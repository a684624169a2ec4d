"""The ways in which users of similar tools were given a wrong verdict."""

import random

import pytest

from skillctl.evals.comparison import compare_skill
from skillctl.evals.harness import Harness
from skillctl.evals.statistics import MIN_CASES, effect, p_value, power
from skillctl.model.failures import blocked_runs
from skillctl.skills.evidence.prompts import Assertion, PromptCase
from skillctl.skills.skill import Skill
from tests.model_server import completion, failure
from tests.scripted_model import PORTS, ScriptedModel, port_cases, ports_skill, question, role_of


class Coin:
    """An executor whose chance on each case is the same whatever the skill. Each side has its own seeded luck."""

    name = "coin"

    def __init__(self, seed):
        self.seed = seed

    def answer(self, skill, case, run):
        chance = random.Random(f"{self.seed} {case.id}").random()
        return (
            "walrus"
            if case.id == "control" or random.Random(f"{self.seed} {case.id} {skill.name} {run}").random() < chance
            else ""
        )


def test_the_same_skill_on_both_sides_is_inconclusive(repo, skillctl, server):
    repo.commit("Add", ports_skill(4) | port_cases(8))
    (result,) = skillctl("eval", "ports", "--base", "HEAD", "--format", "json").json["skills"]
    assert (result["comparison"]["verdict"], result["comparison"]["wins"]) == ("inconclusive", 0)


@pytest.mark.parametrize(("size", "runs"), [(20, 1), (12, 3)])
def test_noise_is_called_better_at_most_5_percent_of_the_time(size, runs):
    cases = [PromptCase(str(number), "?", assertions=(Assertion("contains", "walrus"),)) for number in range(size)]
    sides = Skill("one", {}), Skill("other", {})
    verdicts = [compare_skill(Harness(Coin(seed), None, runs), cases, *sides).verdict for seed in range(200)]
    assert 0 < verdicts.count("better") <= 0.05 * len(verdicts)


def test_the_test_is_exact():
    assert (p_value(5, 0), p_value(9, 1), p_value(0, 0), MIN_CASES) == (1 / 32, 11 / 1024, 1, 5)
    assert [effect(*tally) for tally in ((5, 0), (4, 0), (1, 7), (0, 0))] == [
        "better",
        "inconclusive",
        "worse",
        "inconclusive",
    ]
    assert max(power(size, chance, chance) for size in range(1, 41, 3) for chance in (0.1, 0.3, 0.5)) <= 0.05


def test_the_sample_is_the_cases_and_an_error_counts_for_neither_side(repo, skillctl, server, monkeypatch):
    monkeypatch.setenv("SKILLCTL_ATTEMPTS", "1")
    repo.write(ports_skill(4) | port_cases(4))
    model, timed_out = ScriptedModel(), []

    def script(call):
        if role_of(call) == "judge" and "Use 7002" in call.user and not timed_out:
            timed_out.append(call)
            return failure(408, "Request timed out")
        return model(call)

    server.script = script
    run = skillctl("eval", "ports", "--runs", "3", "--even-if-small", "--format", "json")
    comparison = run.json["skills"][0]["comparison"]
    assert [comparison[key] for key in ("sample", "wins", "losses", "errors", "p_value")] == [4, 4, 0, 1, 1 / 16]
    assert [case["runs"] for case in comparison["cases"]] == [3, 3, 2, 3]
    assert (run.code, comparison["verdict"]) == (54, "inconclusive")


def test_a_case_that_never_ran_blocks_the_verdict(repo, skillctl, server):
    repo.write(ports_skill(8) | port_cases(8))
    model = ScriptedModel()
    server.script = lambda call: failure(500) if "unit3x" in call.user else model(call)
    run = skillctl("eval", "--format", "json")
    outcomes = [case["outcome"] for case in run.json["skills"][0]["cases"]]
    assert (run.code, outcomes.count("blocked"), outcomes.count("fail")) == (3, 1, 0)
    server.script = model
    assert skillctl("eval").code == 0
    assert [run.kind for run in blocked_runs(repo.root)] == ["outage"]


def test_a_suite_too_small_to_pass_costs_nothing(repo, skillctl, server):
    repo.write(ports_skill(3) | port_cases(3))
    run = skillctl("eval", "ports")
    assert (run.code, server.calls) == (54, [])
    assert "at least 5, so add 2" in run.out


def test_a_small_suite_does_not_wave_a_regression_through(repo, skillctl, server):
    repo.commit("Add", ports_skill(3) | port_cases(3))
    repo.write(ports_skill(0))
    assert skillctl("eval", "--base", "HEAD").code == 54


def test_a_holdout_that_is_a_training_example_is_not_certified(repo, skillctl, server):
    files = ports_skill(8) | port_cases(8)
    files[".agents/skills/ports/SKILL.md"] += f"## Example\n\n{question('unit5x').upper()} Use 7005.\n"
    repo.write(files)
    run = skillctl("eval", "ports")
    assert (run.code, server.calls) == (54, [])
    assert "unit5x repeats a training example" in run.out


def test_copies_of_a_case_do_not_make_a_sample(repo, skillctl, server):
    (case,) = port_cases(1).values()
    repo.write(
        ports_skill(1) | {f".agents/holdouts/ports/{n}.yaml": case.replace("id: ", f"id: {n}") for n in range(6)}
    )
    run = skillctl("eval", "ports")
    assert (run.code, "would count twice" in run.out) == (54, True)


@pytest.mark.parametrize(
    ("role", "reply", "cause"),
    [
        ("judge", {"grades": ["pass"]}, "passed a known wrong answer"),
        ("judge", {"grades": ["fail"]}, "failed a known right answer"),
        ("executor", "Hello!", "didn't use a control skill"),
    ],
)
def test_a_broken_harness_is_caught_before_anything_is_scored(repo, skillctl, server, role, reply, cause):
    repo.write(ports_skill(8) | port_cases(8))
    model = ScriptedModel()
    server.script = lambda call: reply if role_of(call) == role else model(call)
    run = skillctl("eval", "ports")
    assert (run.code, cause in run.out) == (3, True)
    assert not any("unit" in call.text for call in server.calls)
    server.script = model
    assert skillctl("eval", "ports").code == 0


def test_a_reply_that_keeps_breaking_off_is_no_loss_and_is_asked_again(repo, skillctl, server, monkeypatch):
    monkeypatch.setenv("SKILLCTL_ATTEMPTS", "1")
    repo.commit("Add", ports_skill(6) | port_cases(6))
    healthy, broken = server.script, question(list(PORTS)[2])
    server.script = lambda call: completion("The port is", "error") if call.user == broken else healthy(call)
    run = skillctl("eval", "ports", "--format", "json")
    [result] = run.json["skills"]
    assert (run.code, result["comparison"]["sample"], result["comparison"]["losses"]) == (3, 5, 0)
    server.script = healthy
    assert skillctl("eval", "ports", "--format", "json").json["skills"][0]["comparison"]["wins"] == 6


def test_a_model_that_reasons_past_the_limit_is_tried_on_one_case(repo, skillctl, server):
    repo.commit("Add", ports_skill(6) | port_cases(6))
    healthy, asked = server.script, set(map(question, PORTS))
    server.script = lambda call: completion("", "length") if call.user in asked else healthy(call)
    run = skillctl("eval", "ports")
    assert (run.code, sum(call.user in asked for call in server.calls)) == (3, 1)
