"""The `skillctl check` command."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from skillctl._core.errors import WrongUsage
from skillctl._core.findings import Exit
from skillctl._core.text import counted
from skillctl.cli._shared import options, output
from skillctl.cli._shared.findings import FORMATS, print_findings

if TYPE_CHECKING:
    from skillctl.checks.lint.fix import AppliedFixes
    from skillctl.checks.lint.run import CheckOutcome

_MOST_LINES_SHOWN = 20


@click.command("check")
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path), metavar="[PATH]...")
@click.option("--fix", is_flag=True, help="Make the small repairs that are safe, and regenerate packages.")
@click.option("--staged", is_flag=True, help="Judge the skills that the commit touches, as the index has them.")
@click.option("--base", metavar="REV", help="Judge the skills that have changed since the branch left REV.")
@click.option("--update-baseline", is_flag=True, help="Excuse today's findings, so that only new ones are reported.")
@options.output_format(*FORMATS)
def command(paths: tuple[Path, ...], fix: bool, staged: bool, base: str | None, update_baseline: bool) -> Exit:
    """Validate skills against the specification and your hosts.

    A PATH is a directory of skills at any depth, one skill, or a file in one, in a repository or not. Without one, this
    repository's skills and candidates are checked.

    \b
    Examples:
      skillctl check
      skillctl check ~/.claude/skills --fix
      skillctl check --base origin/main --format github
    """
    is_change = staged or base is not None
    if is_change and paths:
        raise WrongUsage("--staged and --base find their own paths", "In a hook, set `pass_filenames: false`.")
    if update_baseline and (paths or fix or is_change):
        raise WrongUsage("--update-baseline covers the whole repository", "Give it no path and no other option.")
    if update_baseline:
        return _update_baseline()
    if is_change:
        return _check_change(fix=fix, staged=staged, base=base)
    from skillctl.checks.lint.pages import is_instruction_file
    from skillctl.checks.lint.run import check_paths

    outcomes = check_paths(paths, fix=fix, progress=output.progress)
    has_results = any(outcome.report.checked or outcome.report.findings for outcome in outcomes)
    if not has_results and not any(is_instruction_file(path.as_posix()) for path in paths):
        where = ", ".join(map(str, paths)) or "this repository"
        output.note(f"No SKILL.md was found in {where}. Name the directory that holds your skills: skillctl check PATH")
    return _print(outcomes)


def _check_change(*, fix: bool, staged: bool, base: str | None) -> Exit:
    from skillctl._core.repository import open_project
    from skillctl.checks.lint.scope import change_scope

    project = open_project()
    scope = change_scope(project, staged=staged, base=base)
    if scope is None:
        return print_findings([], 0, "skill")
    from skillctl.checks.lint.run import check_change

    outcome = check_change(project, scope, fix=fix, progress=output.progress)
    code = _print([outcome])
    if staged and outcome.repairs.fixed:
        output.next_step("`git add` the repaired files, and commit again")
    return code


def _update_baseline() -> Exit:
    from skillctl._core.repository import open_project
    from skillctl.checks.lint.baseline import BASELINE
    from skillctl.checks.lint.run import update_baseline

    report = update_baseline(open_project(), output.progress)
    output.note(f"{BASELINE} now excuses {counted(report.baselined, 'finding')}.")
    code = print_findings(report.findings, report.checked, "skill", more={"baselined": report.baselined})
    output.next_step("commit the baseline")
    return code


def _print(outcomes: "list[CheckOutcome]") -> Exit:
    from skillctl.checks.lint.listing import listing_tokens
    from skillctl.checks.lint.rules.registry import RULES

    for outcome in outcomes:
        _print_repairs(outcome.repairs)
    reports = [outcome.report for outcome in outcomes]
    baselined = sum(report.baselined for report in reports)
    if baselined and not output.is_a_step():
        output.note(f"The baseline excuses {counted(baselined, 'finding')}.")
    more = {
        "baselined": baselined,
        "fixed": [finding.as_json() for outcome in outcomes for finding in outcome.repairs.fixed],
        "listing_tokens": listing_tokens(entry for report in reports for entry in report.entries),
    }
    findings = [finding for outcome in outcomes for finding in (*outcome.repairs.undone, *outcome.report.findings)]
    checked = sum(report.checked for report in reports)
    descriptions, remedies = {rule.id: rule.summary for rule in RULES}, {rule.id: rule.remedy for rule in RULES}
    return print_findings(findings, checked, "skill", descriptions=descriptions, remedies=remedies, more=more)


def _print_repairs(repairs: "AppliedFixes") -> None:
    for finding in repairs.fixed:
        output.note(f"{finding.path}:{finding.line}: fixed {finding.rule}")
    for directory in repairs.kept:
        output.note(f"The files that were regenerated are kept as they were in {directory}")
    for name in dict.fromkeys(repairs.pinned):
        output.note(f"{name} is pinned, so it was not changed.")
    for finding, edit in repairs.undone.items():
        lines = [f"  + {line}" for line in edit.added] + [f"  - {line}" for line in edit.removed]
        title = f"This edit of {finding.path} was undone:" if edit.is_certain else f"Until now, {finding.path} had:"
        output.note("\n".join([title, *lines[:_MOST_LINES_SHOWN]]))
