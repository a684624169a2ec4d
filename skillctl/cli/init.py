"""The `skillctl init` command."""

import sys
from typing import TYPE_CHECKING

import click

from skillctl._core.repository import open_project
from skillctl.cli._shared import options, output

if TYPE_CHECKING:
    from skillctl.setup.init.plan import SetupEdit


@click.command("init")
@click.option(
    "--source", metavar="URL@SHA", help="Where hooks and CI install skillctl from.  [default: where this one came from]"
)
@click.option("--no-workflows", is_flag=True, help="Write no GitHub workflows.")
@click.option("--dry-run", is_flag=True, help="Print the changes, and write nothing.")
@options.output_format()
def command(source: str | None, no_workflows: bool, dry_run: bool) -> None:
    """Add the layout, hooks and workflows to a repository.

    It moves nothing, keeps your pre-commit config, and is safe to run again.

    \b
    Examples:
      skillctl init --dry-run
      skillctl init --no-workflows
    """
    from skillctl.setup.init.plan import carry_out, plan
    from skillctl.setup.init.source import parse_source

    given = None if source is None else parse_source(source)
    project = open_project()
    planned = plan(project, given, with_workflows=not no_workflows)
    if not dry_run:
        carry_out(project, planned)
    data = {
        "skills_dir": planned.skills_dir,
        "source": str(planned.source) if planned.source else None,
        "created": [edit.path for edit in planned.edits if edit.before is None],
        "updated": [edit.path for edit in planned.edits if edit.before is not None],
        "dry_run": dry_run,
        "warnings": planned.warnings,
        "approval": planned.approval,
    }
    lines = [_describe(edit, dry_run=dry_run) for edit in planned.edits] or ["Nothing to change."]
    output.result(data, "\n".join([*lines, f"Skills live in {planned.skills_dir}.", "", planned.approval]))
    for warning in planned.warnings:
        output.note(f"warning: {warning}")
    if planned.edits and not dry_run:
        _offer_hooks()
        output.next_step("run `pre-commit install`, and commit these files")


def _offer_hooks() -> None:
    from skillctl.cli import install

    question = "Have coding agents follow the skills as they work, through hooks and a list in AGENTS.md?"
    is_attended = sys.stdin.isatty() and sys.stderr.isatty() and output.chosen_format() == "text"
    if is_attended and click.confirm(question, err=True):
        click.get_current_context().invoke(install.command, hooks=True, index=True)
    else:
        output.note("To have coding agents follow the skills as they work, run `skillctl install --hooks --index`.")


def _describe(edit: "SetupEdit", *, dry_run: bool) -> str:
    from skillctl.skills.evidence.patches import make_patch

    if edit.before is None:
        return f"{'Would create' if dry_run else 'Created'} {edit.path}"
    if not dry_run:
        return f"Updated {edit.path}"
    return f"Would update {edit.path}\n{make_patch(edit.path, edit.before, edit.after).rstrip()}"
