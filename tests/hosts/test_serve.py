"""Each host starts `serve` from the configuration that skillctl prints, and its model gets our text."""

from pathlib import Path

from tests.hosts.drivers import call
from tests.library.samples import sample_files

TOOLS = {
    "claude-code": ("mcp__skillctl__context", ["--allowedTools", "mcp__skillctl__context"]),
    "codex": ("mcp__skillctl.context", []),
    "gemini": ("mcp_skillctl_context", ["--allowed-tools", "mcp_skillctl_context"]),
    "opencode": ("skillctl_context", []),
}


def test_a_host_gives_its_model_the_context(machine, host, repo, skillctl):
    repo.commit("Add skills", sample_files(".agents/skills/"))
    config = skillctl("serve", "--config", host.id, "--format", "json").json
    file = repo.root / Path(config["file"]).expanduser()
    file.parent.mkdir(exist_ok=True)
    with file.open("a") as stream:
        stream.write(config["text"])

    tool, options = TOOLS[host.id]
    told = machine.ask(host, repo.root, "Go", [call(tool, task="deploy the orders service")], options=options).requests[
        -1
    ]
    assert "deploy/orders.yaml" in told
    assert "budget_exceeded" not in told
