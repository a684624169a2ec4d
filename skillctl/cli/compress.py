"""The `skillctl compress` command."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from skillctl._core.errors import WrongUsage
from skillctl._core.findings import Exit
from skillctl._core.text import counted
from skillctl.cli._shared import options, output
from skillctl.cli._shared.proposing import print_notes, sending_options, sent_json, sent_text

if TYPE_CHECKING:
    from skillctl.library.database import Totals


@click.command("compress")
@options.store_and_skills
@click.option("--full", is_flag=True, help="Mine the whole library again, instead of taking in what changed.")
@click.option("--check", is_flag=True, help="Exit 1 if the catalog is out of date, and don't write it.")
@click.option("--propose", is_flag=True, help="Open a pull request if the default branch's catalog is out of date.")
@sending_options
@options.output_format()
def command(
    store: Path | None, skills: Path | None, full: bool, check: bool, propose: bool, automatic: bool, gate: str | None
) -> Exit:
    """Find macros, the steps that skills share, and build the store.

    Skills are never rewritten. In a repository, and without --store, it also lists any near-duplicates and drifted
    copies in the catalog, .agents/library/README.md.

    \b
    Examples:
      skillctl compress
      skillctl compress --propose
      skillctl compress --skills ~/skills --store ~/skills-store
    """
    from skillctl.library.database import Database
    from skillctl.library.library import open_library

    if propose and (store or skills or check):
        raise WrongUsage("--propose works on the default branch alone", "Leave out --store, --skills and --check.")
    if propose:
        return _propose(automatic, gate)
    library = open_library(store, skills, output.progress)
    if check:
        library.require_project("--check")
    library.refresh(settle=True, full=full)
    output.warn(library.warnings)
    totals = library.read(Database.totals)
    data = asdict(totals) | {"findings": [finding.as_json() for finding in library.warnings]}
    if library.project is None or (store and not check):
        output.result(data, _describe(totals))
        return Exit.OK

    from skillctl.library.catalog import CATALOG
    from skillctl.proposals.library_catalog import update_catalog

    was_stale = update_catalog(library, library.project, write=not check)
    said = f"\n{CATALOG} is out of date." if check else f"\nWrote {CATALOG}."
    output.result(data | {"catalog_changed": was_stale}, _describe(totals) + (said if was_stale else ""))
    if was_stale:
        output.next_step("skillctl compress" if check else "commit the catalog; `skillctl macro list` shows the macros")
    return Exit.FAILED if check and was_stale else Exit.OK


def _propose(automatic: bool, gate: str | None) -> Exit:
    from skillctl._core.repository import open_project
    from skillctl.proposals.library_catalog import propose_catalog

    totals, sent = propose_catalog(open_project(), automatic=automatic, gate=gate, progress=output.progress)
    output.result(asdict(totals) | {"proposal": sent_json(sent)}, f"{_describe(totals)}\n{sent_text(sent)}")
    print_notes(sent)
    return Exit.OK


def _describe(totals: "Totals") -> str:
    found = f"{counted(totals.skills, 'skill')}, {counted(totals.macros, 'macro')}"
    return f"{found}: {totals.tokens_before:,} tokens stored as {totals.tokens_after:,} (ratio {totals.ratio:.2f})."
