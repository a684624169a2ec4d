"""The `skillctl macro` command."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import BinaryIO

import click

from skillctl._core.errors import WrongUsage
from skillctl._core.findings import Exit
from skillctl._core.text import counted, decode, plain
from skillctl.cli._shared import options, output
from skillctl.cli._shared.proposing import print_notes, sent_json, sent_text

_MOST_NAMES = 20


@click.group("macro", invoke_without_command=True)
@options.output_format()
@click.pass_context
def command(context: click.Context) -> Exit:
    """List and show macros, or change one in every skill.

    A macro is a run of steps that several skills share.

    \b
    Examples:
      skillctl macro list
      skillctl macro show 4faedb3ce7 --level contract
      skillctl macro edit 4faedb3ce7
    """
    return Exit.OK if context.invoked_subcommand else _list(None, None)


@command.command("list")
@options.store_and_skills
@options.output_format()
def list_command(store: Path | None, skills: Path | None) -> Exit:
    """List the macros, those that save most tokens first."""
    return _list(store, skills)


@command.command("show")
@click.argument("macro")
@click.option(
    "--level",
    type=click.Choice(["name", "contract", "outline", "source"]),
    default="source",
    help="How much to show. [default: source]",
)
@click.option("--skill", metavar="DIR", help="Fill the slots as this skill does.")
@options.store_and_skills
@options.output_format()
def show_command(macro: str, level: str, skill: str | None, store: Path | None, skills: Path | None) -> Exit:
    """Print a macro, with {{slot1}} and so on where its copies differ."""
    from skillctl.library.compress.expand import expand_one, find_macro
    from skillctl.library.compress.levels import Level
    from skillctl.library.library import open_library
    from skillctl.library.overview import summarize_macro

    library = open_library(store, skills, output.progress)
    library.refresh(settle=True)
    found = library.read(lambda database: summarize_macro(database, find_macro(database, macro)))
    text = library.read(lambda database: expand_one(database, macro, skill, Level[level.upper()]))
    output.result(asdict(found) | {"level": level, "text": text}, text)
    more = ", ..." if len(found.skills) > _MOST_NAMES else ""
    output.note(f"Used by {counted(len(found.skills), 'skill')}: {', '.join(found.skills[:_MOST_NAMES])}{more}")
    return Exit.OK


@command.command("edit")
@click.argument("macro")
@click.option("--from", "source", metavar="FILE", type=click.File("rb"), help="The new text; - reads stdin.")
@click.option("--dry-run", is_flag=True, help="Print the pull request, and send nothing.")
@click.option("--unproven", is_flag=True, help="Go on though holdouts fail or can't run, and open a draft.")
@options.output_format()
def edit_command(macro: str, source: BinaryIO | None, dry_run: bool, unproven: bool) -> Exit:
    """Change a macro in every skill that uses it, as one pull request.

    Opens your editor unless --from is given. Pinned skills are left out. Exits 54 if a skill's holdouts fail.

    \b
    Example:
      skillctl macro show 4faedb3ce7 > macro.md
      skillctl macro edit 4faedb3ce7 --from macro.md
    """
    from skillctl._core.repository import open_project
    from skillctl.cli._shared.evaluations import describe_evaluation
    from skillctl.proposals import branches
    from skillctl.proposals.edit import macro as macros
    from skillctl.proposals.pull_requests import ProposalOutcome, PublishFailed, SendResult, build_tree, send

    if source is None and not sys.stdin.isatty():
        raise WrongUsage("there is no terminal to edit in", "Give the new text with --from FILE.")
    project = open_project()
    base = branches.fetch_base(project)
    adopted = macros.adopted_macro(project, base, macro, output.progress)
    if source is None:
        text = _edited(macros.open_draft(project, adopted.macro))
    else:
        given = decode(source.read(), str(getattr(source, "name", "stdin")))
        text = macros.with_pending_edit(project, adopted.macro, given)
        if text.split() != plain(given).split():
            output.note("Your earlier edit is not merged yet, so it stays in the proposal.")
    edit = macros.edit_macro(project, adopted, text)
    evaluations = macros.evaluate_edit(project, edit, output.progress, output.note)
    for line in [
        *map(describe_evaluation, evaluations),
        *(f"{name}: pinned, so left as it is" for name in edit.pinned),
    ]:
        output.note(line)
    proposal = macros.build_proposal(edit, evaluations, unproven=unproven)
    if dry_run:
        sent = SendResult(
            proposal.name, ProposalOutcome.READY, draft=proposal.draft, paths=build_tree(project, proposal, base)[1]
        )
    else:
        try:
            sent = send(project, proposal, base)
        except PublishFailed:
            macros.record_proposed(project, adopted.macro, text)
            raise
        macros.record_proposed(project, adopted.macro, text)
    details = {"skills": [e.as_json() for e in evaluations], "pinned": edit.pinned, "body": proposal.body}
    preview = f"# {proposal.title}\n\n{proposal.body}\n" if dry_run else ""
    output.result(sent_json(sent) | details, preview + sent_text(sent))
    print_notes(sent)
    return Exit.OK


def _list(store: Path | None, skills: Path | None) -> Exit:
    from skillctl.library.library import open_library
    from skillctl.library.overview import summarize_macros

    library = open_library(store, skills, output.progress)
    library.refresh(settle=True)
    output.warn(library.warnings)
    found, evidence = library.read(summarize_macros), library.feedback()
    rows = [f"{r.id}  {len(r.skills):6,}  {r.tokens_saved:12,}  {evidence.risk(r.id):4.2f}  {r.title}" for r in found]
    table = "\n".join(["id          skills  tokens saved  risk  title", *rows])
    data = [asdict(macro) | {"risk": evidence.risk(macro.id)} for macro in found]
    output.result({"macros": data}, table if found else "The skills share no macro.")
    return Exit.OK


def _edited(draft: Path) -> str:
    click.edit(filename=str(draft))
    output.note(f"Your text stays in {draft}, and the next edit starts from it.")
    return decode(draft.read_bytes(), str(draft))
