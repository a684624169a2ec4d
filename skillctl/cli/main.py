"""The `skillctl` command: finds a subcommand, runs it, and turns any failure into a message and an exit code."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from itertools import chain, pairwise
from typing import NoReturn

import click

from skillctl._core.errors import SkillctlError, WrongUsage
from skillctl._core.findings import Exit
from skillctl.cli._shared import output

# Each name is a module here whose `command` is loaded on demand.
GROUPS = {
    "Daily use": ("check", "mine", "receipt", "distill", "apply", "propose", "status", "context"),
    "Set up": ("init", "install", "doctor"),
    "Other sources of skills": ("new", "study", "person"),
    "Test and review": ("screen", "eval", "review", "hook"),
    "Change adopted skills": ("correct", "update", "log", "rollback", "retire"),
    "Large libraries": ("compress", "macro", "expand", "feedback", "serve", "report"),
}
_HIDDEN = ("run-rules",)
_INTERRUPTED = 130


class Commands(click.Group):
    """Imports a command only when it is needed, and lists the commands in groups."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in GROUPS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in (*self.list_commands(ctx), *_HIDDEN):
            return None
        command: click.Command = import_module(f"skillctl.cli.{cmd_name.replace('-', '_')}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand:  # click suggests only among commands that are loaded
            raise click.NoSuchCommand(args[0], possibilities=self.list_commands(ctx), ctx=ctx) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in GROUPS.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            with formatter.section(title):
                formatter.write_dl([(f"{n:8}", c.get_short_help_str(70)) for n, c in commands.items() if c])


@click.group("skillctl", cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="skillctl")
def root() -> None:
    """Skills as code: distill Agent Skills from evidence, prove them, adopt them by pull request.

    \b
    Examples:
      skillctl check                  lint the skills that you already have
      skillctl mine                   find the fixes that your team keeps making
      skillctl distill http-timeouts  learn a skill from its receipts, and prove it
      skillctl propose http-timeouts  open the pull request
    """


def run(args: Sequence[str]) -> int:
    """Run a command, print any expected failure, and return the exit code."""
    wants_json = _wants_json(args)
    try:
        return int(root.main(list(args), "skillctl", standalone_mode=False) or Exit.OK)
    except click.ClickException as error:
        error.show()
        if wants_json:
            output.failure(WrongUsage(error.format_message()), as_json=True)
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        output.note("Stopped.")
        return _INTERRUPTED
    except (SkillctlError, OSError, UnicodeEncodeError, MemoryError) as error:
        failure = _explained(error)
        output.failure(failure, as_json=wants_json)
        return failure.code


def _explained(error: Exception) -> SkillctlError:
    match error:
        case SkillctlError():
            return error
        case OSError(filename=filename, strerror=str(cause)) if filename:
            return SkillctlError(f"{filename}: {cause}")
        case UnicodeEncodeError():
            return SkillctlError("an argument or a file name is not UTF-8 text", "Retype the one, or rename the other.")
        case MemoryError():
            return SkillctlError("there is not enough memory for this input", "Give it in smaller parts.")
        case _:
            return SkillctlError(str(error))


def _crashed(error: BaseException, args: Sequence[str]) -> int:
    import traceback

    from skillctl.cli._shared.crash import DEBUG, record_crash

    if os.environ.get(DEBUG) == "1":
        traceback.print_exception(error)
    known = (*chain.from_iterable(GROUPS.values()), *_HIDDEN)
    crash = record_crash(error, args[0] if args and args[0] in known else "")
    output.failure(crash, as_json=_wants_json(args))
    return crash.code


def _wants_json(args: Sequence[str]) -> bool:
    return "--format=json" in args or ("--format", "json") in pairwise(args)


def _configure_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # for what the terminal can't show
            if sys.platform == "win32":
                # A pipe would get the legacy code page, and a patch would get CRLF.
                stream.reconfigure(
                    encoding=None if "PYTHONIOENCODING" in os.environ else "utf-8", errors=stream.errors, newline="\n"
                )


def main() -> NoReturn:
    """Run the command line as a program: also report a crash, and exit."""
    _configure_streams()
    # Commands are short and make few cycles; collecting while importing and at exit was a seventh of a hook's time.
    gc.set_threshold(100_000)
    try:
        code = run(sys.argv[1:])
    except (SystemExit, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in a Rust extension is no `Exception`
        code = _crashed(error, sys.argv[1:])
    gc.freeze()
    sys.exit(code)
