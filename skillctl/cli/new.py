"""The `skillctl new` command."""

import os
from dataclasses import asdict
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
    "sources",
    multiple=True,
    metavar="SOURCE",
    help="Import a skill's directory; a file such as AGENTS.md or a Cursor rule; or a git remote, as URL@REF.",
)
@click.option(
    "--section",
    "sections",
    metavar="HEADING",
    multiple=True,
    help="With --from FILE: import only this section. Repeatable.",
)
@click.option("--path", metavar="DIR", help="With --from URL@REF: the skill's directory there. [default: by NAME]")
@options.output_format()
def command(
    name: str, description: str | None, sources: tuple[str, ...], sections: tuple[str, ...], path: str | None
) -> None:
    """Start a candidate by hand, or import one.

    \b
    Examples:
      skillctl new release-notes --description "Writes release notes. Use when cutting a release."
      skillctl new pdf --from ../other-skills/pdf
      skillctl new testing --from AGENTS.md --section Testing
      skillctl new pdf --from https://github.com/anthropics/skills@main --path skills/pdf
    """
    from skillctl.proposals.candidates import live_candidate
    from skillctl.proposals.upstream.remote import is_remote, without_credentials

    if len(sources) > 1:
        raise WrongUsage("--from takes one source", "Import each under a name of its own.")
    source = sources[0] if sources else None
    local = Path(source) if source is not None and os.path.exists(source) else None  # noqa: PTH110 - any text is asked
    if source is not None and local is None and not is_remote(source):
        raise WrongUsage(f"--from {without_credentials(source)} does not exist", "Give a directory, a file or URL@REF.")
    if sections and not (local and not local.is_dir()):
        raise WrongUsage("--section is a part of a file", "Add --from FILE.")
    if path is not None and (source is None or local):
        raise WrongUsage("--path is a directory in a git remote", "Add --from URL@REF.")
    project = open_project()
    replaced = live_candidate(project, name)
    if source and local is None:
        _import_remote(project, name, source, path, description)
    elif local and not local.is_dir():
        _import_file(project, name, local, sections, description)
    else:
        _start(project, name, local, description)
    if replaced:
        output.note(f"This replaces the earlier candidate. `skillctl log {name}` lists it, and `rollback` restores it.")


def _start(project: Project, name: str, source: Path | None, description: str | None) -> None:
    from skillctl.cli._shared.candidates import candidate_json, candidate_line
    from skillctl.proposals.edit.new import import_skill, start_skill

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


def _import_remote(project: Project, name: str, source: str, path: str | None, description: str | None) -> None:
    from skillctl.cli._shared.candidates import candidate_json, candidate_line
    from skillctl.proposals.upstream.importing import import_upstream

    candidate, pin, warnings = import_upstream(project, name, source, path, description)
    output.result({**candidate_json(candidate), "left_out": [], "upstream": asdict(pin)}, candidate_line(candidate))
    output.warn(warnings)
    output.next_step(f"read it, then `skillctl propose {name}`")


def _import_file(project: Project, name: str, file: Path, sections: tuple[str, ...], description: str | None) -> None:
    from skillctl.cli._shared.candidates import candidate_json, candidate_line
    from skillctl.proposals.edit.import_instructions import import_instructions

    imported = import_instructions(project, name, file, sections, description)
    data = {**candidate_json(imported.candidate), "left_out": [], "globs": list(imported.globs)}
    output.result(data, candidate_line(imported.candidate))
    if imported.is_description_guessed:
        output.note("The description is made from the text. Agents choose a skill by it, so improve it in meta.json.")
    if imported.other_keys:
        output.note(f"A skill has no place for these keys: {', '.join(imported.other_keys)}.")
    output.note(f"{file} is unchanged. Once the skill is adopted, remove from it what agents need not always read.")
    output.next_step(f"`skillctl check --fix` and `skillctl propose {name}`")
