"""The `skillctl review` command."""

import click

from skillctl._core.findings import Exit, Severity
from skillctl.cli._shared import options, output


@click.command("review")
@click.option("--base", metavar="REV", help="What the change will be merged into.  [default: the default branch]")
@options.output_format("markdown")
def command(base: str | None) -> Exit:
    """Show what a change does to the behaviour of skills.

    Compares the work tree with the point where it left REV, and prints Markdown. It fails if the change breaks REV's
    file holdouts, or what REV's settings ask of `screen` and `check`. It needs no key and no network.

    \b
    Examples:
      skillctl review --base main
      skillctl review --base origin/main >> "$GITHUB_STEP_SUMMARY"
    """
    from skillctl._core.repository import open_project
    from skillctl.proposals.review.as_json import review_json
    from skillctl.proposals.review.markdown import render_review
    from skillctl.proposals.review.run import review

    project = open_project()
    revision = (project.default_commit() or "HEAD") if base is None else base
    found = review(project, revision, output.progress)
    output.result(review_json(found), render_review(found))
    # With stdout sent to a summary, the log would otherwise not say why the step failed.
    output.warn(finding for finding in found.findings if finding.severity is Severity.ERROR)
    return found.code
