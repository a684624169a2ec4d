import asyncio
import os
import sys

from mcp import Client, StdioServerParameters

from skillctl.library.library import Library
from skillctl.library.mcp import watch as watcher
from skillctl.library.mcp.server import create_server
from skillctl.library.store import Store
from tests.library.samples import CSV, deployer, sample_files, write

TASK = "deploy the orders service"


def test_a_session_over_stdio(repo, skillctl):
    repo.commit("Add skills", sample_files(".agents/skills/"))
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "skillctl", "serve"], cwd=repo.root, env=dict(os.environ)
    )

    async def session():
        async with Client(server) as client:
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
    server = create_server(watcher.Watcher(Library(Store(tmp_path / "store"), skills)))

    async def session():
        async with Client(server) as client:

            async def text(task):
                return (await client.call_tool("context", {"task": task})).content[0].text

            assert "lower case" in await text("normalize CSV headers")
            write(skills, {"team/clean-csv/SKILL.md": CSV.replace("lower case", "small letters")})
            assert "small letters" in await text("normalize CSV headers")
            write(skills, {"team/deploy-mailer/SKILL.md": deployer("mailer")})
            assert "deploy/mailer.yaml" in await text("deploy the mailer service")

    asyncio.run(session())
