"""How each host is told to start an MCP server."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

HOSTS = ("claude-code", "codex", "gemini", "opencode")


@dataclass(frozen=True)
class McpConfig:
    file: str
    text: str
    """To be merged into the file."""
    note: str = ""


def mcp_config(host: str, arguments: Sequence[str]) -> McpConfig:
    """Return the configuration with which one of `HOSTS` starts skillctl with these arguments."""
    if host == "codex":
        # A JSON array of strings is also a TOML one.
        listed = json.dumps(list(arguments), ensure_ascii=False)
        table = f'[mcp_servers.skillctl]\ncommand = "skillctl"\nargs = {listed}\nrequired = true'
        note = "With `required`, Codex waits for the server even on a busy machine, and doesn't start without it."
        return McpConfig("~/.codex/config.toml", table, note)
    if host == "opencode":
        server = {"type": "local", "command": ["skillctl", *arguments]}
        return McpConfig("opencode.json", json.dumps({"mcp": {"skillctl": server}}, indent=2))
    text = json.dumps({"mcpServers": {"skillctl": {"command": "skillctl", "args": list(arguments)}}}, indent=2)
    if host == "gemini":
        note = (
            "Gemini CLI tells its model not to follow what an MCP tool returns. "
            "Skills reach it better through `skillctl install --hooks`."
        )
        return McpConfig(".gemini/settings.json", text, note)
    return McpConfig(".mcp.json", text)
