"""The options and output of the commands that send a proposal."""

from typing import TYPE_CHECKING

import click

from skillctl._core.text import counted
from skillctl.cli._shared import output
from skillctl.cli._shared.options import Command

if TYPE_CHECKING:
    from skillctl.proposals.pull_requests import SendResult


def sending_options(command: Command) -> Command:
    """Add `--automatic` and `--gate`."""
    automatic = click.option(
        "--automatic", is_flag=True, help="For workflows: skip pinned skills, and whatever people closed before."
    )
    gate = click.option(
        "--gate", metavar="WORKFLOW", help="Start this workflow on the branch, as a push by the default token doesn't."
    )
    return automatic(gate(command))


def sent_json(sent: "SendResult") -> dict[str, object]:
    return {
        "name": sent.name,
        "outcome": sent.outcome.value,
        "branch": sent.branch,
        "commit": sent.commit,
        "url": sent.url,
        "draft": sent.draft,
        "paths": list(sent.paths),
        "notes": list(sent.notes),
    }


def sent_text(sent: "SendResult") -> str:
    kind = "draft pull request" if sent.draft else "pull request"
    files = counted(len(sent.paths), "file")
    said = {
        "opened": f"opened the {kind} {sent.url} from {sent.branch} ({files})",
        "updated": f"updated the {kind} {sent.url} from {sent.branch} ({files})",
        "pushed": f"proposed {'an unproven draft ' if sent.draft else ''}on the branch {sent.branch} ({files})",
        "ready": f"ready for a {kind} ({files}); nothing was sent",
        "unchanged": "nothing to propose",
        "skipped": "not proposed",
    }
    return f"{sent.name}: {said[sent.outcome.value]}"


def print_notes(sent: "SendResult") -> None:
    """Print a proposal's notes and its next step."""
    for note in sent.notes:
        output.note(note)
    if sent.next_step:
        output.next_step(sent.next_step)
