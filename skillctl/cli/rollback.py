import click

from skillctl.base.findings import Exit
from skillctl.cli import options
from skillctl.outside.project import open_project


@click.command("rollback")
@options.skill_name
@click.option("--to", "number", metavar="N", type=click.IntRange(min=1), required=True, help="The version to restore.")
@click.option("--unproposed", is_flag=True, help="Where an adopted version has the same number, take the local one.")
@options.output_format()
def command(name: str, number: int, unproposed: bool) -> Exit:
    """Restore an earlier version, as the next one.

    \b
    Example:
      skillctl rollback http-timeouts --to 2
    """
    from skillctl.cli.versions import rerun_holdouts
    from skillctl.upkeep.restore import rollback

    project = open_project()
    return rerun_holdouts(project, rollback(project, name, number, unproposed=unproposed))
