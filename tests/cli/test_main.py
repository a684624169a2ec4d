import os
import signal
import subprocess
import sys

import click
import pytest

from skillctl.cli._shared import output
from skillctl.cli.main import root

SKILLCTL = [sys.executable, "-m", "skillctl"]


def leaves(command=root, path=()):
    if not isinstance(command, click.Group):
        yield path, command
        return
    context = click.Context(command)
    for name in command.list_commands(context):
        yield from leaves(command.get_command(context, name), (*path, name))


@pytest.mark.parametrize(("path", "command"), [pytest.param(*leaf, id=" ".join(leaf[0])) for leaf in leaves()])
def test_every_command_has_an_example_and_answers_in_json(skillctl, path, command):
    assert f"skillctl {' '.join(path)}" in command.help + root.get_command(None, path[0]).help
    assert any("--format" in parameter.opts for parameter in command.params)
    run = skillctl(*path, "--format", "json", "--no-such-flag")
    assert (run.code, run.json["error"]["code"]) == (2, 2)


def test_help_is_grouped_and_loads_nothing_heavy():
    done = subprocess.run([sys.executable, "-X", "importtime", *SKILLCTL[1:], "--help"], capture_output=True, text=True)
    assert done.stdout.index("Daily use:\n  check") < done.stdout.index("Set up:")
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert not loaded & {"openai", "networkx", "jsonschema", "git", "tantivy", "kingfisher_sdk", "mcp", "jinja2"}


def test_a_misspelt_command_gets_a_suggestion(skillctl):
    run = skillctl("distil")
    assert (run.code, "distill" in run.err) == (2, True)


def test_outside_a_repository_the_cause_is_named(skillctl, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = skillctl("status")
    assert (run.code, run.out, "not a git repository" in run.err) == (1, "", True)


def test_the_shell_completes_commands():
    words = {"_SKILLCTL_COMPLETE": "bash_complete", "COMP_WORDS": "skillctl ro", "COMP_CWORD": "1"}
    assert subprocess.run(SKILLCTL, env=os.environ | words, capture_output=True).stdout == b"plain,rollback\n"


def test_a_closed_pipe_is_no_traceback(repo):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*SKILLCTL, "status", "--format", "json"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode != 0, done.stderr) == (True, b"")


def test_ctrl_c_is_no_traceback(repo):
    repo.commit("Add", {"a.txt": "one\n"})
    repo.commit("Count on from one", {"a.txt": "two\n"})
    done = subprocess.run(
        [*SKILLCTL, "receipt", "add", "a", "--validator", "kill -INT $PPID"],
        capture_output=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits "ignore"
    )
    assert (done.returncode, done.stderr.strip()) == (130, b"Stopped.")


def test_text_outside_the_terminals_encoding_is_no_traceback(repo):
    done = subprocess.run(
        [*SKILLCTL, "new", "发布"], env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True
    )
    assert done.returncode == 0, done.stderr


def test_colour_is_for_terminals_and_no_color_turns_it_off(capsys, monkeypatch):
    def printed(color):
        with click.Context(root, color=color):
            output.next_step("go on")
        return capsys.readouterr().err

    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[" in printed(color=True)
    assert printed(color=None) == "Next: go on\n"
    monkeypatch.setenv("NO_COLOR", "1")
    assert printed(color=True) == "Next: go on\n"


def test_text_steers_neither_the_terminal_nor_the_runner(capsys, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    output.note("a\x1b[2J\n  ::add-mask::x\r::error::y ##[group]z")
    assert capsys.readouterr().err == "a\\x1b[2J\n  : :add-mask::x\\r::error::y ## [group]z\n"


def test_an_argument_that_is_not_text_is_no_traceback(repo, skillctl):
    run = skillctl("new", "a", "--description", os.fsdecode(b"caf\xe9"))
    assert (run.code, "not UTF-8" in run.err) == (1, True)
