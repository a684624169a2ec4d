import pytest

from skillctl._core.github import GitHub, GitHubRefused
from skillctl._core.github_models import parse_pull
from skillctl.learn.mine.changes import correction_from, correction_from_review
from skillctl.learn.mine.reviews import whole_pull
from tests.fake_github import REPOSITORY, TOKEN
from tests.learn.mine.evidence import NAME, fixed_files, receipts, stored
from tests.support import Repo, fetcher

MERGED = "2026-01-02T00:00:00Z"
WORDS = "This can hang for ever; please add a timeout."
CALL_LINE = 5


@pytest.fixture
def squash(repo, hub, tmp_path):
    """Merges a pull request so that its first commit is only under the pull request's own ref on the remote."""
    remote = repo.add_remote()
    repo.git("clone", "-q", remote.root, tmp_path / "author")
    author = Repo(tmp_path / "author")

    def merge(reviewed, accepted, force_push=False, **fields):
        base = author.git("rev-parse", "HEAD")
        author.git("switch", "--detach")
        first = author.commit("Add a feature", reviewed)
        ref = f"refs/pull/{len(hub.pulls) + 1}/head"
        author.git("push", "origin", f"HEAD:{ref}")
        if force_push:
            author.git("reset", "--soft", base)
        head = author.commit("Address the review", accepted)
        author.git("push", "--force", "origin", f"HEAD:{ref}")
        author.git("switch", "main")
        author.commit("Add a feature", reviewed | accepted)
        author.git("push", "origin", "main")
        repo.git("pull", "-q")
        return hub.add_pull("topic", head, base, **({"merged_at": MERGED} | fields))["number"], first

    return merge


def reviewed_fetchers(squash, hub, *names, words=WORDS, **options):
    before = {f"app/{name}.py": fetcher(name) for name in names}
    after = {f"app/{name}.py": f"# Unrelated: {name}\n{fetcher(name, fixed=True)}" for name in names}
    pull, commit = squash(before, after, **options)
    return hub.add_comment(pull, words, f"app/{names[0]}.py", commit, CALL_LINE)


@pytest.mark.parametrize("force_push", [False, True])
def test_a_pull_request_gives_the_reviewers_words_and_only_the_answer(repo, hub, squash, skillctl, force_push):
    comment = reviewed_fetchers(
        squash, hub, "users", "orders", "prices", words=f"@author {WORDS}", force_push=force_push
    )
    assert repo.project.git.resolve(comment["original_commit_id"]) is None
    refs = repo.git("for-each-ref")
    assert skillctl("receipt", "add", NAME, "--pr", "1").code == 0
    assert fixed_files(repo) == {f"app/{name}.py": fetcher(name, fixed=True) for name in ("users", "orders", "prices")}
    assert {receipt.correction for receipt in receipts(repo)} == {WORDS}
    assert repo.git("for-each-ref") == refs


def test_two_comments_on_one_file_make_one_receipt(repo, hub, squash, skillctl):
    pull, commit = squash({"a.py": "old\nsame\nbad\n"}, {"a.py": "new\nsame\ngood\n"})
    hub.add_comment(pull, "Use new.", "a.py", commit, 1)
    hub.add_comment(pull, "Use good.", "a.py", commit, 3)
    skillctl("receipt", "add", NAME, "--pr", pull)
    skillctl("receipt", "add", "one", "--pr", pull, "--comment", "2")
    assert [(r.correction, r.after) for r in receipts(repo)] == [("Use new.\n\nUse good.", "new\nsame\ngood\n")]
    assert [(r.correction, r.after) for r in receipts(repo, "one")] == [("Use good.", "old\nsame\ngood\n")]


def test_a_pull_request_without_review_is_recorded_whole(repo, hub, squash, skillctl):
    squash({"app/users.py": fetcher("users")}, {})
    squash({"app/users.py": fetcher("users", fixed=True)}, {}, title="Add a timeout")
    assert skillctl("receipt", "add", NAME, "--pr", "2").code == 0
    assert [(r.correction, r.source) for r in receipts(repo)] == [("Add a timeout", "pull request 2")]


def test_a_rejected_pull_request_is_no_evidence(repo, hub, squash, skillctl, mine):
    reviewed_fetchers(squash, hub, "users", merged_at=None, state="closed")
    assert (skillctl("receipt", "add", NAME, "--pr", "1").code, stored(repo)) == (51, {})
    assert mine("--reviews")["fixes"] == []


def test_reviews_are_mined_across_pages_and_rate_limits(repo, hub, squash, skillctl, mine):
    for name in ("users", "orders", "prices"):
        reviewed_fetchers(squash, hub, name, words=f"The call for {name} needs a timeout.")
    hub.page_size = 2
    hub.scripted.append((429, {"message": "rate limit"}, {"retry-after": "0"}))
    assert mine()["fixes"] == []
    [fix] = mine("--reviews")["fixes"]
    assert len(fix["reviews"]) == 3 and "needs a timeout" in fix["summary"]
    mine("--reviews", "--take", fix["id"], "--as", NAME)
    assert all(r.correction == f"The call for {r.path[4:-3]} needs a timeout." for r in receipts(repo))
    assert skillctl("distill", NAME).code == 0


def test_comments_that_asked_for_no_change_are_passed_over(hub, squash, mine):
    ways = [
        {"user": {"login": "linter[bot]", "type": "Bot"}},
        {"user": {"login": "author", "type": "User"}},
        {"in_reply_to_id": 7},
        {"side": "LEFT"},
        {"original_line": 3},
        {"original_line": None},
    ]
    pull, commit = squash({"users.py": fetcher("users")}, {"users.py": fetcher("users", fixed=True)})
    for fields in ways:
        hub.add_comment(pull, WORDS, "users.py", commit, CALL_LINE).update(fields)
    assert mine("--reviews")["fixes"] == []
    hub.add_comment(pull, WORDS, "users.py", commit, CALL_LINE)
    assert len(mine("--reviews")["fixes"]) == 1


def test_a_commit_that_is_gone_is_named(hub, squash, mine):
    reviewed_fetchers(squash, hub, "users")["original_commit_id"] = "1" * 40
    assert "pull request 1 could not be fetched" in mine("--reviews")["notes"][0]


def test_unattended_runs_take_no_words_from_outsiders(hub, squash, mine):
    reviewed_fetchers(squash, hub, "users", "orders", "prices")["author_association"] = "NONE"
    assert len(mine("--reviews")["fixes"]) == 1
    assert mine("--reviews", "--auto")["taken"] == []


@pytest.mark.parametrize(
    ("access", "private", "taken"),
    [
        ({"permission": "write", "role_name": "maintain"}, False, 1),
        ({"permission": "read", "role_name": "triage"}, False, 1),
        ({"permission": "read", "role_name": "read"}, True, 1),
        ({"permission": "read", "role_name": "read"}, False, 0),
        ({"permission": "none"}, True, 0),
    ],
)
def test_a_private_member_is_known_by_their_access(hub, squash, mine, access, private, taken):
    reviewed_fetchers(squash, hub, "users", "orders", "prices")["author_association"] = "CONTRIBUTOR"
    hub.routes |= {"collaborators/reviewer/permission": access, "": {"private": private}}
    assert len(mine("--reviews", "--auto")["taken"]) == taken


def test_an_outage_makes_nobody_an_outsider(hub):
    github = GitHub(hub.url, REPOSITORY, TOKEN, wait=lambda _: None)
    hub.scripted.append((403, {"message": "Must have push access"}, {}))
    assert github.is_collaborator("reviewer") is None
    hub.scripted += [(403, {"message": "API rate limit exceeded"}, {})] * 4
    with pytest.raises(GitHubRefused):
        github.is_collaborator("reviewer")


@pytest.mark.parametrize("landing", [None, "--squash", "--no-ff"])
def test_work_merged_in_from_the_base_is_not_the_pull_request_s(repo, hub, landing):
    repo.commit("Start", {"a.txt": "a\n"})
    repo.add_remote()
    stale = repo.git("rev-parse", "HEAD")
    repo.git("switch", "-qc", "topic")
    repo.commit("Ours", {"ours.txt": "b\n"})
    repo.git("switch", "-q", "main")
    repo.commit("Theirs", {"theirs.txt": "c\n"})
    repo.git("switch", "-q", "topic")
    repo.git("merge", "-q", "-m", "Catch up", "main")
    pull = parse_pull(hub.add_pull("topic", repo.git("rev-parse", "HEAD"), stale))
    repo.git("switch", "-q", "main")
    if landing:
        repo.git("merge", "-q", landing, "-m", "Land", "topic")
    repo.commit("Later", {"later.txt": "d\n"})
    repo.git("push", "-q")
    origin = whole_pull(repo.project, pull)
    assert repo.git("diff", "--name-only", origin.old, origin.new) == "ours.txt"


def test_an_outage_is_exit_3(repo, hub, squash, skillctl):
    hub.scripted.append((401, {"message": "Bad credentials"}, {}))
    assert skillctl("mine", "--reviews").code == 3


@pytest.mark.parametrize(
    ("body", "correction"),
    [
        ("Add a timeout.\r\n```suggestion\r\nget(url, timeout=10)\r\n```", "Add a timeout."),
        ("```suggestion\n    get(url, timeout=10)\n```\n", "Write `get(url, timeout=10)`."),
        ("```suggestion\n```", "Remove these lines."),
        ("Use `@cache`, as @reviewer says, and @types/node.", "Use `@cache`, as someone says, and @types/node."),
        ("Quote it.\n\nCo-authored-by: Reviewer <reviewer@example.com>", "Quote it."),
    ],
)
def test_the_words_of_a_review(body, correction):
    assert correction_from_review(body) == correction


def test_the_authors_name_leaves_a_subject():
    assert correction_from("Apply Release Manager's patch", "Release Manager") == "Apply someone's patch"
