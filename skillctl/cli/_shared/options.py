"""Arguments and options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from skillctl._core.layout import checked_name
from skillctl.cli._shared.output import FORMAT

Command = TypeVar("Command", bound=Callable[..., Any])


def output_format(*more: str) -> Callable[[Command], Command]:
    """Add `--format`, which `output.result` reads."""

    def remember(context: click.Context, _: click.Parameter, value: str) -> None:
        context.meta[FORMAT] = value

    choice = click.Choice(["text", "json", *more])
    return click.option(
        "--format", type=choice, default="text", expose_value=False, callback=remember, help="How to print the result."
    )


def skill_name(command: Command) -> Command:
    """Add the argument NAME, which must be a valid skill name."""
    return click.argument("name", callback=lambda _context, _parameter, value: checked_name(value))(command)


def yes(command: Command) -> Command:
    """Add `--yes`."""
    return click.option("--yes", "-y", is_flag=True, help="Confirm without asking.")(command)


def store(command: Command) -> Command:
    """Add `--store`."""
    said = "The store's directory. By default it is in the repository's cache."
    return click.option("--store", metavar="DIR", type=click.Path(path_type=Path), help=said)(command)


def store_and_skills(command: Command) -> Command:
    """Add `--store` and `--skills`."""
    said = "Any directory of skills, at any depth. By default the repository's, or the one that --store was built from."
    return store(click.option("--skills", metavar="DIR", type=click.Path(path_type=Path), help=said)(command))
