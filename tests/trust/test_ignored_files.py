"""What git ignores, and uncommitted work that nobody named, reaches no branch, hand-over or model."""

import base64
import json

import pytest

from tests.scripted_model import ScriptedModel, port_cases, ports_skill, runbook
from tests.support import fetcher
from tests.team import clone_of, merge

PRIVATE = "heron-at-dawn"
CANDIDATE = ".agents/candidates/notes"
PLAIN = "---\nname: notes\ndescription: Use when writing release notes.\n---\n\n# Notes\n\nList each change.\n"
RULES = {
    "by name": {".gitignore": "*.local.md\n"},
    "by directory": {".gitignore": "drafts/\n"},
    "by its place": {".gitignore": "/.agents/skills/*/drafts\n"},
    "above the skills": {".agents/.gitignore": "drafts\n"},
    "in this clone": {".git/info/exclude": "*.local.md\n"},
    "with all of .agents": {".gitignore": ".agents/\n*.local.md\n"},
    "with all Markdown": {".gitignore": "*.md\n"},
}


def pushed(origin):
    return origin.git("log", "--all", "--patch")


@pytest.fixture
def sent(model_server):
    model_server.script = ScriptedModel()
    return lambda: repr(model_server.calls)


@pytest.mark.parametrize("rules", RULES.values(), ids=RULES)
def test_an_ignored_file_stays_in_the_candidate_through_its_whole_life(repo, skillctl, rules):
    repo.commit("Ignore", rules)
    origin = repo.add_remote()
    repo.write({f"{CANDIDATE}/SKILL.md": PLAIN, f"{CANDIDATE}/drafts/:a b.local.md": PRIVATE})
    assert skillctl("correct", "notes", "--scene", "A fix", "--wrong", "Skips", "--right", "Lists").code == 0
    run = skillctl("propose", "notes")
    assert (run.code, "Left out 1 file" in run.err) == (0, True)
    assert PRIVATE not in pushed(origin) and "A fix" in pushed(origin)
    assert repo.read(f"{CANDIDATE}/drafts/:a b.local.md") == PRIVATE
    merge(clone_of(repo), "skillctl/notes")
    assert "was merged" in skillctl("status", "--fetch").err
    assert [path.read_text() for path in repo.root.glob(".agents/.local/**/*.local.md")] == [PRIVATE]


def test_a_skills_own_rules_count_even_after_a_version_without_them(repo, skillctl):
    origin = repo.add_remote()
    repo.write({"../notes/SKILL.md": PLAIN})
    skillctl("new", "notes", "--from", "../notes")
    repo.write({f"{CANDIDATE}/.gitignore": "token.txt\n", f"{CANDIDATE}/token.txt": PRIVATE})
    for command in (("status",), ("new", "notes", "--from", "../notes")):
        assert skillctl(*command).code == skillctl("propose", "notes").code == 0
        assert PRIVATE not in pushed(origin)


def test_an_import_and_a_hand_over_leave_out_what_this_repository_ignores(repo, skillctl, tmp_path):
    repo.commit("Ignore", {".gitignore": ".env\n"})
    repo.write({"../notes/SKILL.md": PLAIN, "../notes/.env": PRIVATE})
    assert skillctl("new", "notes", "--from", "../notes", "--format", "json").json["left_out"] == [".env"]
    repo.write(
        {f"{CANDIDATE}/{directory}.env": PRIVATE for directory in ("", "references/studied/", "references/imported/")}
    )
    assert skillctl("propose", "notes", "--out", tmp_path / "out").code == 0
    changes = json.loads((tmp_path / "out/notes.json").read_text())["changes"]
    assert [base64.b64decode(file["base64"]).decode() for file in changes.values()] == [PLAIN]


def test_a_file_that_git_tracks_in_spite_of_a_rule_stays_in_the_skill(repo, skillctl):
    repo.commit("Add", {".agents/skills/notes/SKILL.md": PLAIN, ".agents/skills/notes/sample.log": "A sample.\n"})
    repo.commit("Ignore", {".gitignore": "*.log\n"})
    skillctl("correct", "notes", "--scene", "A fix", "--wrong", "Skips", "--right", "Lists")
    assert skillctl("propose", "notes", "--format", "json").json["paths"] == [".agents/skills/notes/SKILL.md"]


@pytest.mark.parametrize("rule", ["mine.yaml", ".agents/receipts/"])
def test_only_evidence_that_git_would_add_is_pushed(repo, skillctl, rule):
    repo.commit("Ignore", {".gitignore": rule})
    origin = repo.add_remote()
    repo.add_receipt("notes", "mine", "a.py", fetcher("a"), fetcher("a", fixed=True), user_correction=PRIVATE)
    repo.add_holdout("notes", "stock", "b.py", fetcher("b"))
    repo.write({".agents/holdouts/notes/todo.txt": PRIVATE})
    run = skillctl("propose", "notes", "--format", "json")
    assert run.json["paths"] == [".agents/holdouts/notes/stock.yaml"]
    assert PRIVATE not in pushed(origin) + run.out


@pytest.mark.parametrize(
    "command",
    [
        ("eval",),
        ("eval", "ports"),
        ("eval", "--base", "HEAD"),
        ("propose", "ports"),
        ("correct", "ports", "--scene", "CannotFix", "--wrong", "Guesses", "--right", "Asks"),
    ],
)
def test_a_model_sees_no_ignored_file_and_no_uncommitted_neighbour(repo, skillctl, sent, command):
    repo.commit("Ignore", {".gitignore": "*.local.*\n.agents/skills/mine/\n", ".agents/skills/notes/SKILL.md": PLAIN})
    files = ports_skill(6) | port_cases(6)
    directory = next(path for path in files if path.endswith("SKILL.md")).removesuffix("SKILL.md")
    trigger = "id: {}\nprompt: Which port is it{}?\nshould_trigger: true\n"
    files |= {
        f"{directory}references/hosts.local.md": PRIVATE,
        ".agents/holdouts/ports/picks.yaml": trigger.format("picks", ""),
        ".agents/holdouts/ports/mine.local.yaml": trigger.format("mine", f" for {PRIVATE}"),
        ".agents/skills/mine/SKILL.md": PLAIN.replace("release notes", PRIVATE),
    }
    if "ports" in command:
        files[".agents/skills/notes/SKILL.md"] = PLAIN.replace("release notes", PRIVATE)
    repo.write(files)
    skillctl(*command)
    assert "Use when writing release notes" in sent() and PRIVATE not in sent()


@pytest.mark.parametrize("given", [("docs",), ()], ids=["a directory", "a pattern"])
def test_study_sends_unnamed_documents_only_as_committed(repo, skillctl, sent, given):
    settings = "study: {documents: {ports: ['docs/*.md']}, rounds: 1, tasks: 2, holdouts: 5}\n"
    repo.commit("Add", {"docs/runbook.md": runbook(), ".gitignore": "*.local.md", ".agents/skillctl.yaml": settings})
    repo.write({"docs/runbook.md": runbook() + PRIVATE, "docs/draft.md": PRIVATE, "docs/a.local.md": PRIVATE})
    run = skillctl("study", "ports", *given)
    assert "port" in sent() and PRIVATE not in sent() + repo.read(".agents/candidates/ports/SKILL.md")
    assert "as it was committed" in run.err
    skillctl("study", "ports", "docs", "docs/draft.md")
    assert PRIVATE in sent()


@pytest.mark.parametrize("ignore", ["", "drafts/", "*.md"])
def test_study_sends_nothing_from_a_directory_with_no_committed_document(repo, skillctl, sent, ignore):
    repo.commit("Add", {".gitignore": ignore})
    repo.write({"drafts/a.md": runbook() + PRIVATE})
    run = skillctl("study", "ports", "drafts")
    assert (run.code, "name each file" in run.err, PRIVATE in sent()) == (1, True, False)


def test_study_sends_another_repositorys_documents_only_as_committed(repo, skillctl, sent):
    repo.commit("Add", {"docs/runbook.md": runbook()})
    repo.git("clone", "--quiet", ".", "../other")
    repo.write({"../other/docs/runbook.md": runbook() + PRIVATE, "../other/docs/draft.md": PRIVATE})
    run = skillctl("study", "ports", "../other/docs", "--rounds", "1", "--tasks", "2", "--holdouts", "5")
    assert "port" in sent() and PRIVATE not in sent()
    assert "as it was committed" in run.err
