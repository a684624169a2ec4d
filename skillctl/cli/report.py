"""The `skillctl report` command."""

from pathlib import Path

import click

from skillctl._core import layout
from skillctl._core.repository import open_project
from skillctl._core.text import counted
from skillctl.cli._shared import options, output

_DEFAULT = f"{layout.LOCAL}/report.html"


@click.command("report")
@click.option(
    "--out", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path), help=f"The page.  [default: {_DEFAULT}]"
)
@options.output_format()
def command(out: Path | None) -> None:
    """Write one self-contained HTML page about the library.

    It shows what needs attention, then each skill's owner, age, use, findings, upstream state and proof.

    \b
    Example:
      skillctl report --out skills.html
    """
    from skillctl._core.atomic import private_path, write_file
    from skillctl.proposals.report.page import render, survey

    project = open_project()
    found = survey(project, output.progress)
    with project.locked():
        page = out.resolve() if out else private_path(project.root, _DEFAULT)
        write_file(page, render(found).encode(errors="replace"))
    output.result(
        {"path": str(page), "skills": len(found.rows)}, f"Wrote {counted(len(found.rows), 'skill')} to {page}"
    )
    output.next_step(f"open {page.as_uri()}")
