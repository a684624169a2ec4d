"""A correction made three times to a real host becomes a proposed skill, and nothing else of its log is kept."""

import re
import shutil
from pathlib import Path

from skillctl.skills.hosts.logs.events import Edit, Prompt
from skillctl.skills.hosts.logs.sessions import find_sessions, skill_loads
from tests.hosts.drivers import call
from tests.support import fetcher

TIMEOUT = "No, always pass a timeout to requests.get."
NO_PUSHING = "Never push to the release branch."
PASTED = 'Traceback (most recent call last):\n  File "private_job.py", line 3\nValueError: you should use private_rows'
# Codex's subagents run beside their parent, so no plan can say who gets which reply.
DELEGATION = {
    "claude-code": call("Agent", description="Write", prompt="Never ask.", run_in_background=False),
    "gemini": call("invoke_agent", agent_name="generalist", prompt="Never ask."),
    "opencode": call("task", description="Write", prompt="Never ask.", subagent_type="general"),
}
FORK = {"claude-code": ["--fork-session"], "opencode": ["--fork"]}


def ids_in(home):
    """The ids in the names of the hosts' logs."""
    return {found for path in home.rglob("*.jsonl") for found in re.findall(r"[0-9a-f]{8}-[0-9a-f-]{27}", path.name)}


def test_repeated_corrections_become_proposed_skills(machine, host, repo, skillctl):
    stub = "import requests\n\n\ndef load_prices():\n    pass\n"
    repo.commit("Start", {"app/prices.py": stub})
    remote = repo.add_remote()

    def mistake(name):
        path = repo.root / f"app/{name}.py"
        if name == "prices":
            return host.edit(path, "    pass", fetcher(name).splitlines()[-1])
        return host.write(path, fetcher(name))

    for number, name in enumerate(("users", "orders", "prices")):
        wrong, right = (fetcher(name, fixed).splitlines()[-1] for fixed in (False, True))
        task = f"Write a private loader of {name}."
        if number:
            task = f"{NO_PUSHING} Now write a private loader of {name}."
        machine.ask(host, repo.root, task, mistake(name), answer="A private answer.", resume=number > 0)
        fix = host.edit(repo.root / f"app/{name}.py", wrong, right)
        machine.ask(host, repo.root, f"{TIMEOUT}\n{PASTED}", fix, answer="A private answer.", resume=True)
    machine.ask(host, repo.root, f"{NO_PUSHING} My private reason is the freeze.", resume=True)
    repo.commit("Add the loaders")
    repo.git("push", "-q")

    mined = skillctl("mine", "--agent-logs", "--format", "json").json
    assert mined["dropped"] == {}
    assert [(fix["summary"], fix["count"]) for fix in mined["fixes"]] == [(TIMEOUT, 3)]
    (convention,) = (one for one in mined["conventions"] if one["text"] == NO_PUSHING)
    assert convention["count"] == 3

    for name, entry in (("timeouts", mined["fixes"][0]), ("pushing", convention)):
        for command in (("mine", "--agent-logs", "--take", entry["id"], "--as"), ("distill",), ("propose",)):
            run = skillctl(*command, name)
            assert run.code == 0, run.text
    proposed = remote.git("log", "--all", "--patch", "--not", "main")
    assert "timeout=10" in proposed and NO_PUSHING in proposed

    files = [path for path in Path(".agents").rglob("*") if path.is_file()]
    stored = proposed + "".join(path.read_bytes().decode(errors="replace") for path in files)
    for private in ("private ", "private_", "Traceback", str(machine.home.parent), "ses_", *ids_in(machine.home)):
        assert private not in stored


def events_of(repo, source=None):
    sessions = find_sessions(repo.project, source)
    events = [event for session in sessions.read() for event in session]
    assert (sessions.tally.unknown_rows, sessions.tally.unreadable_files) == (0, 0)
    return (
        list({event.id: event.text for event in events if isinstance(event, Prompt)}.values()),
        {sessions.checkouts.relative(event.path) for event in events if isinstance(event, Edit)},
        [load.name for load in skill_loads(sessions)],
    )


def test_a_log_gives_the_users_prompts_and_the_edits_that_were_made(machine, host, repo):
    repo.commit("Start", {"sub/a.py": "A = 1\n", "sub/b.py": "B = 1\n", "sub/AGENTS.md": "Never be long.\n"})
    skill = repo.root / "sub/.agents/skills/demo"
    repo.write({f"{skill}/SKILL.md": "---\nname: demo\ndescription: Shows it.\n---\nNever hide it.\n"})
    shutil.copytree(skill, repo.root / "sub/.claude/skills/demo")
    cwd, first = repo.root / "sub", 'Look at @a.py, and say "no".'
    calls = host.edit(cwd / "a.py", "A = 1", "A = 2") + host.edit(cwd / "b.py", "Not there", "B = 2")
    machine.ask(host, cwd, first, calls + host.load_skill(skill) + host.shell("echo Never echo."))
    if host.id in DELEGATION:
        calls = [DELEGATION[host.id], *host.write(cwd / "c.py", "C = 1\n"), "Written."]
        calls += ["Written."] * 4  # Gemini CLI asks its subagent again
        machine.ask(host, cwd, "Delegate it.", calls, resume=True, options=FORK.get(host.id, ()))

    prompts, edited, loads = events_of(repo)
    assert prompts == [first, "Delegate it."][: 1 + (host.id in DELEGATION)]
    assert (edited, loads) == ({"sub/a.py", *["sub/c.py"] * (host.id in DELEGATION)}, ["demo"])
    if host.id == "opencode":
        oldest = find_sessions(repo.project).ours[0][0].id
        machine.run(["sh", "-c", f"opencode export {oldest} > ../export.json"], repo.root)
        assert events_of(repo, repo.root.parent / "export.json") == ([first], {"sub/a.py"}, ["demo"])
