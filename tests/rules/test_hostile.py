"""The shipped script runs outside the sandbox, so no rules.json may run code, reach other files or hang it."""

import ast
import json
import os
import subprocess
import sys

import pytest

from skillctl.rules.shipped import runtime_source

SHORT_LIMIT = runtime_source().replace(b"SECONDS_PER_FILE = 5.0", b"SECONDS_PER_FILE = 0.2")
# Runs the script, then prints each file that it opened and each way to run code that it used.
AUDITED = """
import atexit, json, runpy, sys
events = []
sys.addaudithook(lambda event, details: events.append([event, str(details[0]) if details else ""]))
atexit.register(lambda: print(json.dumps(list(events))))
sys.argv = ["scripts/fix.py", "file"]
runpy.run_path("scripts/fix.py", run_name="__main__")
"""


@pytest.fixture
def root(tmp_path):
    assert runtime_source() != SHORT_LIMIT
    (tmp_path / "scripts").mkdir()
    (tmp_path / "scripts/fix.py").write_bytes(SHORT_LIMIT)
    return tmp_path


def run(root, rules, text, arguments=("scripts/fix.py", "file")):
    if rules is not None:
        entries = [{"id": f"r{number}", "match": "old", "replace": "new", **rule} for number, rule in enumerate(rules)]
        (root / "scripts/rules.json").write_text(json.dumps({"rules": entries}))
    (root / "file").write_text(text, newline="")
    command = [sys.executable, "-I", "-S", *arguments]
    return subprocess.run(command, cwd=root, capture_output=True, text=True, check=False, timeout=60)


def test_the_script_has_no_way_to_run_text():
    nodes = list(ast.walk(ast.parse(runtime_source())))
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    assert not names & {"eval", "exec", "compile", "getattr", "__import__", "subprocess", "pickle", "importlib"}
    assert not attributes & {"format", "format_map", "system", "popen", "environ", "expand"}


def test_code_and_paths_in_rules_stay_text(root):
    (root / "other").write_text("old")
    payload = "$(touch made) `touch made` {0.__class__} %(a)s \\g<0> __import__('os').remove('other')"
    rule = {"replace": payload, "when": [{"path": "*|../*|other"}], "receipts": ["other"]}
    events = json.loads(run(root, [rule], "old", ("-c", AUDITED)).stdout)
    assert ((root / "file").read_text(), (root / "other").read_text()) == (payload, "old")
    assert sorted(path.name for path in root.iterdir()) == ["file", "other", "scripts"]
    assert not [event for event, _ in events if event.startswith(("subprocess", "socket", "os.system", "os.exec"))]
    assert not [path for event, path in events if event == "open" and path.endswith("other")]


SLOW = {
    "backtracking": ([{"match": "«:line» " * 12 + "«^»!"}], "! " * 300),
    "blank lines": ([{"replace": "\n" * 400_000 + "!"}, {"match": "!", "replace": "«paragraph»"}], "old"),
    "fences": ([{"replace": "~" * 400_000 + "` !"}, {"match": "!", "when": [{"region": "code"}]}], "old"),
    "globs": ([{"when": [{"path": "|".join(f"*{number}?" for number in range(300_000))}]}], "old"),
    "many rules": ([{}] * 40_000, "old"),
    "mixed line endings": ([{"match": "«^»k"}], "".join(f"k\r\n{n % 150}\n{n % 149}\n" for n in range(9000))),
}


@pytest.mark.parametrize("name", SLOW)
def test_slow_rules_are_stopped(root, name):
    rules, text = SLOW[name]
    assert "ran out of time" in run(root, rules, text).stderr
    assert (root / "file").read_bytes() == text.encode()


@pytest.mark.parametrize(
    "rule",
    [
        {"match": "«top»«a:word»", "replace": "«a»" * 1000},
        {"match": "«top»«a:word»", "when": [{"file": "«match»" * 1000}]},
    ],
)
def test_rules_cannot_fill_the_memory(root, rule):
    assert "too large" in run(root, [rule], "x" * 30_000).stderr


def test_a_guard_that_spells_a_slot_is_taken_literally(root):
    result = run(root, [{"when": [{"line": "««path» «path»"}]}], "old «path» file")
    assert (result.stderr, (root / "file").read_text()) == ("", "new «path» file")


def test_an_id_cannot_steer_the_terminal(root):
    result = run(root, [{"id": "\x1b[2J", "replace": "old old"}], "old")
    assert (result.returncode, "\x1b" in result.stderr) == (1, False)


def test_rules_that_never_end_are_not_read(root):
    os.mkfifo(root / "scripts/rules.json")
    assert "not a regular file" in run(root, None, "old").stderr
