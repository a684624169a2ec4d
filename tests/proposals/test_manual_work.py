"""What people typed reaches the proposal, or stays where they can find it."""

import shutil

import pytest

from skillctl.proposals.three_way_merge import merge_text
from tests.checks.lint.skills import package
from tests.support import Repo, fetcher
from tests.team import clone_of, commit_to, merge

SKILL, CANDIDATE = ".agents/skills/notes", ".agents/candidates/notes"
BRANCH = "skillctl/notes"
PLAIN = (
    "---\nname: notes\ndescription: Use when writing release notes.\n---\n\n# Notes\n\n## Steps\n\nList each change.\n"
)


@pytest.fixture
def origin(repo):
    repo.commit("Add a skill", {f"{SKILL}/SKILL.md": PLAIN})
    return repo.add_remote()


@pytest.fixture
def correct(skillctl):
    return lambda scene: skillctl("correct", "notes", "--scene", scene, "--wrong", "Skips", "--right", "Lists")


def append(repo, path, text):
    repo.write({path: repo.read(path) + text})


def proposed(origin, file="SKILL.md"):
    return origin.git("show", f"{BRANCH}:{SKILL}/{file}")


def holders(repo, text):
    return [path for path in repo.root.glob(".agents/**/*") if path.is_file() and text in path.read_text()]


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("a b c d\n", "A b c d\n", "a b c D\n", "A b c D\n"),
        ("a\n", "a\nours\n", "a\ntheirs\n", "a\nours\ntheirs\n"),
        ("a\n", "a\nsame\n", "a\nsame\nmore\n", "a\nsame\nmore\n"),
        ("a b\n", "a B\n", "a b\nmore\n", "a B\nmore\n"),
        ("a\nb\n", "A\r\nb\r\n", "a\nB\n", "A\r\nB\r\n"),
        ("a b\n", "a B\n", "a C\n", None),
        ("\0a", "\0b", "\0c", None),
    ],
)
def test_three_way_merges(base, ours, theirs, merged):
    assert merge_text(base.encode(), ours.encode(), theirs.encode()) == (merged and merged.encode())


def test_edits_in_the_skills_directory_join_the_candidate_once(repo, origin, skillctl, correct):
    append(repo, f"{SKILL}/SKILL.md", "Link to the ticket.\n")
    correct("A fix")
    repo.write({f"{SKILL}/SKILL.md": PLAIN + "Link to the issue.\n", f"{SKILL}/references/more.md": "More.\n"})
    for scene in ("A feature", "A revert"):
        assert skillctl("propose", "notes").code == 0
        assert [proposed(origin).count(words) for words in ("the issue", "the ticket", "A fix")] == [1, 0, 1]
        assert proposed(origin, "references/more.md") == "More."
        assert skillctl("status", "--format", "json").json["skills"][0]["state"] == "proposed"
        correct(scene)


def test_edits_that_were_stashed_stay_in_the_candidate(repo, origin, skillctl, correct):
    append(repo, f"{SKILL}/SKILL.md", "Link to the ticket.\n")
    correct("A fix")
    repo.write({f"{SKILL}/SKILL.md": PLAIN.replace("# Notes", "# Release notes")})
    assert skillctl("propose", "notes").code == 0
    assert all(words in proposed(origin) for words in ("the ticket", "# Release notes", "A fix"))


def test_an_edit_of_a_packages_source_reaches_its_derived_files(repo, skillctl, correct):
    repo.commit("Add a package", package("notes", under=".agents/skills"))
    origin = repo.add_remote()
    correct("A fix")
    append(repo, f"{SKILL}/work.md", "\nLink to the ticket.\n")
    assert skillctl("propose", "notes").code == 0
    assert all(words in proposed(origin) for words in ("the ticket", "A fix"))


def test_edits_that_clash_stop_the_proposal(repo, origin, skillctl):
    skillctl("correct", "notes", "--section", "Steps", "--text", "List every change.")
    repo.write({f"{SKILL}/SKILL.md": PLAIN.replace("each", "no")})
    run = skillctl("propose", "notes")
    assert (run.code, "edits that clash" in run.err, origin.git("branch", "--list", BRANCH)) == (1, True, "")


def test_a_fresh_candidate_does_not_replace_the_open_proposal(repo, origin, skillctl, correct):
    correct("A fix")
    skillctl("propose", "notes")
    shutil.rmtree(repo.root / CANDIDATE)
    correct("A feature")
    skillctl("propose", "notes")
    assert "A fix" in proposed(origin)


def test_a_proposal_that_was_pushed_over_is_not_called_merged(repo, origin, skillctl, correct):
    correct("A fix")
    skillctl("propose", "notes")
    reviewer = clone_of(repo)
    reviewer.commit("Another", {f"{SKILL}/SKILL.md": repo.read(f"{CANDIDATE}/SKILL.md").replace("A fix", "Other")})
    reviewer.git("push", "-qf", "origin", f"HEAD:{BRANCH}")
    merge(reviewer, BRANCH)
    repo.git("pull", "-q")
    assert "was merged" not in skillctl("status").text
    assert "A fix" in repo.read(f"{CANDIDATE}/SKILL.md")


def test_waiting_evidence_that_was_edited_outlives_the_merge(repo, origin, skillctl):
    repo.add_evidence("notes")
    skillctl("propose", "notes")
    append(repo, ".agents/.local/proposed/receipts/notes/users.yaml", "# Mine\n")
    reviewer = clone_of(repo)
    commit_to(reviewer, BRANCH, {".agents/receipts/notes/orders.yaml": lambda text: text + "# Theirs\n"})
    merge(reviewer, BRANCH)
    repo.git("pull", "-q")
    run = skillctl("status")
    [kept] = repo.root.glob(".agents/.local/overwritten/**/*.yaml")
    assert kept.read_text().endswith("# Mine\n") and str(kept.relative_to(repo.root)) in run.err


def test_recording_a_receipt_again_spares_the_edited_copy_that_waits(repo, origin, skillctl):
    for _ in range(2):
        repo.add_receipt("notes", "users", "app/users.py", fetcher("users"), fetcher("users", fixed=True))
        assert skillctl("propose", "notes").code == 0
        append(repo, ".agents/.local/proposed/receipts/notes/users.yaml", "# Mine\n")
    assert len(holders(repo, "# Mine")) == 2


def test_each_candidate_made_by_hand_gets_its_own_place_in_the_archive(repo, skillctl):
    for words in ("First", "Second"):
        repo.write({f"{CANDIDATE}/SKILL.md": PLAIN + words})
        skillctl("retire", "notes")
    for number, words in enumerate(("First", "Second"), 1):
        assert skillctl("rollback", "notes", "--to", number).code == 0
        assert repo.read(f"{CANDIDATE}/SKILL.md").endswith(words)


def test_a_repository_inside_a_candidate_is_never_deleted(repo, origin, correct):
    correct("A fix")
    repo.git("init", "-q", CANDIDATE)
    assert (correct("A feature").code, (repo.root / CANDIDATE / ".git").is_dir()) == (1, True)


def test_a_worktree_is_locked_until_its_work_is_merged(repo, origin, skillctl, correct, monkeypatch):
    repo.git("worktree", "add", "-q", "-b", "other", "../other")
    other = Repo(repo.root.with_name("other"))
    monkeypatch.chdir(other.root)
    skillctl("context", "release notes")
    assert "\nlocked" not in repo.git("worktree", "list", "--porcelain")
    correct("A fix")
    skillctl("propose", "notes")
    skillctl("status")
    with pytest.raises(AssertionError, match="holds work that git lacks"):
        repo.git("worktree", "remove", "--force", other.root)
    merge(clone_of(repo), BRANCH)
    skillctl("status", "--fetch")
    repo.git("worktree", "remove", other.root)


def test_earlier_drafts_of_a_merged_skill_hold_no_lock(repo, skillctl, correct, monkeypatch):
    repo.add_remote()
    repo.git("worktree", "add", "-q", "-b", "other", "../other")
    other = Repo(repo.root.with_name("other"))
    monkeypatch.chdir(other.root)
    skillctl("new", "notes", "--description", "Use when writing release notes.")
    correct("A fix")
    append(other, f"{CANDIDATE}/work.md", "\nList each change.\n")
    assert skillctl("propose", "notes").code == 0
    merge(clone_of(repo), BRANCH)
    skillctl("status", "--fetch")
    repo.git("worktree", "remove", other.root)


def test_somebody_elses_lock_stays(repo, skillctl, monkeypatch):
    repo.git("worktree", "add", "-q", "--lock", "--reason", "On a stick", "../other")
    monkeypatch.chdir(repo.root.with_name("other"))
    skillctl("status")
    assert "On a stick" in repo.git("worktree", "list", "--verbose")


@pytest.mark.parametrize("then", ["nothing", "a formatter", "an emptied track", "a copy in place"])
def test_the_template_is_never_proposed(repo, skillctl, then):
    origin = repo.add_remote()
    skillctl("new", "notes", "--description", "Use when writing release notes.")
    if then == "a formatter":
        repo.write({f"{CANDIDATE}/work.md": repo.read(f"{CANDIDATE}/work.md").replace("\n- ", "\n*   ")})
    elif then == "an emptied track":
        repo.write({f"{CANDIDATE}/work.md": "# Notes\n"})
    elif then == "a copy in place":
        shutil.copytree(repo.root / CANDIDATE, repo.root / SKILL, ignore=shutil.ignore_patterns(".*"))
        shutil.rmtree(repo.root / CANDIDATE)
    run = skillctl("propose", "notes", "--unproven")
    assert (run.code, "is still the template" in run.err, origin.git("branch", "--list", BRANCH)) == (1, True, "")


def test_placeholders_that_are_left_over_are_dropped(repo, skillctl):
    origin = repo.add_remote()
    skillctl("new", "notes", "--description", "Use when writing release notes.")
    skillctl("correct", "notes", "--section", "Steps", "--text", "1. List each change.")
    assert skillctl("propose", "notes").code == 0
    prose = [line for line in proposed(origin).split("-->")[1].splitlines() if line and not line.startswith("#")]
    assert prose == ["1. List each change."]
