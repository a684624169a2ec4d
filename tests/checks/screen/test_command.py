import gzip
import io
import json
import tarfile
import zipfile

import pytest

from skillctl._core.records import dump_yaml
from tests.checks.screen.planted import CLAUDE_LOG, PASSWORD, TOKEN
from tests.support import fetcher

RECEIPT = ".agents/receipts/timeouts/users.yaml"


def add_receipt(repo, before=None, **fields):
    before = before or fetcher("users")
    repo.add_receipt("timeouts", "users", "app/users.py", before, before + "TIMEOUT = 10\n", **fields)


def rules(run):
    return [finding["rule"] for finding in run.json["findings"]]


def zipped(data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("notes.txt", data)
    return buffer.getvalue()


def tarred(data):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        member = tarfile.TarInfo("notes.txt")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def test_good_evidence_passes(repo, skillctl):
    repo.add_evidence()
    repo.write({".agents/holdouts/x/ask.yaml": "id: ask\nprompt: Fetch a page\nrubrics: [Sets a timeout]\n"})
    run = skillctl("screen", "--format", "json")
    assert (run.code, run.json) == (0, {"checked": 5, "findings": []})


@pytest.mark.parametrize(
    ("fields", "code", "rule"),
    [
        ({"user_correction": None}, 51, "missing-evidence"),
        ({"user_correction": "TODO"}, 51, "missing-evidence"),
        ({"known_limitation": "待补充"}, 51, "missing-evidence"),
        ({"validator": "ruff"}, 51, "missing-evidence"),
        ({"validator": {"command": "ruff", "result_excerpt": "..."}}, 51, "missing-evidence"),
        ({"accepted_patch": "@@\n-absent\n+line\n"}, 51, "bad-patch"),
        ({"accepted_patch": "@@\n import requests\n"}, 51, "bad-patch"),
        ({"contains_sensitive_material": True, "validator": None}, 52, "flagged-sensitive"),
        ({"contains_sensitive_material": False, "user_correction": TOKEN}, 52, "secret"),
        ({"login": {"password": PASSWORD}}, 52, "secret"),
        ({"requests_hidden_chain_of_thought": True, "note": TOKEN}, 53, "flagged-private"),
        ({"chat": [{"role": "user", "content": "Why?"}, {"role": "assistant", "content": "So."}]}, 53, "transcript"),
        ({"chain_of_thought": "The call hangs, so it needs a timeout."}, 53, "hidden-reasoning"),
    ],
)
def test_each_refusal_has_its_exit_code(repo, skillctl, fields, code, rule):
    add_receipt(repo, **fields)
    run = skillctl("screen", "--format", "json")
    assert run.code == code
    assert rule in rules(run)
    assert TOKEN not in run.text and PASSWORD not in run.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_comments_count_and_findings_give_the_files_line(repo, skillctl, encoding, newline):
    add_receipt(repo, f"# 作者 owner@example.com\nkey = '{TOKEN}'\n")
    text = repo.read(RECEIPT) + "# ask reviewer@example.com\n"
    repo.write({RECEIPT: text.replace("\n", newline).encode(encoding)})
    findings = skillctl("screen", "--format", "json").json["findings"]
    errors = [
        (found["message"][:12], text.split("\n")[found["line"] - 1])
        for found in findings
        if found["severity"] == "error"
    ]
    assert [place for place, _ in errors] == ["the snapshot", "the patch ho", "a comment ho"]
    assert all(TOKEN in line or "reviewer@" in line for _, line in errors)


def test_a_receipt_is_known_outside_any_repository_and_escapes_hide_nothing(tmp_path, monkeypatch, skillctl):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "poor.json").write_text('{"id": "a", "user_correction": "Be careful."}')
    (tmp_path / "leaky.json").write_text(json.dumps({"user_correction": TOKEN}).replace("ghp", "\\u0067hp"))
    (tmp_path / "package.json").write_text('{"id": "a", "author": "owner@example.com"}')
    assert [skillctl("screen", name).code for name in ("poor.json", "leaky.json", "package.json")] == [51, 52, 0]
    assert skillctl("screen", "absent.json").code == 1


def test_unreadable_input_names_file_line_and_cause_and_is_still_inspected(repo, skillctl):
    repo.write({RECEIPT: "id: a\nuser_correction: [open\n"})
    run = skillctl("screen")
    assert run.code == 1
    assert f"{RECEIPT}:3: error unreadable: invalid YAML" in run.out
    repo.write({RECEIPT: f"id: [{TOKEN}\n"})
    assert skillctl("screen").code == 52


@pytest.mark.parametrize(
    "pack",
    [
        lambda data: data.decode().encode("utf-16"),
        lambda data: b"\0\0\x01\xff" + data + b"\0\xfe",
        gzip.compress,
        zipped,
        tarred,
        lambda data: zipped(zipped(data)),
    ],
)
@pytest.mark.parametrize(("content", "code"), [(f" {TOKEN} ", 52), (CLAUDE_LOG, 53), ("Nothing.", 0)])
def test_staged_files_of_any_type_are_read_from_the_index(repo, skillctl, pack, content, code):
    repo.write({".agents/skills/a/assets/data.bin": pack(content.encode())})
    repo.git("add", "-A")
    repo.write({".agents/skills/a/assets/data.bin": "tidied, but not staged"})
    assert skillctl("screen", "--staged").code == code


def test_an_archive_that_cannot_be_opened_is_not_passed(repo, skillctl):
    repo.write({".agents/notes.zip": zipped(b"text" * 100)[:40]})
    assert rules(skillctl("screen", "--format", "json")) == ["unreadable"]


@pytest.mark.parametrize("path", [".agents/candidates/a/SKILL.md", ".agents/.local/traces.jsonl"])
def test_private_directories_never_enter_git_but_may_leave_it(repo, skillctl, path):
    repo.write({path: "text"})
    repo.git("add", "-f", path)
    assert skillctl("screen", "--staged").code == 52
    repo.commit("By mistake")
    assert skillctl("screen").code == 52
    repo.git("rm", "--cached", path)
    assert skillctl("screen", "--staged").code == 0


def test_staged_and_base_cover_only_changes_to_skills_and_evidence(repo, skillctl):
    base = repo.commit("Old", {".claude/skills/old/SKILL.md": TOKEN})
    repo.write({"app.py": TOKEN})
    repo.git("add", "-A")
    assert skillctl("screen", "--staged", "--format", "json").json == {"checked": 0, "findings": []}
    repo.commit("New", {".claude/skills/new/SKILL.md": TOKEN})
    findings = skillctl("screen", "--base", base, "--format", "json").json["findings"]
    assert [finding["path"] for finding in findings] == [".claude/skills/new/SKILL.md"]
    assert skillctl("screen", "--staged", "app.py").code == 2


def test_a_waiver_covers_one_value_in_snapshot_and_patch(repo, skillctl):
    add_receipt(repo, f'password = "{PASSWORD}"\n')
    (fingerprint,) = {finding["fingerprint"] for finding in skillctl("screen", "--format", "json").json["findings"]}
    waiver = {"fingerprint": fingerprint, "reason": "A fixture's password."}
    repo.write({".agents/skillctl.yaml": dump_yaml({"screen": {"waivers": [waiver]}})})
    assert skillctl("screen").code == 0
    add_receipt(repo, f'password = "{PASSWORD}7"\n')
    assert skillctl("screen").code == 52


def test_the_hook_covers_a_skills_directory_that_the_settings_name(repo, skillctl):
    repo.commit("Settings", {".agents/skillctl.yaml": "skills_dir: team/skills\n"})
    repo.write({"team/skills/a/SKILL.md": TOKEN})
    repo.git("add", "-A")
    assert skillctl("screen", "--staged").code == 52
