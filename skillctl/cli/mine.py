"""The `skillctl mine` command."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from skillctl._core.errors import WrongUsage
from skillctl._core.layout import checked_name
from skillctl._core.text import counted
from skillctl.cli._shared import fix_listing, options, output, recording

if TYPE_CHECKING:
    from skillctl._core.repository import Project
    from skillctl.learn.mine.fixes import Fix
    from skillctl.learn.mine.run import MinedHistory


@click.command("mine")
@click.option("--limit", metavar="N", type=click.IntRange(1), default=30, show_default=True, help="Fixes to list.")
@click.option("--since", metavar="WHEN", help='A date, a revision, or a phrase such as "6 months ago".')
@click.option("--path", "paths", type=click.Path(path_type=Path), multiple=True, help="Only this file or directory.")
@click.option("--reviews", is_flag=True, help="Mine the review comments of merged pull requests on GitHub.")
@click.option("--prove", is_flag=True, help="Put each listed fix through the whole proof. Takes seconds for each.")
@click.option("--take", "wanted", metavar="ID", help="Record this fix as receipts and holdouts.")
@click.option("--as", "name", metavar="NAME", help="With --take: the skill's name. [default: made from the fix]")
@recording.evidence_options
@click.option("--auto", is_flag=True, help="Take the best proven fixes that were never proposed. For a schedule.")
@click.option("--max-open", metavar="N", type=click.IntRange(0), help="With --auto: the cap on open proposals.")
@options.output_format()
def command(
    limit: int,
    since: str | None,
    paths: tuple[Path, ...],
    reviews: bool,
    prove: bool,
    wanted: str | None,
    name: str | None,
    correction: str | None,
    validator: str | None,
    limitation: str | None,
    max_files: int | None,
    dry_run: bool,
    auto: bool,
    max_open: int | None,
) -> None:
    """Find the fixes that your team keeps making, and record one.

    Reads the history of HEAD, offline, and writes nothing without --take or --auto.

    \b
    Examples:
      skillctl mine
      skillctl mine --since "1 year ago" --path src --prove
      skillctl mine --reviews
      skillctl mine --take 3f9c2a71 --as http-timeouts --validator "ruff check --select S113 {files}"
    """
    from skillctl._core.repository import open_project
    from skillctl.learn.mine import run as story
    from skillctl.learn.mine.fixes import best_fixes, preload_scanner, proven_first

    if wanted is None and {name, correction, validator, limitation} != {None}:
        raise WrongUsage("--as, --correction, --validator and --limitation describe one fix", "Add --take ID.")
    if (wanted is not None) + auto + prove > 1 or (max_open is not None and not auto):
        raise WrongUsage("these options don't go together", "Give one of --prove, --take and --auto [--max-open N].")
    name = None if name is None else checked_name(name)
    project = open_project()
    scope = story.scope_of(project, since, [project.relative(path) for path in paths])
    with preload_scanner():
        if reviews:
            mined = story.mine_reviews(project, recording.github_of(project), scope, output.progress, team_only=auto)
        else:
            mined = story.mine_history(project, scope, output.progress)
    fixes = best_fixes(project, mined, limit, output.progress) if wanted is None else []
    for note in mined.scan.notes:
        output.note(note)

    if wanted is not None:
        from skillctl.learn.mine.record import RecordOptions
        from skillctl.learn.mine.summary import name_for
        from skillctl.learn.mine.take import take

        cluster = story.find_cluster(mined, wanted)
        request = RecordOptions(name or name_for(cluster), correction, validator, limitation, max_files, dry_run)
        recorded = take(project, cluster, request)
        text = recording.as_text(recorded, f"fix {cluster.id}", dry_run=dry_run)
        output.result({"id": cluster.id, **recording.as_json(recorded)}, text)
        recording.explain(recorded, request)
        return
    if auto:
        _take_best(project, mined, fixes, max_open, dry_run=dry_run)
        return
    if prove:
        fixes = proven_first(project, fixes, output.progress)
    output.result(_listing(mined, fixes), "\n\n".join(map(fix_listing.as_text, fixes)))
    output.note(_account(mined, fixes, reviews=reviews))
    if best := next((fix for fix in fixes if not fix.recorded_in), None):
        again = [f"--path={path}" for path in paths]
        if since:
            again.append(f"--since={since}")
        if reviews:
            again.append("--reviews")
        output.next_step(shlex.join(["skillctl", "mine", *again, "--take", best.id, "--as", "NAME"]))


def _take_best(
    project: "Project", mined: "MinedHistory", fixes: Sequence["Fix"], max_open: int | None, *, dry_run: bool
) -> None:
    from skillctl._core.github import connect
    from skillctl.learn.mine import schedule

    proposals = schedule.past_proposals(project, connect(project, recording.wait_for_github))
    cap = schedule.max_open_proposals(project) if max_open is None else max_open
    room = cap - proposals.open
    taken = list(schedule.take_best(project, fixes, proposals, room, dry_run=dry_run, announce=output.note))
    entries = [{"id": fix.id, **recording.as_json(recorded)} for fix, recorded in taken]
    lines = [
        f"{'Would take' if dry_run else 'Took'} {fix.name}: {fix_listing.one_line(fix.summary)}" for fix, _ in taken
    ]
    output.result({"taken": entries, **_listing(mined, fixes)}, "\n".join(lines) or "Nothing new to propose.")
    recording.name_skipped([item for _, recorded in taken for item in recorded.skipped])
    output.note(f"Open proposals: {proposals.open} of at most {cap}.")
    if taken and not dry_run:
        output.next_step("skillctl distill --all")


def _listing(mined: "MinedHistory", fixes: Sequence["Fix"]) -> dict[str, object]:
    survey = mined.scan
    return {
        "fixes": list(map(fix_listing.as_json, fixes)),
        "read": survey.read,
        "dropped": +survey.dropped,
        "notes": survey.notes,
    }


def _account(mined: "MinedHistory", fixes: Sequence["Fix"], *, reviews: bool) -> str:
    read = counted(mined.scan.read, "review comment" if reviews else "commit")
    if fixes:
        found = f"\nListed {len(fixes)} of {counted(len(mined.clusters), 'repeated edit')} in {read}, best first."
    elif reviews:
        found = f"No fix answers any of {read}."
    else:
        found = f"No fix was made three times in {read}. `skillctl receipt add` records a rarer one."
    dropped = ", ".join(f"{kind} ({count:,})" for kind, count in (+mined.scan.dropped).most_common())
    return f"{found} Left out: {dropped}." if dropped else found
