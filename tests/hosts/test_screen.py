"""`screen` refuses what each host writes of a session."""

from skillctl.skills.hosts.logs.sessions import find_sessions

AS_JSON = {
    "claude-code": ["--output-format", "stream-json", "--verbose"],
    "codex": ["--json"],
    "gemini": ["--output-format", "stream-json"],
    "opencode": ["--format", "json"],
}


def test_a_hosts_transcripts_are_refused(machine, host, repo, skillctl):
    calls = host.write(repo.root / "a.py", "A = 1\n")
    transcripts = [machine.ask(host, repo.root, "Add a constant.", calls, options=AS_JSON[host.id]).out]
    if host.id == "codex":
        printed = machine.ask(host, repo.root, "Add a constant.", calls).err
        transcripts += [printed, printed.rpartition("--------\n")[2]]
    if host.id == "opencode":
        session = find_sessions(repo.project).ours[0][0].id
        transcripts.append(machine.run(["opencode", "export", session], repo.root).out)
    for log in machine.home.rglob("*.jsonl"):
        transcripts += [log.read_text(), log.read_text().partition("\n")[2]]
    for transcript in transcripts:
        repo.write({"notes.txt": transcript})
        found = skillctl("screen", "notes.txt", "--format", "json").json["findings"]
        assert "agent-log" in {finding["rule"] for finding in found}, transcript[:2000]
