"""What is studied, and studying it again."""

import pytest

from skillctl.proposals.candidates import load_candidate
from tests.scripted_model import fact, ports_skill, question, role_of, runbook, services_in
from tests.team import clone_of, merge

TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
CHAT = "".join(f"[2026-01-05 10:0{n}] {('reviewer', 'author')[n % 2]}: is port {n} still down?\n" for n in range(8))
SETTINGS = "study:\n  documents:\n    ports: ['docs/*.md']\n  rounds: 1\n  tasks: 2\n  holdouts: 5\n"


def adopt(repo, skillctl):
    repo.add_remote()
    assert skillctl("propose", "ports").code == 0
    merge(clone_of(repo), "skillctl/ports")
    repo.git("pull", "-q")


def holdouts(repo):
    return {path: path.read_text() for path in (repo.root / ".agents/holdouts/ports").glob("*")}


@pytest.mark.parametrize(
    ("text", "code"),
    [(f"{runbook()}Log in with {TOKEN}\n", 52), (runbook() + CHAT, 53), ("\n \n", 51), (b"\xff", 1)],
    ids=["secret", "chat", "empty", "binary"],
)
def test_a_refused_document_writes_and_sends_nothing(repo, study, server, text, code):
    repo.write({"docs/runbook.md": text})
    run = study()
    assert (run.code, server.calls, (repo.root / ".agents").exists()) == (code, [], False)
    assert "docs/runbook.md:" in run.err
    assert TOKEN not in run.text


def test_a_dry_run_and_a_missing_model_call_nothing(repo, study, server, monkeypatch):
    monkeypatch.delenv("SKILLCTL_MODEL")
    assert study("--dry-run", "--format", "json").json["parts"] == ["docs/runbook.md:1-161"]
    assert (study().code, server.calls, (repo.root / ".agents").exists()) == (3, [], False)


def test_a_directory_outside_the_repository_leaves_no_path_behind(repo, skillctl, server, tmp_path):
    (tmp_path / "specs").mkdir()
    for name in ("a.txt", "~$a.docx", "logo.png"):
        (tmp_path / "specs" / name).write_text(runbook())
    assert skillctl("study", "ports", tmp_path / "specs", "--dry-run", "--format", "json").json["parts"] == [
        "a.txt:1-161"
    ]


@pytest.mark.parametrize("listed", ["../outside.md", "link.md", "ignored.md", ".git/config"])
def test_the_settings_cannot_send_just_any_file(repo, skillctl, server, listed):
    repo.write({"../outside.md": runbook(), "ignored.md": runbook(), ".gitignore": "ignored.md\n"})
    repo.write({".agents/skillctl.yaml": f"study: {{documents: {{ports: [{listed}]}}}}\n"})
    (repo.root / "link.md").symlink_to("../outside.md")
    assert (skillctl("study", "ports").code, server.calls) == (1, [])


def test_holdouts_are_never_studied(repo, skillctl, server):
    repo.write({".agents/holdouts/ports/notes.md": runbook()})
    assert skillctl("study", "ports", ".agents/holdouts/ports/notes.md").code == 2


def test_listed_documents_are_studied_when_they_change(repo, skillctl, server, monkeypatch):
    repo.commit("List the documents", {".agents/skillctl.yaml": SETTINGS})
    assert skillctl("study", "--listed", "--format", "json").json["candidates"] == ["ports"]
    adopt(repo, skillctl)
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.setenv(name, "")
    repo.write({"docs/runbook.md": runbook().replace("\n", "\r\n")})
    assert skillctl("study", "--listed").out == "No listed document has changed.\n"
    repo.commit("Change the runbook", {"docs/runbook.md": runbook(81)})
    run = skillctl("study", "--listed")
    assert (run.code, "ports changed and were not studied" in run.err, "no key" in run.err) == (3, True, True)


def test_earlier_cases_keep_their_side_when_documents_are_reordered_or_added(repo, skillctl, study, server):
    study()
    adopt(repo, skillctl)
    earlier = holdouts(repo)
    held_out = [services_in(text)[0] for text in earlier.values()]
    # The held-out facts now come first, which is where the Challenger starts.
    repo.write({"docs/runbook.md": f"{fact(held_out[0])}\n\n{runbook(90)}"})
    work = ".agents/skills/ports/work.md"
    repo.write({work: repo.read(work) + "\n## By hand\n\nAsk the network team first.\n"})
    server.calls.clear()
    run = study()
    assert (run.code, "against the base version" in run.out, holdouts(repo)) == (0, True, earlier)
    learning = [call for call in server.calls if role_of(call) not in ("executor", "judge")]
    assert not any(question(service) in call.text for service in held_out for call in learning)
    assert "Ask the network team first." in load_candidate(repo.project, "ports").skill.text("SKILL.md")


def test_a_task_that_was_played_cannot_become_a_holdout(repo, skillctl, study):
    study()
    repo.write({".agents/holdouts/ports/own.yaml": f"id: own\nprompt: {question('unit0x').lower()}\nrubrics: [x]\n"})
    run = skillctl("eval", "ports")
    assert (run.code, "own repeats a training example" in run.out) == (54, True)


def test_a_holdout_whose_passage_is_gone_is_named_and_replaced(repo, study):
    study()
    gone = services_in(next(iter(holdouts(repo).values())))[0]
    repo.write({"docs/runbook.md": runbook().replace(fact(gone), "")})
    assert "outdated-holdout" in study().err
    assert len(holdouts(repo)) == 6


def test_a_plain_skill_stays_plain(repo, skillctl, study):
    repo.commit("Add a skill", ports_skill(1))
    assert study().code == study().code == 0
    skill = load_candidate(repo.project, "ports").skill
    assert sorted(skill.files) == ["SKILL.md", "references/studied/guide.md", "references/studied/runbook.txt"]
    assert skill.text("SKILL.md").count("## Studied documents") == 1
    assert skillctl("check", ".agents/candidates/ports", "--format", "json").json["findings"] == []


def test_studying_again_keeps_what_was_typed_among_the_references(repo, study):
    repo.commit("Add a skill", ports_skill(1))
    study()
    guide, notes = (f".agents/candidates/ports/references/studied/{file}" for file in ("guide.md", "notes.md"))
    edited = repo.read(guide).replace("\n\n", "\n\nAsk the network team first.\n\n", 1)
    repo.write({guide: edited, notes: "Mine.\n"})
    study()
    assert (repo.read(guide), repo.read(notes)) == (edited, "Mine.\n")


@pytest.mark.parametrize("path", ["loop", "loop/runbook.md", "absent.md"])
def test_a_document_that_cannot_be_opened_is_named(repo, skillctl, path):
    (repo.root / "loop").symlink_to("loop")
    run = skillctl("study", "ports", path)
    assert (run.code, path in run.err) == (1, True)
