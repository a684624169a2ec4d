"""`skillctl hook`"""

import click

from skillctl.base.findings import Exit
from skillctl.cli import check, eval, options, output, screen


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
    with output.in_steps():
        for step in (screen.command, check.command, eval.command):
            with step.make_context(step.name, list(arguments), parent=context) as own:
                code = step.invoke(own)
            if code:
                break
    return code
