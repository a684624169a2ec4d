"""Everything that reaches a terminal. Results go to stdout; notes and progress go to stderr."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

import click

from skillctl._core.errors import BadInput, SkillctlError, WrongUsage
from skillctl._core.findings import Finding, Severity
from skillctl._core.progress import Item

FORMAT = "skillctl.format"
_STEPS = "skillctl.steps"
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]|\r(?!\n)")
_WORKFLOW_COMMAND = re.compile(r"^(\s*:)(?=:)|(##)(?=\[)", re.MULTILINE)


def chosen_format() -> str:
    """Return the value of `--format`."""
    return str(click.get_current_context().meta.get(FORMAT, "text"))


def result(data: Mapping[str, object], text: str = "") -> None:
    """Print a command's one result: `data` under `--format json`, otherwise `text`."""
    context = click.get_current_context()
    if chosen_format() != "json":
        if text:
            _say(text)
    elif is_a_step():
        context.meta[_STEPS][context.info_name] = data
    else:
        click.echo(_as_json(data))


@contextmanager
def in_steps() -> Iterator[None]:
    """Collect the JSON results of the commands that run inside, and print them as one object, by name."""
    meta = click.get_current_context().meta
    meta[_STEPS] = {}
    yield
    result(meta.pop(_STEPS))


def is_a_step() -> bool:
    """Whether another command is running this one."""
    return _STEPS in click.get_current_context().meta


def note(text: str) -> None:
    """Print a line on stderr."""
    _say(text, err=True)


def next_step(text: str) -> None:
    """Suggest what to do next, on stderr."""
    _say(f"Next: {text}", err=True, colour="cyan")


def warn(findings: Iterable[Finding]) -> None:
    """Print, on stderr, findings that are not the command's result."""
    for finding in findings:
        _say(str(finding), err=True, colour="red" if finding.severity is Severity.ERROR else "yellow")


def failure(error: SkillctlError, *, as_json: bool) -> None:
    """Print an error with its findings: as JSON on stdout, or as text on stderr."""
    if as_json:
        problem = {"code": int(error.code), "message": error.message, "remedy": error.remedy}
        click.echo(_as_json({"error": problem, "findings": [finding.as_json() for finding in error.findings]}))
        return
    warn(error.findings)
    if not isinstance(error, BadInput):
        _say(f"error: {error.message}" + (f"\n  {error.remedy}" if error.remedy else ""), err=True, colour="red")


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    """Show a progress bar on a terminal, for work that lasts more than a moment."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, desc=label, total=total, delay=0.5, leave=False)


def confirm(question: str, *, yes: bool) -> None:
    """Ask for confirmation, unless `yes`. Without a terminal, raise instead of prompting."""
    if yes:
        return
    if not sys.stdin.isatty():
        raise WrongUsage(f"this needs a confirmation: {question}", "Add --yes to confirm.")
    click.confirm(question, abort=True, err=True)


def _say(text: str, *, err: bool = False, colour: str | None = None) -> None:
    """Print text, escaped so that it can't control the terminal or the Actions runner that reads the log."""
    text = text.removesuffix("\n")
    if not text.replace("\n", "").isprintable():
        text = _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)
    if os.environ.get("GITHUB_ACTIONS"):
        text = _WORKFLOW_COMMAND.sub(r"\1\2 ", text)
    is_coloured = colour and not os.environ.get("NO_COLOR")
    click.echo(click.style(text, fg=colour) if is_coloured else text, err=err)


def _as_json(data: Mapping[str, object]) -> str:
    # The runner obeys `##[command]` anywhere in a line; the escape means the same to a JSON reader.
    return json.dumps(data, indent=2).replace("##[", "##\\u005b")
