"""Rules run outside the sandbox, so none may run code, hang skillctl or fill the memory."""

import json

import pytest

from skillctl._core.errors import BadInput
from skillctl.skills.fix.engine import fix_text
from skillctl.skills.fix.text.storage import load_rules
from tests.fixes import apply_text_rules, syntax_rule

PAYLOAD = "$(touch made) `touch made` {0.__class__} %(a)s \\g<0> __import__('os').remove('other')"
SLOW = {
    "backtracking": ([{"match": "«:line» " * 12 + "«^»!"}], "! " * 300),
    "blank lines": ([{"replace": "\n" * 400_000 + "!"}, {"match": "!", "replace": "«paragraph»"}], "old"),
    "fences": ([{"replace": "~" * 400_000 + "` !"}, {"match": "!", "when": [{"region": "code"}]}], "old"),
    "globs": ([{"when": [{"path": "|".join(f"*{number}?" for number in range(300_000))}]}], "old"),
}


def run(rules, text):
    entries = [{"id": f"r{number}", "match": "old", "replace": "new", **rule} for number, rule in enumerate(rules)]
    return apply_text_rules(load_rules(json.dumps({"rules": entries}).encode(), "rules.json"), "file", text)


def test_code_in_a_rule_stays_text():
    assert run([{"replace": PAYLOAD, "when": [{"path": "*|../*"}]}], "old").text == PAYLOAD


@pytest.mark.parametrize("name", SLOW)
def test_slow_rules_are_stopped(name, monkeypatch):
    monkeypatch.setattr("skillctl.skills.fix.text.clock.SECONDS_PER_FILE", 0.2)
    rules, text = SLOW[name]
    result = run(rules, text)
    assert (result.text, result.problem) == (text, "the rules ran out of time")


@pytest.mark.parametrize(
    "rule",
    [
        {"match": "«top»«a:word»", "replace": "«a»" * 1000},
        {"match": "«top»«a:word»", "when": [{"file": "«match»" * 1000}]},
    ],
)
def test_rules_cannot_fill_the_memory(rule):
    assert "too large" in run([rule], "x" * 30_000).problem


def test_a_guard_that_spells_a_slot_is_taken_literally():
    assert run([{"when": [{"line": "««path» «path»"}]}], "old «path» file").text == "new «path» file"


def test_an_id_cannot_steer_the_terminal():
    with pytest.raises(BadInput) as refusal:
        run([{"id": "\x1b[2J"}], "old")
    assert "\x1b" not in str(refusal.value)


def test_a_repositorys_ast_grep_settings_are_not_read(tmp_path, monkeypatch):
    """They can name a library to load, and the temporary directory may lie within the repository."""
    (tmp_path / "sgconfig.yml").write_text("customLanguages: {x: {libraryPath: missing.so, extensions: [x]}}\n")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    assert fix_text([syntax_rule("python", "f()", "g()")], "a.py", "f()\n").text == "g()\n"
