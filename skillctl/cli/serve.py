"""The `skillctl serve` command."""

from importlib.util import find_spec
from pathlib import Path

import click

from skillctl._core.errors import SkillctlError
from skillctl._core.findings import Exit
from skillctl.cli._shared import options


@click.command("serve")
@options.store_and_skills
@options.output_format()
def command(store: Path | None, skills: Path | None) -> Exit:
    """Serve the library to agents over MCP, on stdio.

    The tools are context, expand and feedback. Your agent host starts this command; it needs the extra `serve`.

    \b
    Examples:
      claude mcp add skillctl -- skillctl serve
      skillctl serve --skills ~/skills --store ~/skills-store
    """
    if find_spec("mcp") is None:
        remedy = "Install skillctl again with the extra `serve`, such as `pip install '.[serve]'` in its checkout."
        raise SkillctlError("the MCP SDK is not installed", remedy)

    from skillctl.library.library import open_library
    from skillctl.library.mcp.server import create_server
    from skillctl.library.mcp.watch import Watcher

    watcher = Watcher(open_library(store, skills))
    watcher.start()
    create_server(watcher).run("stdio")
    return Exit.OK
