import json
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillctl.setup.install import jsonc

CLAUDE, PLUGIN = ".claude/settings.json", ".opencode/plugins/skillctl.js"
THEIRS = '{"matcher": "Edit", "hooks": [{"type": "command", "command": "lint // \\"é\\" }"}]}'
SAVED = {
    "one line": '{"model":"opus"}',
    "tabs, no last line break": '{\n\t"model": "opus"\n}',
    "BOM and CRLF": '\ufeff{\r\n    "model": "opus"\r\n}\r\n',
    "comments": '// Ours.\n{\n  /* a, } */ "model": "opus" // the best\n  // "hooks": {}\n}\n// End\n',
    "only a comment inside": "{\n  // Nothing yet.\n}\n",
    "trailing commas": f'{{\n  "hooks": {{\n    "PostToolUse": [\n      {THEIRS},\n    ],\n  }},\n}}\n',
    "other hooks": f'{{"hooks": {{"Stop": [], "PostToolUse": [{THEIRS} // keep\n]}}, "n": 1.50}}\n',
}


def commands(text, event):
    groups = jsonc.parse(text, "").value["hooks"][event]
    return [handler["command"] for group in groups for handler in group["hooks"]]


def test_every_host_gets_hooks_once_and_loses_them_without_a_trace(repo, skillctl):
    assert skillctl("install", "--hooks", "--check").code == 1
    added = skillctl("install", "--hooks", "--format", "json").json["steps"]

    assert [step["path"] for step in added] == [CLAUDE, ".codex/hooks.json", ".gemini/settings.json", PLUGIN]
    assert repo.read(CLAUDE) == json.dumps(json.loads(repo.read(CLAUDE)), indent=2) + "\n"
    assert skillctl("install", "--hooks", "--check").code == 0
    assert skillctl("install", "--hooks", "--remove").code == 0
    assert sorted(path.name for path in repo.root.iterdir()) == [".git", "README.md"]


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_settings_come_back_to_the_byte(repo, skillctl, saved):
    repo.write({CLAUDE: saved})
    for _ in range(2):
        assert skillctl("install", "--hooks", "--host", "claude-code").code == 0

    text = repo.read(CLAUDE)
    for event in ("UserPromptSubmit", "PostToolUse"):
        assert sum("skillctl hook --host claude-code" in command for command in commands(text, event)) == 1
    assert ("\r\n" in saved) == ("\n" not in text.replace("\r\n", ""))
    skillctl("install", "--hooks", "--remove")
    assert repo.read(CLAUDE) == saved


def test_what_people_added_since_is_kept(repo, skillctl):
    ours = {"type": "command", "command": "uv run skillctl hook --host claude-code"}
    settings = {"hooks": {"PostToolUse": [{"hooks": [ours, {"command": "lint"}]}]}}
    repo.write({CLAUDE: json.dumps(settings)})

    skillctl("install", "--hooks", "--host", "claude-code")
    assert commands(repo.read(CLAUDE), "PostToolUse") == [ours["command"], "lint"]
    skillctl("install", "--hooks", "--remove")
    assert json.loads(repo.read(CLAUDE)) == {"hooks": {"PostToolUse": [{"hooks": [{"command": "lint"}]}]}}


@pytest.mark.parametrize("saved", ['{\n"a": 1 "b": 2}', '{\n"hooks": []}', "\n[]", '{"a":\n', "{}\n{}", b"\n\xff"])
def test_broken_settings_are_named_and_nothing_is_written(repo, skillctl, saved):
    repo.write({".gemini/settings.json": saved})

    run = skillctl("install", "--hooks")

    assert run.code == 1
    assert ".gemini/settings.json:2" in run.err
    assert not (repo.root / ".claude").exists()


def test_settings_outside_the_repository_are_not_written(repo, skillctl, tmp_path):
    (repo.root / ".claude").symlink_to(tmp_path)

    assert skillctl("install", "--hooks").code == 1
    assert not (tmp_path / "settings.json").exists()


def test_an_edited_plugin_is_kept(repo, skillctl):
    skillctl("install", "--hooks", "--host", "opencode")
    repo.write({PLUGIN: repo.read(PLUGIN) + "mine()\n"})

    assert skillctl("install", "--hooks", "--remove").code == 1
    assert repo.read(PLUGIN).endswith("mine()\n")
    assert skillctl("install", "--hooks", "--host", "opencode", "--force").code == 0
    assert "mine()" not in repo.read(PLUGIN)


@pytest.mark.skipif(os.name == "nt", reason="needs sh")
def test_the_command_is_silent_without_skillctl(repo, skillctl):
    skillctl("install", "--hooks", "--host", "claude-code")
    [command] = commands(repo.read(CLAUDE), "PostToolUse")

    run = subprocess.run(["/bin/sh", "-c", command], env={"PATH": str(repo.root / "none")}, capture_output=True)

    assert (run.returncode, run.stdout, run.stderr) == (0, b"", b"")


VALUES = st.recursive(st.text(',"/\\]} é') | st.integers(), lambda inner: st.lists(inner, max_size=3), max_leaves=5)


@given(st.dictionaries(st.text("ab/"), VALUES, min_size=1, max_size=4), st.sampled_from([None, 2, "\t"]), st.data())
def test_a_member_comes_and_goes_alone(value, indent, data):
    text = json.dumps(value, indent=indent).replace("\n", " // a, comment\n")
    longer = jsonc.appended(text, jsonc.parse(text, ""), "new", [1])
    root = jsonc.parse(longer, "")
    assert root.value == value | {"new": [1]}

    gone = data.draw(st.sampled_from(root.children))
    shorter = jsonc.removed(longer, root, gone)
    assert jsonc.parse(shorter, "").value == {key: item for key, item in root.value.items() if key != gone.key}


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_init_offers_the_hooks_and_asks_only_on_a_terminal(repo, skillctl):
    assert "skillctl install --hooks" in skillctl("init", "--no-workflows").err
    assert not (repo.root / CLAUDE).exists()

    keyboard, terminal = os.openpty()
    os.write(keyboard, b"y\n")
    subprocess.run([sys.executable, "-m", "skillctl", "init"], stdin=terminal, stderr=terminal, check=True)
    os.close(keyboard)
    os.close(terminal)

    assert commands(repo.read(CLAUDE), "PostToolUse")
    assert (repo.root / "AGENTS.md").exists()
