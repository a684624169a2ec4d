import json
import subprocess
import sys

import pytest

from skillctl._core.errors import BadInput, SkillctlError
from skillctl._core.filetree import File
from skillctl.evals.judge import broken_assertions
from skillctl.evals.spec_cases import EVALS_JSON, read_spec_cases
from skillctl.skills.evidence.prompts import Assertion
from skillctl.skills.meta import Meta
from skillctl.skills.package import build_package
from skillctl.skills.skill import Skill
from tests.scripted_model import ScriptedModel, port_cases, ports_skill, role_of
from tests.support import fetcher

TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
HOLDOUTS = ".agents/holdouts/ports"


def result_of(run):
    (result,) = run.json["skills"]
    return result


def test_a_new_skill_must_be_better_than_none_and_a_repeat_is_free(repo, skillctl, server):
    repo.write(ports_skill(6) | port_cases(8))
    run = skillctl("eval", "--format", "json")
    result = result_of(run)
    assert (run.code, result["passed"], result["total"], result["comparison"]["verdict"]) == (0, 6, 8, "better")
    assert "Estimate: about 32 model calls" in run.err
    calls = len(server.calls)
    assert result_of(skillctl("eval", "--format", "json")) == result
    assert len(server.calls) == calls
    repo.write(ports_skill(4))
    assert "not shown to be better" in skillctl("eval").out


@pytest.mark.parametrize(("known", "code", "verdict"), [(7, 0, "inconclusive"), (2, 54, "worse")])
def test_a_revision_must_not_be_worse(repo, skillctl, server, known, code, verdict):
    repo.commit("Add", ports_skill(8) | port_cases(8))
    repo.write(ports_skill(known))
    for arguments in (["--base", "HEAD"], ["ports"]):
        run = skillctl("eval", *arguments, "--format", "json")
        assert (run.code, result_of(run)["comparison"]["verdict"]) == (code, verdict)


def test_a_change_is_held_to_the_base_cases_and_judge(repo, skillctl, server, monkeypatch):
    monkeypatch.delenv("SKILLCTL_MODEL")
    repo.commit("Add", ports_skill(6) | port_cases(6) | {".agents/skillctl.yaml": "model: {name: strict}\n"})
    repo.write(ports_skill(0) | dict.fromkeys(port_cases(6)) | {".agents/skillctl.yaml": "model: {name: lax}\n"})
    assert skillctl("eval", "--base", "HEAD").code == 54
    assert {call.model for call in server.calls} == {"strict"}
    items = [f"holdout:ports/unit{number}x" for number in range(6)]
    repo.write({".agents/loosenings/ports.yaml": f"item: {items}\nreason: These services are gone.\n"})
    assert skillctl("eval", "--base", "HEAD").code == 0


def test_assertions_come_before_the_judge(repo, skillctl, server):
    cases = {path: f"{text}assertions:\n  - regex: '\\d{{4}}'\n" for path, text in port_cases(5).items()}
    repo.write(ports_skill(5) | cases)
    assert skillctl("eval").code == 0
    assert not any(role_of(call) == "judge" and "I don't know" in call.user for call in server.calls)


def test_each_kind_of_assertion():
    holding = {
        "contains": "ROLL  back",
        "not_contains": "force",
        "equals": "Roll\nback",
        "regex": "^back",
        "not_regex": "R.*k",
    }
    assertions = [Assertion(*pair) for pair in holding.items()]
    assert broken_assertions(assertions, "Roll\nback\n") == []
    assert len(broken_assertions(assertions, "Rock, by force")) == 5


def test_a_regex_has_a_time_limit(monkeypatch):
    monkeypatch.setattr("skillctl.evals.judge._REGEX_SECONDS", 0.05)
    with pytest.raises(SkillctlError, match="can't be run"):
        broken_assertions([Assertion("regex", "(a|aa)+$")], "a" * 200 + "!")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rubrics: []\n", "Give rubrics, assertions or both"),
        ("rubrics: [x]\nassertion: [x]\n", "Did you mean 'assertions'"),
        ("rubrics:\n  - Says: no\n", "in quotes"),
        ("assertions:\n  - contain: x\n", "Did you mean 'contains'"),
        ("assertions:\n  - regex: '('\n", "a.yaml:4: error unreadable: the regex is invalid"),
        ("rubrics: [x]\nshould_trigger: true\n", "should_trigger alone"),
        ("rubrics: [x]\nfiles: {../a: x}\n", "outside the workspace"),
    ],
)
def test_a_mistyped_case_says_what_to_do(repo, skillctl, text, message):
    repo.write(ports_skill(1) | {f"{HOLDOUTS}/a.yaml": f"id: a\nprompt: Why?\n{text}"})
    run = skillctl("eval")
    assert (run.code, message in run.err) == (1, True), run.err


def test_the_standard_evals_file_is_read_and_kept_from_the_executor(repo, skillctl, server):
    evals = [
        {"id": 0, "prompt": "Port of unit0x?", "assertions": ["Names 7000"], "unknown": 1},
        {"id": 1, "prompt": "Port of unit1x?", "expectations": ["Names 7001"]},
        {"id": 2, "prompt": "Port of unit2x?", "expected_output": "Names 7002", "files": []},
        {"id": "three", "prompt": "Port of unit3x?", "assertions": [{"type": "contains", "value": "7003"}]},
        {"id": 4, "prompt": "Port of this one?", "assertions": ["Names 7004"], "files": ["evals/files/in.txt"]},
    ]
    directory = ".agents/skills/ports/evals"
    repo.write({f"{directory}/evals.json": json.dumps({"evals": evals}), f"{directory}/files/in.txt": "unit4x"})
    repo.write(ports_skill(5) | {f"{directory}/answers.md": "Names everything"})
    run = skillctl("eval", "--format", "json")
    assert (run.code, result_of(run)["passed"]) == (0, 5)
    assert not any("Names" in call.text for call in server.calls if role_of(call) == "executor")


def test_trigger_cases_compete_with_the_library(repo, skillctl, server):
    wanted = {"yes": "Which port is it?\nshould_trigger: true", "no": "Fix my bicycle.\nshould_trigger: false"}
    repo.write({f"{HOLDOUTS}/{name}.yaml": f"id: {name}\nprompt: {text}\n" for name, text in wanted.items()})
    repo.write(ports_skill(1) | ports_skill(0, "bikes", "Use for a bicycle."))
    run = skillctl("eval", "ports", "--format", "json")
    assert (run.code, result_of(run)["passed"], result_of(run)["verdict"]) == (0, 2, "unevaluated")
    repo.write(ports_skill(1, description="Use for a bicycle too."))
    run = skillctl("eval", "ports")
    assert (run.code, "2 trigger cases failed" in run.out) == (54, True)


def test_one_model_is_tested_with_the_same_judge(repo, skillctl, server):
    repo.write(ports_skill(5) | port_cases(5))
    assert "on other: won 5" in skillctl("eval", "--model", "other").out
    assert {(role_of(call), call.model) for call in server.calls} == {("executor", "other"), ("judge", "scripted")}


def test_references_closest_to_the_task_are_chosen_when_not_all_fit(repo, skillctl, server, monkeypatch):
    monkeypatch.setenv("SKILLCTL_CONTEXT_TOKENS", "1500")
    facts = next(iter(ports_skill(5).values())).split("\n\n")[2:7]
    references = {f".agents/skills/ports/references/{n}.md": fact + " filler" * 250 for n, fact in enumerate(facts)}
    repo.write(ports_skill(0) | port_cases(5) | references)
    assert skillctl("eval").code == 0


def test_a_model_runs_file_cases_for_a_skill_without_a_script(repo, skillctl, server):
    repo.write(ports_skill(1))
    repo.add_holdout("ports", "old", "a.conf", "port 80\r\n", "port 7000\r\n", verify="exit 1")
    repo.add_holdout("ports", "fine", "b.conf", "port 7000\n")
    server.script = lambda call: {"content": "port 7000"} if call.wants else ScriptedModel()(call)
    run = skillctl("eval", "--only", "prompts")
    assert (run.code, "`verify` commands were not run" in run.out) == (0, True)


def test_hooks_never_call_a_model(repo, skillctl, server):
    repo.write(ports_skill(5) | port_cases(5))
    repo.git("add", "-A")
    run = skillctl("eval", "--staged")
    assert (run.code, server.calls, "the gate will run them" in run.err) == (0, [], True)


def test_without_a_model_prompt_cases_are_blocked_and_not_failed(repo, skillctl):
    repo.write(ports_skill(5) | port_cases(5))
    run = skillctl("eval", "--format", "json")
    assert (run.code, {case["outcome"] for case in result_of(run)["cases"]}) == (3, {"blocked"})
    assert skillctl("eval", "--only", "files").code == 0


def test_the_job_with_a_key_runs_no_script(repo, skillctl, server, monkeypatch):
    monkeypatch.setattr("skillctl._core.sandbox.run_trusted", lambda *_: pytest.fail("a script was run"))
    script = {".agents/skills/ports/manifest.json": '{"fix": "python fix.py"}', ".agents/skills/ports/fix.py": "pass"}
    repo.write(ports_skill(5) | port_cases(5) | script)
    repo.add_holdout("ports", "file", "a.conf", "port 80\n", verify="true")
    assert result_of(skillctl("eval", "--only", "prompts", "--format", "json"))["total"] == 5


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({".agents/skills/ports/notes.md": f"Log in with {TOKEN}"}, 52),
        ({f"{HOLDOUTS}/a.yaml": "id: a\nprompt: Why?\nrubrics: [x]\ncontains_private_transcript: true\n"}, 53),
    ],
)
def test_nothing_is_sent_if_anything_is_refused(repo, skillctl, server, files, code):
    repo.write(ports_skill(5) | port_cases(5) | files)
    run = skillctl("eval")
    assert (run.code, server.calls, TOKEN in run.text) == (code, [], False)


def test_shards_share_out_the_skills(repo, skillctl):
    for name in "abcde":
        repo.write(ports_skill(0, name))
    shares = [skillctl("eval", "--shard", f"{index}/3", "--format", "json").json["skills"] for index in (1, 2, 3)]
    assert sorted(skill["name"] for share in shares for skill in share) == list("abcde")
    assert [skillctl("eval", "--shard", shard).code for shard in ("0/3", "4/3", "two", "7/7")] == [2, 2, 2, 0]


def test_no_holdouts_is_an_error_only_where_the_base_or_the_change_says_so(repo, skillctl):
    repo.commit("Add", ports_skill(1))
    assert (skillctl("eval").code, skillctl("eval", "absent").code) == (0, 1)
    repo.commit("Require", {".agents/skillctl.yaml": "eval: {require_holdouts: true}\n"})
    repo.write(ports_skill(2) | {".agents/skillctl.yaml": None})
    assert skillctl("eval", "--base", "HEAD").code == 54


def test_a_hook_judges_the_index_and_a_diff_shows_no_secret(repo, skillctl):
    repo.add_evidence()
    skillctl("distill", "http-timeouts")
    assert skillctl("eval", "http-timeouts").code == 0
    (repo.root / ".agents/skills").mkdir()
    (repo.root / ".agents/candidates/http-timeouts").rename(repo.root / ".agents/skills/http-timeouts")
    repo.commit("Adopt")
    repo.add_holdout("http-timeouts", "wrong", "app/a.py", f"{fetcher('a')}KEY = '{TOKEN}'\n")
    assert skillctl("eval", "--staged").code == 0
    repo.git("add", "-A")
    run = skillctl("eval", "--staged")
    assert (run.code, "fail wrong" in run.out, TOKEN in run.text) == (54, True, False)


def test_draft_writes_cases_that_run(repo, skillctl, server):
    repo.write(ports_skill(12))
    run = skillctl("eval", "ports", "--draft")
    assert run.out.startswith("Drafted 12 cases"), run.text
    assert skillctl("screen", HOLDOUTS).code == 0
    assert result_of(skillctl("eval", "ports", "--format", "json"))["passed"] == 12
    assert "has cases already" in skillctl("eval", "ports", "--draft").err


def test_a_local_only_skill_reaches_no_remote_model(repo, skillctl, server, monkeypatch):
    meta = Meta("ports", "Use for a friend's manner.", origin={"kind": "person", "preset": "relationship"})
    repo.write(
        {f".agents/skills/ports/{path}": file.data for path, file in build_package(meta, "Hi", "").files.items()}
    )
    monkeypatch.setattr("skillctl.model.config.ModelConfig.is_on_this_machine", False)
    assert skillctl("eval", "ports", "--draft").code == skillctl("correct", "ports", "Be brief").code == 52
    repo.write(port_cases(5))
    assert (skillctl("eval", "ports").code, server.calls) == (52, [])
    monkeypatch.setenv("SKILLCTL_ALLOW_REMOTE_MODEL", "1")
    assert skillctl("eval", "ports").code == 54


def test_a_standard_case_with_a_binary_input_is_left_out_and_says_so(repo, skillctl):
    case = {"id": 1, "prompt": "Sum it", "expected_output": "A total", "files": ["evals/files/a.xlsx"]}
    files = {"evals.json": json.dumps({"evals": [case]}), "files/a.xlsx": b"PK\x03\x04\xff"}
    repo.write(ports_skill(1) | {f".agents/skills/ports/evals/{path}": data for path, data in files.items()})
    run = skillctl("eval", "ports")
    assert (run.code, "unevaluated" in run.out, "evals-1 is left out" in run.out) == (0, True, True)


def test_the_standard_file_is_read_as_other_tools_write_it():
    described = {"name": "total", "type": "custom", "description": "Gives a total"}
    evals = [
        {"prompt": "Sum it", "assertions": [described], "files": None, "expected_output": None},
        {"prompt": "Save it", "assertions": [{"type": "file_exists", "expected": "out.docx"}]},
    ]
    (case,), (note,) = read_spec_cases(Skill("sums", {EVALS_JSON: File(json.dumps({"evals": evals}).encode())}))
    assert (case.rubrics[0].criterion, note.startswith("evals-2 is left out")) == ("Gives a total", True)


def test_a_draft_says_when_it_is_too_small_and_drops_a_contradiction(repo, skillctl, server):
    repo.write(ports_skill(2))
    model, both_ways = server.script, {"should_select": ["Which port?"], "near_misses": ["which port"]}
    server.script = lambda call: both_ways if "near_misses" in call.wants else model(call)
    run = skillctl("eval", "ports", "--draft")
    assert (run.code, "only 2 usable tasks" in run.err, "trigger-" in run.out) == (0, True, False)


def test_a_hook_loads_no_engine_for_a_skill_without_holdouts(repo):
    repo.write(ports_skill(1))
    repo.git("add", "-A")
    command = [sys.executable, "-X", "importtime", "-m", "skillctl", "eval", "--staged"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert [
        name for name in ("skillctl.learn.distill", "skillctl.checks.screen", "skillctl.model") if name in imported
    ] == []


def test_a_bare_array_holds_the_same_cases():
    def read(text):
        return read_spec_cases(Skill("sums", {EVALS_JSON: File(text.encode())}))

    case = {"id": 1, "assertions": [{"id": "1.1", "text": "Says 4"}]}
    wanted = read(json.dumps({"evals": [{**case, "prompt": "2 + 2"}]}))
    assert len(wanted[0]) == 1
    assert read(json.dumps([{**case, "prompt": "2 + 2"}])) == wanted
    assert read("\ufeff\r\n" + json.dumps([{**case, "task": "2 + 2"}])) == wanted
    with pytest.raises(BadInput, match=r"evals\.json:3: .*lacks prompt"):
        read('[\n{"prompt": "a"},\n{"id": 2}\n]')
