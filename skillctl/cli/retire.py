"""The `skillctl retire` command."""

import click

from skillctl._core.repository import open_project
from skillctl.cli._shared import options, output


@click.command("retire")
@options.skill_name
@options.output_format()
def command(name: str) -> None:
    """Make a candidate that removes a skill.

    A candidate that was never adopted is discarded. `rollback` brings back either.

    \b
    Example:
      skillctl retire http-timeouts
    """
    from skillctl.proposals.edit.rollback import retire

    candidate = retire(open_project(), name)
    if candidate is None:
        output.result({"name": name, "discarded": True}, f"Discarded the candidate {name}, which was never adopted.")
        return
    output.result({"name": name, "discarded": False}, f"The candidate {name} now removes the skill.")
    output.next_step(f"skillctl propose {name}")
