"""Prints commands.md from the command line's own help. `make docs` runs it, and a test holds the page to it."""

import sys
from collections.abc import Iterator

import click

from skillctl.cli.main import root

INTRODUCTION = """\
# Commands

<!-- Generated from the help texts by `make docs`. -->

Commands work from any directory of a git repository, with or without `init`. Each takes `--format json` and then prints
one object on stdout; on a failure that is `{"error": {"code", "message", "remedy"}, "findings": [...]}`. Notes and
progress go to stderr. Nothing prompts without a terminal, and `NO_COLOR` turns colour off.

For completion, add one line to your shell's start-up file:

| Shell | Line |
|---|---|
| bash | `eval "$(_SKILLCTL_COMPLETE=bash_source skillctl)"` |
| zsh | `eval "$(_SKILLCTL_COMPLETE=zsh_source skillctl)"` |
| fish | `_SKILLCTL_COMPLETE=fish_source skillctl \\| source` |

## Exit codes

| Code | Meaning |
|---|---|
| 0 | Done; warnings allowed |
| 1 | Errors found, `--check` found work to do, or input is unreadable |
| 2 | Wrong usage |
| 3 | Blocked by the model, GitHub, git or a missing sandbox, or [crashed](limits.md#crashes). Neither pass nor fail |
| 51 | Evidence-poor |
| 52 | Sensitive material |
| 53 | A private transcript, or hidden reasoning or a request for it |
| 54 | Not proven. The candidate stays for inspection |
| 130 | Stopped by Ctrl-C |

Where several apply, 53 beats 52 beats 51. After those three, nothing was written or sent.
"""


def pages(command: click.Command, name: str, parent: click.Context | None = None) -> Iterator[str]:
    context = click.Context(command, parent, name, terminal_width=110, **command.context_settings)
    yield f"\n## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            if subcommand := command.get_command(context, child):
                yield from pages(subcommand, child, context)


sys.stdout.write("".join([INTRODUCTION, *pages(root, "skillctl")]))
