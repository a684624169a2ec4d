"""The `skillctl hook` command."""

import json
import os
import sys

import click

from skillctl._core.findings import Exit
from skillctl.cli._shared import options, output


@click.command("hook")
@click.option("--host", metavar="HOST", help="Answer this agent host's event on stdin instead. Always exits 0.")
@options.output_format()
@click.pass_context
def command(context: click.Context, host: str | None) -> Exit:
    """Screen, check and evaluate what is being committed.

    Does what `screen --staged`, `check --staged` and `eval --staged` do, in that order and in one process. It stops at
    the first that fails, and exits as that one would.

    With --host, it is the command that `install --hooks` registers with an agent host.

    \b
    Examples:
      skillctl hook
      skillctl hook --host claude-code < event.json
    """
    if host is not None:
        _answer(host)
        return Exit.OK
    from skillctl.cli import check, eval, screen

    code, arguments = Exit.OK, ["--staged", "--format", output.chosen_format()]
    steps = [screen.command, check.command, eval.command]
    with output.in_steps():
        while steps and not code:
            step = steps.pop(0)
            with step.make_context(step.name, list(arguments), parent=context) as own:
                code = step.invoke(own)
    if steps:
        output.note(f"{' and '.join(str(step.name) for step in steps)} will run once this is fixed.")
    return code


def _answer(host: str) -> None:
    """Answer a host's event. A host takes a failed hook for an objection, so a failure only goes to stderr."""
    os.environ["GIT_NO_LAZY_FETCH"] = "1"  # a partial clone would go to the network for what it lacks
    os.environ["RUST_LIB_BACKTRACE"] = "0"  # under RUST_BACKTRACE, ast-grep spends 50 ms on an error that is expected
    try:
        from skillctl.setup.hooks.respond import respond

        answer = respond(host, json.loads(sys.stdin.buffer.read()))
    except BaseException as error:  # a panic in a Rust extension is no `Exception`
        answer = None
        output.note(f"skillctl did nothing: {type(error).__name__}: {error}")
    if answer:
        click.echo(json.dumps(answer))
    else:
        output.result({})
