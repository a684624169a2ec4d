"""The `skillctl receipt` command."""

from pathlib import Path

import click

from skillctl._core.errors import WrongUsage
from skillctl.cli._shared import options, output, recording


@click.group("receipt")
def command() -> None:
    """Record a fix as evidence for a skill.

    \b
    Examples:
      skillctl receipt add http-timeouts --commit HEAD --validator "ruff check --select S113"
    """


@command.command("add")
@options.skill_name
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--commit", "revision", metavar="REV", help="The commit that made the fix.")
@click.option("--staged", is_flag=True, help="The fix is in the index.")
@click.option("--pr", "pull", metavar="NUMBER", type=click.IntRange(1), help="The pull request whose review asked.")
@click.option("--comment", "comments", metavar="ID", type=int, multiple=True, help="With --pr: only this thread.")
@recording.evidence_options
@click.option(
    "--unchanged",
    metavar="PATH",
    type=click.Path(path_type=Path),
    multiple=True,
    help="A file that the fix must leave alone, to record as a counter-example.",
)
@options.output_format()
def add(
    name: str,
    paths: tuple[Path, ...],
    revision: str | None,
    staged: bool,
    pull: int | None,
    comments: tuple[int, ...],
    correction: str | None,
    validator: str | None,
    limitation: str | None,
    max_files: int | None,
    dry_run: bool,
    unchanged: tuple[Path, ...],
) -> None:
    """Record a fix from a commit, a pull request or the index.

    Each edited file becomes a receipt or, for about one in three, a holdout. Similar files that didn't need the fix
    are added as files that must stay unchanged. PATHs narrow a change that also did other things. Without a source,
    the fix is what is staged, or else the last commit.

    \b
    Examples:
      skillctl receipt add http-timeouts --commit 4ee538e --validator "ruff check --select S113 {files}"
      skillctl receipt add http-timeouts app/ --staged --correction "Every outgoing request needs a timeout."
      skillctl receipt add http-timeouts --pr 412
    """
    from skillctl._core.repository import open_project
    from skillctl.learn.mine import receipt_add as story
    from skillctl.learn.mine.record import RecordOptions

    if (revision is not None) + staged + (pull is not None) > 1:
        raise WrongUsage("a fix has one source", "Give only one of --commit, --staged and --pr.")
    if comments and pull is None:
        raise WrongUsage("--comment needs a pull request", "Add --pr NUMBER.")
    project = open_project()
    under = [project.relative(path) for path in paths]
    if pull is not None:
        found = story.from_pull(project, recording.github_of(project), pull, under, comments)
    elif staged or (revision is None and story.has_staged_work(project)):
        found = story.from_index(project, under)
    else:
        found = story.from_commit(project, "HEAD" if revision is None else revision, under)
    request = RecordOptions(name, correction, validator, limitation, max_files, dry_run)
    recorded = story.add_receipts(project, request, found, [project.relative(path) for path in unchanged])
    output.result(recording.as_json(recorded), recording.as_text(recorded, found.label, dry_run=dry_run))
    recording.explain(recorded, request)
