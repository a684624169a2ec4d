"""The MCP server: `context`, `expand` and `feedback`. A tool's docstring is what the agent reads."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from typing import Annotated, Literal

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import Field

from skillctl._core.errors import SkillctlError
from skillctl._core.templates import fill
from skillctl.library.compress.expand import expand_one, find_skill
from skillctl.library.compress.feedback import Event
from skillctl.library.compress.levels import Level
from skillctl.library.mcp.watch import Watcher

_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)


def create_server(watcher: Watcher) -> MCPServer:
    library = watcher.library
    instructions = fill("skillctl.library.mcp", "instructions.md")
    server = MCPServer("skillctl", instructions=instructions, version=version("skillctl"), log_level="WARNING")

    @server.tool(annotations=_READS)
    def context(
        task: Annotated[str, Field(description="The whole task in the user's words, with its file types and tools.")],
        budget: Annotated[int | None, Field(description="The most tokens to return.", ge=1)] = None,
        kind: Annotated[str | None, Field(description="A label for this kind of task, if your team uses any.")] = None,
    ) -> CallToolResult:
        """Get the sections of the team's skills that a task needs, with their preconditions and checks."""
        with _as_tool_error():
            watcher.before_request()
            found = library.context(task, budget, kind)
            if not watcher.confirm({*found.ranking, *(section.skill for section in found.sections)}):
                found = library.context(task, budget, kind)
        return _result(found.text, found.as_json())

    @server.tool(annotations=_READS)
    def expand(
        macro: Annotated[str | None, Field(description="The id of a macro that `context` named.")] = None,
        skill: Annotated[str | None, Field(description="A skill's directory, as it stands before /SKILL.md.")] = None,
        level: Literal["name", "contract", "outline", "source"] = "source",
    ) -> CallToolResult:
        """Get more than `context` gave: a macro as one skill has it (give both), or a whole skill (give `skill`)."""
        with _as_tool_error():
            watcher.before_request()
            directory = library.read(lambda database: find_skill(database, skill)) if skill else None
            watcher.confirm([directory] if directory else [])
            text = library.read(lambda database: expand_one(database, macro or None, directory, Level[level.upper()]))
        return _result(text, {"text": text})

    @server.tool(annotations=_ADDS)
    def feedback(
        macro: Annotated[str, Field(description="The id of the macro that you used.")],
        task: Annotated[str | None, Field(description="The task, as given to `context`. It is not stored.")] = None,
        kind: Annotated[str, Field(description="The `kind` that `context` returned, in place of the task.")] = "",
        expanded: Annotated[bool, Field(description="You needed more of the macro than you got.")] = False,
        verifier_failed: Annotated[bool, Field(description="The macro's check failed.")] = False,
        repair_cost: Annotated[int, Field(description="Extra steps to put things right.", ge=0)] = 0,
    ) -> CallToolResult:
        """Record how a macro served, well or badly. This adds one small file to the repository."""
        with _as_tool_error():
            watcher.before_request()
            recorded = library.record_feedback(Event(macro, kind, expanded, verifier_failed, repair_cost), task)
        return _result(str(recorded), recorded.as_json())

    return server


def _result(text: str, data: Mapping[str, object]) -> CallToolResult:
    # The text block is for the model, so it holds no JSON; clients that prefer structured content find it all there.
    return CallToolResult(content=[TextContent(type="text", text=text)], structured_content=dict(data))


@contextmanager
def _as_tool_error() -> Iterator[None]:
    """Raise failures as tool errors. The SDK tells the agent nothing of any other exception."""
    try:
        yield
    except SkillctlError as error:
        raise ToolError(f"{error.message}. {error.remedy}".strip()) from None
    except OSError as error:
        raise ToolError(str(error)) from None
