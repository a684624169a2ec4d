"""The `skillctl expand` command."""

from dataclasses import asdict
from pathlib import Path

import click

from skillctl._core.findings import Exit
from skillctl._core.text import counted
from skillctl.cli._shared import options, output


@click.command("expand")
@click.option(
    "--out", metavar="DIR", required=True, type=click.Path(file_okay=False, path_type=Path), help="Where to write."
)
@options.store
@click.option("--force", is_flag=True, help="Overwrite files that have other content.")
@options.output_format()
def command(out: Path, store: Path | None, force: bool) -> Exit:
    """Rebuild every SKILL.md from the store alone, byte for byte.

    \b
    Examples:
      skillctl expand --out ../expanded
      skillctl expand --store ~/skills-store --out ../expanded
    """
    from skillctl.library.compress.expand import expand_all
    from skillctl.library.library import stored_library

    totals, kept = expand_all(stored_library(store, output.progress), out, force=force, progress=output.progress)
    output.result(asdict(totals), f"Wrote {counted(totals.skills, 'skill')} to {out}.")
    if kept:
        output.note(f"The overwritten files are kept in {kept}")
    return Exit.OK
