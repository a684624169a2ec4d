"""Options that the library's commands share."""

from pathlib import Path

import click

from skillctl.cli.options import Command


def store(command: Command) -> Command:
    said = "The store's folder. By default it is in the repository's cache."
    return click.option("--store", metavar="DIR", type=click.Path(path_type=Path), help=said)(command)


def store_and_skills(command: Command) -> Command:
    said = "Any folder of skills, at any depth. By default the repository's, or the one that --store was built from."
    return store(click.option("--skills", metavar="DIR", type=click.Path(path_type=Path), help=said)(command))
