"""The `skillctl new` command."""

from pathlib import Path

import click

from skillctl._core.errors import WrongUsage
from skillctl._core.repository import Project, open_project
from skillctl._core.text import counted
from skillctl.cli._shared import options, output


@click.command("new")
@options.skill_name
@click.option("--description", metavar="TEXT", help="What the skill does, and when an agent should use it.")
@click.option(
    "--from",
    "source",
    metavar="PATH",
    type=click.Path(exists=True, path_type=Path),
    help="Import a skill's directory, or a file such as CLAUDE.md, AGENTS.md, a Cursor rule or Copilot's instructions.",
)
@click.option("--section", metavar="HEADING", help="With --from FILE: import only this section.")
@options.output_format()
def command(name: str, description: str | None, source: Path | None, section: str | None) -> None:
    """Start a candidate by hand, or import one.

    \b
    Examples:
      skillctl new release-notes --description "Writes release notes. Use when cutting a release."
      skillctl new pdf --from ../other-skills/pdf
      skillctl new testing --from AGENTS.md --section Testing
    """
    from skillctl.cli._shared.candidates import candidate_json, candidate_line
    from skillctl.proposals.edit.new import import_skill, start_skill

    is_file = source is not None and not source.is_dir()
    if section is not None and not is_file:
        raise WrongUsage("--section is a part of a file", "Add --from FILE.")
    project = open_project()
    if source and is_file:
        _import_file(project, name, source, section, description)
        return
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


def _import_file(project: Project, name: str, file: Path, section: str | None, description: str | None) -> None:
    from skillctl.cli._shared.candidates import candidate_json, candidate_line
    from skillctl.proposals.edit.import_instructions import import_instructions

    imported = import_instructions(project, name, file, section, description)
    data = {**candidate_json(imported.candidate), "left_out": [], "globs": list(imported.globs)}
    output.result(data, candidate_line(imported.candidate))
    if imported.other_keys:
        output.note(f"A skill has no place for these keys: {', '.join(imported.other_keys)}.")
    output.note(f"{file} is unchanged. Once the skill is adopted, remove from it what agents need not always read.")
    output.next_step(f"`skillctl check --fix` and `skillctl propose {name}`")
