"""The `skillctl context` command."""

import re
import sys
from itertools import pairwise
from pathlib import Path

import click

from skillctl._core.findings import Exit
from skillctl._core.text import decode
from skillctl.cli._shared import options, output


class _TakesProse(click.Command):
    """A command whose argument may start with a dash, as a Markdown list does. No option's name has a space."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        for position, (before, arg) in enumerate(pairwise(["", *args])):
            is_value = before.startswith("--") and "=" not in before
            if "--" not in args and not is_value and re.match(r"-[^=\s]*\s", arg):
                return super().parse_args(ctx, [*args[:position], *args[position + 1 :], "--", arg])
        return super().parse_args(ctx, args)


@click.command("context", cls=_TakesProse)
@click.argument("task")
@click.option("--budget", metavar="N", type=click.IntRange(min=1), help="The most tokens to spend. [default: 2300]")
@click.option("--kind", metavar="LABEL", help="The kind of task, for feedback. By default the best skill's name.")
@options.store_and_skills
@options.output_format()
def command(task: str, budget: int | None, kind: str | None, store: Path | None, skills: Path | None) -> Exit:
    """Print the smallest sufficient context for a task.

    Every operation comes with its preconditions, prohibitions and verifier, and with its source lines. Changed skills
    are taken in first, so this needs no `compress`. A TASK of - is read from stdin.

    \b
    Examples:
      skillctl context "merge the quarterly PDFs and check the page count"
      skillctl context - --budget 1000 < task.md
    """
    from skillctl.library.library import open_library

    text = decode(sys.stdin.buffer.read(), "stdin") if task == "-" else task
    library = open_library(store, skills, output.progress)
    library.refresh()
    output.warn(library.warnings)
    found = library.context(text, budget, kind)
    output.result(found.as_json(), found.text.rstrip("\n"))
    return Exit.OK
