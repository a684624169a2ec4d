"""Branches and pull requests for any set of paths."""

import pytest

from skillctl._core.errors import Blocked, Refused, SkillctlError
from skillctl._core.filetree import File, Kind
from skillctl.proposals import branches
from skillctl.proposals.pull_requests import Proposal, ProposalOutcome, send
from tests.fake_github import fake_github
from tests.support import Repo
from tests.team import clone_of, commit_to, merge, switch_to

BRANCH = "skillctl/_notes"
LINES = "one\n2\n3\n4\n5\nsix\n"


def propose(repo, text=LINES, *, body="Why.", draft=False, **options):
    project = repo.project
    proposal = Proposal("_notes", "Add notes", body, {"notes.md": File(text.encode())}, draft)
    return send(project, proposal, branches.fetch_base(project), **options)


@pytest.fixture
def origin(repo):
    return repo.add_remote()


@pytest.fixture
def hub(origin, monkeypatch):
    with fake_github() as hub:
        hub.serve(monkeypatch)
        yield hub


@pytest.mark.parametrize("options", [(), ("--object-format=sha256",)])
def test_a_branch_is_cut_from_the_default_branch_and_nothing_local_moves(tmp_path, options):
    repo = Repo.create(tmp_path / "repo", *options)
    origin = repo.add_remote()
    repo.git("checkout", "-q", "-b", "topic")
    repo.commit("Unrelated", {"other.py": ""})
    repo.write({"staged.py": "1"})
    repo.git("add", "staged.py")
    index = (repo.root / ".git/index").read_bytes()
    changes = {"README.md": None, "a b/é.sh": File(b"x", Kind.EXECUTABLE), "link": File(b"a b", Kind.LINK)}

    send(repo.project, Proposal("_notes", "Add notes", "", changes), branches.fetch_base(repo.project))

    assert (repo.root / ".git/index").read_bytes() == index
    assert repo.git("status", "--porcelain") == "A  staged.py"
    assert repo.project.git.at(f"origin/{BRANCH}").list() == {"a b/é.sh": Kind.EXECUTABLE, "link": Kind.LINK}
    assert origin.git("rev-parse", f"{BRANCH}^") == origin.git("rev-parse", "main")


def test_the_same_proposal_is_not_pushed_again_so_approvals_stand(repo, origin):
    first = propose(repo)
    commit_to(clone_of(repo), "main", {"other.py": ""})
    assert propose(repo).commit == first.commit
    propose(repo, "new\n")
    assert origin.git("rev-list", "--count", f"main..{BRANCH}") == "1"


def test_a_reviewers_commit_survives_every_later_proposal(repo, origin):
    propose(repo)
    reviewer = clone_of(repo)
    theirs = commit_to(reviewer, BRANCH, {"notes.md": LINES.replace("one", "ONE")})
    commit_to(reviewer, "main", {"other.py": ""})
    for ending in ("seven", "eight"):
        sent = propose(repo, LINES.replace("six", ending))
        assert origin.git("show", f"{BRANCH}:notes.md").split() == ["ONE", "2", "3", "4", "5", ending]
    assert theirs in origin.git("rev-list", BRANCH)
    assert "Kept 1 commit" in sent.notes[0]
    assert origin.git("diff", "--name-only", f"main...{BRANCH}") == "notes.md"


@pytest.mark.parametrize("how", ["commit", "amend", "propose"])
def test_a_clash_with_anyones_work_is_refused(repo, origin, how):
    reviewer = clone_of(repo)
    if how == "propose":
        propose(reviewer, "theirs\n")
    else:
        propose(repo)
        switch_to(reviewer, BRANCH)
        reviewer.write({"notes.md": "theirs\n"})
        reviewer.git("commit", "-qa", *(["--amend", "--no-edit"] if how == "amend" else ["-m", "Reword"]))
        reviewer.git("push", "-qf", "origin", BRANCH)
    with pytest.raises(SkillctlError, match=r"clashes with it in notes\.md"):
        propose(repo, "ours\n")
    assert origin.git("show", f"{BRANCH}:notes.md") == "theirs"


def test_a_person_may_replace_an_automatic_proposal(repo, origin):
    propose(clone_of(repo, "workflow"), "theirs\n", automatic=True)
    propose(repo, "ours\n")
    assert origin.git("show", f"{BRANCH}:notes.md") == "ours"


def test_a_push_that_races_ours_is_not_lost(repo, origin):
    propose(repo)
    base = branches.fetch_base(repo.project)
    theirs = commit_to(clone_of(repo), BRANCH, {"theirs.md": ""})
    with pytest.raises(Blocked):
        send(repo.project, Proposal("_notes", "Add notes", "", {"notes.md": File(b"new")}), base)
    assert origin.git("rev-parse", BRANCH) == theirs


@pytest.mark.parametrize("how", ["squash", "rebase", "merge"])
def test_the_branch_restarts_after_a_merge_even_if_the_file_changed_again(repo, origin, how):
    propose(repo)
    reviewer = clone_of(repo)
    commit_to(reviewer, BRANCH, {"notes.md": "reviewed\n"})
    commit_to(reviewer, "main", {"other.py": ""})
    merge(reviewer, BRANCH, how)
    commit_to(reviewer, "main", {"notes.md": "later\n"})
    assert propose(repo, "later\n").outcome is ProposalOutcome.UNCHANGED
    assert branches.unmerged_branches(repo.project) == {}
    propose(repo, "next\n")
    assert origin.git("rev-parse", f"{BRANCH}^") == origin.git("rev-parse", "main")


def test_a_shallow_single_branch_clone_can_update_an_automatic_proposal(repo, origin, tmp_path):
    propose(repo, automatic=True)
    commit_to(clone_of(repo), "main", {"other.py": ""})
    repo.git("clone", "-q", "--depth=1", origin.root.as_uri(), tmp_path / "shallow")
    propose(Repo(tmp_path / "shallow"), "new\n")
    assert origin.git("rev-list", "--count", f"main..{BRANCH}") == "1"


@pytest.mark.parametrize("command", [("worktree", "add", "-q", "-b", "other"), ("clone", "-q", "../repo-origin.git")])
def test_my_own_proposal_from_another_work_tree_is_joined_and_never_replaced(repo, origin, tmp_path, command):
    repo.commit("Add notes", {"notes.md": LINES})
    repo.git("push", "-q")
    propose(repo, LINES.replace("one", "ONE"))
    repo.git(*command, tmp_path / "other")
    other = Repo(tmp_path / "other")
    with pytest.raises(SkillctlError, match="clashes"):
        propose(other, LINES.replace("one", "1"))
    propose(other, LINES.replace("six", "SIX"))
    propose(repo, LINES.replace("one", "first"))
    assert origin.git("show", f"{BRANCH}:notes.md").split() == ["first", "2", "3", "4", "5", "SIX"]


def test_git_keeps_a_proposal_that_was_revised(repo, origin):
    first = propose(repo).commit
    propose(repo, "new\n")
    assert repo.git("for-each-ref", "--format=%(objectname)", "refs/skillctl/replaced") == first


def test_a_pre_push_hook_works_as_it_does_for_git_push(repo, origin):
    repo.write({".git/hooks/pre-push": "#!/bin/sh\n! git ls-files '*.md' | grep README >&2\n"})
    (repo.root / ".git/hooks/pre-push").chmod(0o755)
    with pytest.raises(Blocked, match="README"):
        propose(repo)


def test_without_a_remote_the_branch_is_local(repo):
    assert f"git merge {BRANCH}" in propose(repo).next_step
    assert repo.git("show", f"{BRANCH}:notes.md") == LINES.strip()


def test_one_pull_request_is_opened_and_then_updated(repo, hub):
    assert propose(repo, draft=True).outcome is ProposalOutcome.OPENED
    assert hub.pulls[0]["draft"]
    assert propose(repo, "new\n", body="Now proven.").outcome is ProposalOutcome.UPDATED
    [pull] = hub.pulls
    assert pull["body"].startswith("Now proven.")
    assert not pull["draft"]

    pull["draft"] = True  # a person's choice
    propose(repo, "newer\n")
    assert pull["draft"]


def test_the_gate_is_dispatched_even_if_only_that_was_left_to_do(repo, hub):
    propose(repo)
    propose(repo, gate="gate.yml")
    assert "approve the waiting workflow" in hub.pulls[0]["body"]
    dispatched = [request for request in hub.requests if request.path.endswith("/workflows/gate.yml/dispatches")]
    assert [request.body for request in dispatched] == [{"ref": BRANCH}]


def test_an_automatic_run_leaves_closed_what_people_closed(repo, hub):
    propose(repo, automatic=True)
    hub.pulls[0]["state"] = "closed"
    assert propose(repo, automatic=True).outcome is ProposalOutcome.SKIPPED
    assert propose(repo, "something else\n", automatic=True).outcome is ProposalOutcome.OPENED


def test_a_long_body_is_cut_between_blocks(repo, hub):
    propose(repo, body="Start.\n\n" + "```\n@someone\n\nquoted\n```\n\n" * 4000)
    assert hub.pulls[0]["body"].count("```") % 2 == 0
    assert "too long" in hub.pulls[0]["body"]


def test_a_refusal_after_the_push_says_so_and_a_rerun_finishes(repo, hub):
    hub.scripted += [(200, [], {}), (403, {"message": "Actions is not permitted to create or approve"}, {})]
    with pytest.raises(Blocked, match="is pushed, but"):
        propose(repo)
    assert propose(repo).outcome is ProposalOutcome.OPENED


@pytest.mark.parametrize("where", ["text", "body"])
def test_a_secret_is_never_sent(repo, origin, hub, where):
    secret = "postgres://admin:" + "Zq8vK2mW9xLp4T" + "@db.internal.net:5432/app\n"
    with pytest.raises(Refused):
        propose(repo, **{where: secret})
    assert not hub.requests
    assert origin.git("branch", "--list", BRANCH) == ""
