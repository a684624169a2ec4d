"""The `skillctl serve` command."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from skillctl.cli._shared import options, output
from skillctl.skills.hosts.mcp_config import HOSTS, mcp_config

if TYPE_CHECKING:
    from skillctl.library.mcp.tools import Tools


@click.command("serve")
@options.store_and_skills
@click.option("--config", "host", type=click.Choice(HOSTS), help="Print what makes this host start the server.")
@options.output_format()
def command(store: Path | None, skills: Path | None, host: str | None) -> None:
    """Serve the library to agents over MCP, on stdio.

    The tools are context, expand and feedback. Your agent host starts this command; --config shows how.

    \b
    Examples:
      skillctl serve --config codex
      skillctl serve --skills ~/skills --store ~/skills-store
    """
    if host:
        places = [f"{option}={path.absolute()}" for option, path in (("--skills", skills), ("--store", store)) if path]
        config = mcp_config(host, ["serve", *places])
        output.result({"host": host, **asdict(config)}, config.text)
        output.note(f"Merge this into {config.file}. {config.note}".strip())
        return

    from skillctl.library.mcp.server import Server

    def open_tools() -> "Tools":
        from skillctl.library.library import open_library
        from skillctl.library.mcp.tools import Tools
        from skillctl.library.mcp.watch import Watcher

        watcher = Watcher(open_library(store, skills))
        watcher.start()
        return Tools(watcher)

    if sys.stdin.isatty():
        output.note("Waiting for an MCP client on stdin. `skillctl serve --config HOST` shows how to connect one.")
    Server(open_tools, sys.stdout.buffer).run(sys.stdin.buffer)
