"""The `skillctl propose` command."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from skillctl._core.errors import Blocked, SkillctlError, WrongUsage
from skillctl._core.findings import Exit
from skillctl._core.layout import checked_name
from skillctl._core.progress import Item
from skillctl._core.repository import Project, open_project
from skillctl._core.text import counted
from skillctl.cli._shared import options, output
from skillctl.cli._shared.evaluations import describe_evaluation
from skillctl.cli._shared.proposing import print_notes, sending_options, sent_json, sent_text
from skillctl.cli._shared.recording import wait_for_github

if TYPE_CHECKING:
    from skillctl.proposals.propose.run import ProposeOptions
    from skillctl.proposals.pull_requests import Proposal, SendResult

_MOST_PATHS = 5


@dataclass(frozen=True)
class _Done:
    sent: "SendResult"
    details: dict[str, object]


@click.command("propose")
@click.argument("name", required=False)
@click.option("--unproven", is_flag=True, help="Go on without proof, and open a draft that says so.")
@click.option("--dry-run", is_flag=True, help="Print the pull request, and send nothing.")
@click.option("--all", "everything", is_flag=True, help="Propose every candidate.")
@click.option(
    "--out", metavar="DIR", type=click.Path(file_okay=False, path_type=Path), help="Save here instead of sending."
)
@click.option(
    "--from",
    "saved",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Send what --out saved. This runs no script and no model.",
)
@sending_options
@options.output_format()
def command(
    name: str | None,
    unproven: bool,
    dry_run: bool,
    everything: bool,
    out: Path | None,
    saved: Path | None,
    automatic: bool,
    gate: str | None,
) -> Exit:
    """Push a skill and its evidence, and open the pull request.

    Takes the candidate, your edits in the skills directory and new evidence, less what git ignores. It is screened,
    checked and evaluated first; exits 54 if it is not proven. A hand-written skill without holdouts goes as
    unevaluated. Your tracked files and index stay as they are.

    \b
    Examples:
      skillctl propose http-timeouts --dry-run
      skillctl propose http-timeouts
      skillctl propose http-timeouts --unproven
    """
    from skillctl.proposals.candidates import candidate_names
    from skillctl.proposals.propose.run import ProposeOptions

    if [name is not None, everything, saved is not None].count(True) != 1:
        raise WrongUsage(
            "say what to propose", "Give one of NAME, --all and --from. `skillctl status` lists the names."
        )
    if dry_run and out:
        raise WrongUsage("--dry-run writes nothing, so it doesn't go with --out", "Leave one of them out.")
    name = None if name is None else checked_name(name)
    project = open_project()
    base = _base(project, dry_run=dry_run)
    choices = ProposeOptions(
        unproven=unproven, dry_run=dry_run, out=out, automatic=automatic, gate=gate, wait=wait_for_github
    )
    if saved:
        return _each(sorted(saved.glob("*.json")), partial(_forward, project, base, choices))
    if name is None:
        return _each(candidate_names(project), partial(_propose, project, base, choices))
    done = _propose(project, base, choices, name)
    preview = f"# {done.details['title']}\n\n{done.details['body']}\n" if dry_run and done.sent.paths else ""
    output.result(sent_json(done.sent) | done.details, preview + sent_text(done.sent))
    print_notes(done.sent)
    return Exit.OK


def _base(project: Project, *, dry_run: bool) -> str:
    """Return the base commit. A preview works offline, from what was fetched last."""
    from skillctl.proposals.branches import fetch_base

    try:
        return fetch_base(project)
    except Blocked:
        known = project.default_commit() if dry_run else None
        if known is None:
            raise
        output.note(f"warning: {project.remote} can't be fetched, so this preview may be out of date.")
        return known


def _propose(project: Project, base: str, choices: "ProposeOptions", name: str) -> _Done:
    from skillctl.proposals import adoption
    from skillctl.proposals.propose import run

    checked_name(name)  # a candidate's directory may have been made by hand
    for note in [] if choices.dry_run else adoption.reconcile(project, name, fetched=True):
        output.note(note)
    if skipped := run.skip_if_protected(project, name, base, choices):
        return _Done(skipped, {})
    judged = run.evaluate_proposal(project, name, base, output.progress, output.note)
    if others := judged.contents.edited_namesakes:
        output.note(f"Left out the edits in {', '.join(others)}: {name} means {project.settings.skill_dir(name)}.")
    if left_out := judged.contents.left_out:
        shown = ", ".join(left_out[:_MOST_PATHS]) + (", ..." if len(left_out) > _MOST_PATHS else "")
        output.note(f"Left out {counted(len(left_out), 'file')} that git ignores, or that is no evidence: {shown}")
    output.warn(judged.warnings)
    if judged.evaluation:
        output.note(describe_evaluation(judged.evaluation))
    details: dict[str, object] = {
        "skills": [judged.evaluation.as_json()] if judged.evaluation else [],
        "findings": [finding.as_json() for finding in judged.warnings],
    }
    if skipped := run.refuse_unproven(judged, choices):
        return _Done(skipped, details)
    proposal = run.build_proposal(project, judged, choices, output.progress)
    if choices.automatic:
        _refuse_private(project, base, proposal)
    details |= {"title": proposal.title, "body": proposal.body}
    return _Done(run.deliver(project, proposal, base, choices), details)


def _refuse_private(project: Project, base: str, proposal: "Proposal") -> None:
    from skillctl.checks.screen.scrubbed import History
    from skillctl.checks.screen.unattended import refuse_private_proposal

    files = {path: file.data for path, file in proposal.changes.items() if file}
    refuse_private_proposal(History(project, base), proposal.name, files, f"{proposal.title}\n{proposal.body}")


def _forward(project: Project, base: str, choices: "ProposeOptions", file: Path) -> _Done:
    from skillctl.proposals.propose import artifact, run

    proposal = artifact.load_proposal(project, file, base)
    sent = run.skip_if_protected(project, proposal.name, base, choices) or run.deliver(project, proposal, base, choices)
    return _Done(sent, {"title": proposal.title, "body": proposal.body})


def _each(items: Iterable[Item], work: Callable[[Item], _Done]) -> Exit:
    """Run an action for each name. One failure doesn't keep the other proposals back."""
    results: list[_Done] = []
    failures: dict[Item, SkillctlError] = {}
    for item in items:
        try:
            results.append(work(item))
            print_notes(results[-1].sent)
        except SkillctlError as error:
            failures[item] = error
            output.failure(error, as_json=False)
    data = {
        "proposals": [sent_json(done.sent) | done.details for done in results],
        "failed": [{"name": str(item), "code": int(e.code), "message": e.message} for item, e in failures.items()],
    }
    output.result(data, "\n".join(sent_text(done.sent) for done in results) or "Nothing was proposed.")
    return max((error.code for error in failures.values()), default=Exit.OK)
