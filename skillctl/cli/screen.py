"""The `skillctl screen` command."""

from pathlib import Path

import click

from skillctl._core.errors import WrongUsage
from skillctl._core.findings import Exit
from skillctl.cli._shared import findings, options, output


@click.command("screen")
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path), metavar="[PATH]...")
@click.option("--staged", is_flag=True, help="Screen what is being committed.")
@click.option("--base", metavar="REV", help="Screen what changed since REV.")
@options.output_format(*findings.FORMATS)
def command(paths: tuple[Path, ...], staged: bool, base: str | None) -> Exit:
    """Refuse poor evidence, secrets and private transcripts.

    Without a PATH, screens .agents/ and the skills directory. Exits 51 for poor evidence, 52 for sensitive material,
    and 53 for a transcript or hidden reasoning.

    \b
    Examples:
      skillctl screen
      skillctl screen ~/Downloads/receipt.yaml
      skillctl screen --base origin/main --format github
    """
    from skillctl._core.repository import find_project, open_project
    from skillctl.checks.screen import targets
    from skillctl.checks.screen.findings import RULES

    if sum(map(bool, (paths, staged, base))) > 1:
        raise WrongUsage("PATH, --staged and --base each choose the files", "Give one of them.")
    if paths:
        screening = targets.screen_paths(paths, find_project(), output.progress)
    elif staged:
        screening = targets.screen_staged(open_project(), output.progress)
    elif base:
        screening = targets.screen_since(open_project(), base, output.progress)
    else:
        screening = targets.screen_project(open_project(), output.progress)
    descriptions = {rule.id: rule.summary for rule in RULES}
    return findings.print_findings(screening.findings, screening.checked, "file", descriptions=descriptions)
