"""The `skillctl new` command."""

from pathlib import Path

import click

from skillctl._core.repository import open_project
from skillctl._core.text import counted
from skillctl.cli._shared import options, output


@click.command("new")
@options.skill_name
@click.option("--description", metavar="TEXT", help="What the skill does, and when an agent should use it.")
@click.option(
    "--from",
    "source",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Import a plain skill, a package or a dot-skill package.",
)
@options.output_format()
def command(name: str, description: str | None, source: Path | None) -> None:
    """Start a candidate by hand, or import one.

    \b
    Examples:
      skillctl new release-notes --description "Writes release notes. Use when cutting a release."
      skillctl new pdf --from ../other-skills/pdf
    """
    from skillctl.cli._shared.candidates import candidate_json, candidate_line
    from skillctl.proposals.edit.new import import_skill, start_skill

    project = open_project()
    if source:
        candidate, left_out = import_skill(project, name, source, description)
    else:
        candidate, left_out = start_skill(project, name, description), []
    output.result({**candidate_json(candidate), "left_out": left_out}, candidate_line(candidate))
    if left_out:
        places = ", ".join(dict.fromkeys("".join(path.partition("/")[:2]) for path in left_out))
        output.note(f"Left out {counted(len(left_out), 'file')} that git ignores, or traces and old copies: {places}")
    edit = "" if source else "edit work.md and persona.md there, then "
    output.next_step(f"{edit}`skillctl check --fix` and `skillctl propose {name}`")
