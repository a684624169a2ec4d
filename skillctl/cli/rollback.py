"""The `skillctl rollback` command."""

import click

from skillctl._core.errors import WrongUsage
from skillctl._core.findings import Exit
from skillctl._core.repository import open_project
from skillctl.cli._shared import options


@click.command("rollback")
@options.skill_name
@click.option("--to", "number", metavar="N", type=click.IntRange(min=1), help="The version to restore.")
@click.option("--commit", metavar="REV", help="Restore the skill as this commit has it, instead of by number.")
@click.option("--unproposed", is_flag=True, help="Where an adopted version has the same number, take the local one.")
@options.output_format()
def command(name: str, number: int | None, commit: str | None, unproposed: bool) -> Exit:
    """Restore an earlier version, as the next one.

    \b
    Examples:
      skillctl rollback http-timeouts --to 2
      skillctl rollback http-timeouts --commit 5e0c41d7
    """
    from skillctl.cli._shared.candidates import rerun_holdouts
    from skillctl.proposals.edit.rollback import rollback, rollback_to_commit

    if number is not None and commit is None:
        project = open_project()
        return rerun_holdouts(project, rollback(project, name, number, unproposed=unproposed))
    if commit is not None and number is None and not unproposed:
        project = open_project()
        return rerun_holdouts(project, rollback_to_commit(project, name, commit))
    remedy = f"Give either --to N, which may take --unproposed, or --commit REV. `skillctl log {name}` lists both."
    raise WrongUsage("say what to restore", remedy)
