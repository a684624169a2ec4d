import json
import shutil
from pathlib import Path

import pytest

from skillctl.skills.usage import Use, UseKind, record_uses
from tests.support import fetcher

NAME = "http-timeouts"
OTHER = "---\nname: deploy\ndescription: Deploys.\n---\nDeploy.\n"


@pytest.fixture
def status(skillctl):
    return lambda key: {skill["name"]: skill[key] for skill in skillctl("status", "--format", "json").json["skills"]}


def log_loads(repo, *calls):
    rows = [{"type": "user", "uuid": "first", "message": {"role": "user", "content": "A private prompt"}}]
    for call in calls:
        use = {"type": "tool_use", "id": call, "name": "Skill", "input": {"skill": "deploy"}}
        done = {"type": "tool_result", "tool_use_id": call, "content": "Launching skill: deploy"}
        rows += [
            {"type": "assistant", "uuid": call, "message": {"role": "assistant", "content": [use]}},
            {
                "type": "user",
                "uuid": f"{call}-done",
                "message": {"role": "user", "content": [done]},
                "toolUseResult": {"success": True, "commandName": "deploy"},
            },
        ]
    common = {"sessionId": "one", "cwd": str(repo.root), "timestamp": "2026-01-01T00:00:00Z", "parentUuid": None}
    log = Path.home() / ".claude/projects/repo/one.jsonl"
    log.parent.mkdir(parents=True, exist_ok=True)
    log.write_text("".join(f"{json.dumps(common | row)}\n" for row in rows))


def test_uses_come_from_hooks_and_logs_and_no_data_is_not_zero(repo, status):
    repo.commit("Add", {".agents/skills/deploy/SKILL.md": OTHER, ".agents/skills/idle/SKILL.md": OTHER})
    assert status("uses") == {"deploy": None, "idle": None}
    log_loads(repo, "a")
    assert status("uses") == {"deploy": 1, "idle": 0}
    log_loads(repo, "a", "b")
    seen = [(UseKind.LOAD, "claude-code"), (UseKind.LOAD, "gemini"), (UseKind.FIX, "codex")]
    record_uses(repo.root, [Use("deploy", kind, host) for kind, host in seen])
    assert status("use")["deploy"] == {"loads": 3, "fixes": 1, "suggestions": 0}
    assert not any(b"private" in path.read_bytes() for path in (repo.root / ".agents").rglob("*") if path.is_file())


def test_a_relapse_is_a_later_commit_that_adds_a_match(repo, skillctl, status):
    repo.add_evidence()
    skillctl("distill", NAME)
    assert status("relapses") == {NAME: None}
    repo.commit("Before", {"app/old.py": fetcher("old")})
    shutil.move(repo.root / ".agents/candidates" / NAME, repo.root / ".agents/skills" / NAME)
    repo.commit("Adopt", {f".agents/skills/{NAME}/.candidate.json": None})
    repo.commit("Move", {"app/old.py": None, "app/moved.py": f"{fetcher('old')}# Moved\n"})
    repo.commit("Follow it", {"app/good.py": fetcher("good", fixed=True)})
    assert status("relapses") == {NAME: 0}
    relapse = repo.commit("Forget it", {"app/bad.py": fetcher("bad")})
    assert status("relapse_commits") == {NAME: [relapse]}
    assert "broken again in 1 commit" in skillctl("status").out
