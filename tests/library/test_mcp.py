import asyncio
import io
import json
import os
import subprocess
import sys
import tomllib

import pytest
from mcp import Client, StdioServerParameters

from skillctl._core.errors import SkillctlError
from skillctl.library.library import Library, open_library
from skillctl.library.mcp import watch as watcher
from skillctl.library.mcp.server import Server
from skillctl.library.mcp.tools import Tools
from skillctl.library.store import Store
from tests.library.samples import CSV, deployer, sample_files, write

TASK = "deploy the orders service"


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_session_over_stdio(repo, skillctl, mode):
    repo.commit("Add skills", sample_files(".agents/skills/"))
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "skillctl", "serve"], cwd=repo.root, env=dict(os.environ)
    )

    async def session():
        async with Client(server, mode=mode) as client:
            assert {tool.name for tool in (await client.list_tools()).tools} == {"context", "expand", "feedback"}
            found = await client.call_tool("context", {"task": TASK})
            assert found.structured_content == skillctl("context", TASK, "--format", "json").json
            assert found.content[0].text == found.structured_content["text"]

            macro = found.structured_content["macros"][0]["id"]
            routine = await client.call_tool("expand", {"macro": macro, "skill": "deploy-search"})
            assert "deployment/search --timeout 300s" in routine.content[0].text
            assert (await client.call_tool("expand", {"skill": "clean-csv"})).content[0].text == CSV

            recorded = await client.call_tool("feedback", {"macro": macro, "task": TASK, "expanded": True})
            assert "deploy-orders" in repo.read(recorded.structured_content["path"])

            for tool, arguments, said in [
                ("expand", {"skill": "../../README.md"}, "has no skill"),
                ("expand", {}, "nothing to expand"),
                ("feedback", {"macro": "nope"}, "no macro"),
                ("context", {"task": " "}, "empty"),
                ("context", {"task": TASK, "budget": 0}, "budget: 0 is less than"),
                ("context", {}, "'task' is a required"),
            ]:
                refused = await client.call_tool(tool, arguments)
                assert refused.is_error and said in refused.content[0].text

            repo.write({".agents/skills/deploy-mailer/SKILL.md": deployer("mailer")})
            found = await client.call_tool("context", {"task": "deploy the mailer service"})
            assert found.structured_content["ranking"][0] == "deploy-mailer"

    asyncio.run(session())


def test_a_large_library_notices_new_skills_and_serves_no_stale_text(tmp_path, monkeypatch):
    monkeypatch.setattr(watcher, "SCANNED_EACH_TIME", 0)
    skills = tmp_path / "skills"
    write(skills, sample_files("team/"))
    tools = Tools(watcher.Watcher(Library(Store(tmp_path / "store"), skills)))

    def text(task):
        tools.watcher.before_request()
        return tools.context(task)[0]

    assert "lower case" in text("normalize CSV headers")
    write(skills, {"team/clean-csv/SKILL.md": CSV.replace("lower case", "small letters")})
    assert "small letters" in text("normalize CSV headers")
    write(skills, {"team/deploy-mailer/SKILL.md": deployer("mailer")})
    assert "deploy/mailer.yaml" in text("deploy the mailer service")


def test_the_first_request_to_a_large_library_waits_for_the_first_scan(tmp_path, monkeypatch):
    monkeypatch.setattr(watcher, "SCANNED_EACH_TIME", 0)
    monkeypatch.setattr(watcher, "_LEAST_PAUSE_SECONDS", 86_400)
    write(tmp_path / "skills", sample_files())
    library, scans = Library(Store(tmp_path / "store"), tmp_path / "skills"), []
    monkeypatch.setattr(library, "refresh", lambda: scans.append(Library.refresh(library)))
    watching = watcher.Watcher(library)
    watching.start()
    watching.before_request()
    assert len(scans) == 1 and "clean-csv" in library.listing.stamps


def request(key, method, **params):
    return json.dumps({"jsonrpc": "2.0", "id": key, "method": method, "params": params})


def test_the_handshake_waits_for_no_library():
    script = """import io, sys, skillctl.cli.serve, skillctl.library.mcp.server as module
replies = io.BytesIO()
loaded = lambda: print(replies.getvalue().count(b"\\n"), {"git", "jsonschema", "mcp", "tantivy"} & set(sys.modules))
module.Server(loaded, replies).run(sys.stdin.buffer)"""
    asked = f"{request(1, 'initialize')}\n{request(2, 'tools/list')}\n"
    assert subprocess.check_output([sys.executable, "-c", script], input=asked, text=True) == "2 set()\n"


def test_a_bad_message_gets_an_error_and_the_server_goes_on(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    later = {"io.modelcontextprotocol/protocolVersion": "2099-01-01"}
    lines = [
        "{",
        "[]",
        '{"method": "notifications/initialized"}',
        "",
        request(1, "nope"),
        request(2, "ping", _meta=later),
    ]
    lines += [request(3, "tools/call", name="nope"), request(4, "tools/call", name="expand", arguments={"skill": "a"})]
    replies = io.BytesIO()
    with pytest.raises(SkillctlError, match="not a git repository"):
        Server(open_library, replies).run(io.BytesIO("\r\n".join(lines).encode()))
    *errors, last = map(json.loads, replies.getvalue().splitlines())
    assert [one["error"]["code"] for one in errors] == [-32700, -32600, -32601, -32022, -32602]
    assert last["result"]["isError"] and "not a git repository" in last["result"]["content"][0]["text"]


def test_a_path_stays_text_in_each_configuration(tmp_path, skillctl):
    skills = tmp_path / 'a "b" \\ 😀'
    codex = tomllib.loads(skillctl("serve", "--config", "codex", "--skills", skills).out)
    assert codex["mcp_servers"]["skillctl"]["args"] == ["serve", f"--skills={skills}"]
    opencode = skillctl("serve", "--config", "opencode", "--skills", skills, "--format", "json").json
    assert json.loads(opencode["text"])["mcp"]["skillctl"]["command"][2] == f"--skills={skills}"
