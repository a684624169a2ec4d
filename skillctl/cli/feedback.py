"""The `skillctl feedback` command."""

import click

from skillctl._core.findings import Exit
from skillctl.cli._shared import options, output


@click.command("feedback")
@click.argument("macro")
@click.option("--kind", metavar="LABEL", default="", help="The kind of task, as `context` gave it. By default all.")
@click.option("--task", metavar="TEXT", help="Work out the kind from the task, which is not stored.")
@click.option("--expanded", is_flag=True, help="More of the macro was needed than `context` gave.")
@click.option("--verifier-failed", is_flag=True, help="The macro's check failed.")
@click.option("--repair-cost", metavar="N", type=int, default=0, help="Extra steps that it took to put things right.")
@options.output_format()
def command(macro: str, kind: str, task: str | None, expanded: bool, verifier_failed: bool, repair_cost: int) -> Exit:
    """Record how a macro served in one task.

    Without a flag it records a good use. Bad ones raise the macro's level of detail for that kind of task, and in
    the end split or retire it. Each use is a new file under .agents/library/feedback/, to commit like any other.

    \b
    Examples:
      skillctl feedback 4faedb3ce7
      skillctl feedback 4faedb3ce7 --kind deploy-orders --expanded --repair-cost 2
    """
    from skillctl._core.repository import open_project
    from skillctl.library.compress.feedback import Event
    from skillctl.library.library import project_library

    library = project_library(open_project(), progress=output.progress)
    library.refresh()
    recorded = library.record_feedback(Event(macro, kind, expanded, verifier_failed, repair_cost), task)
    output.result(recorded.as_json(), str(recorded))
    if recorded.state != "active":
        output.next_step("skillctl compress")
    return Exit.OK
