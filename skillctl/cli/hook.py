"""The `skillctl hook` command."""

import click

from skillctl._core.findings import Exit
from skillctl.cli import check, eval, screen
from skillctl.cli._shared import options, output


@click.command("hook")
@options.output_format()
@click.pass_context
def command(context: click.Context) -> Exit:
    """Screen, check and evaluate what is being committed.

    Does what `screen --staged`, `check --staged` and `eval --staged` do, in that order and in one process. It stops at
    the first that fails, and exits as that one would.

    \b
    Examples:
      skillctl hook
    """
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
