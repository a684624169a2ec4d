import time

import pytest

from skillctl._core.errors import Blocked
from skillctl._core.github import PUBLIC_API, GitHub, connect
from tests.fake_github import REPOSITORY, TOKEN, fake_github


@pytest.fixture
def server():
    with fake_github() as server:
        yield server


@pytest.fixture
def waits():
    return []


@pytest.fixture
def github(server, waits):
    return GitHub(server.url, REPOSITORY, TOKEN, waits.append)


@pytest.mark.parametrize(
    "address",
    [
        "https://github.com/team/app",
        "https://someone@GitHub.com/team/app.git/",
        "git@github.com:team/app.git",
        "ssh://git@ssh.github.com:443/team/app.git",
    ],
)
def test_a_remote_names_the_repository(repo, monkeypatch, address):
    monkeypatch.setenv("GH_TOKEN", f"{TOKEN}\n")
    repo.git("remote", "add", "origin", address)
    assert connect(repo.project) == GitHub(PUBLIC_API, "team/app", TOKEN)


@pytest.mark.parametrize(
    "address",
    [
        "https://github.com.example.com/team/app",
        "https://github.com@example.com/team/app",
        "git@example.com:github.com/app",
        "/srv/github.com/team/app.git",
    ],
)
def test_no_other_remote_gets_a_client(repo, monkeypatch, address):
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    repo.git("remote", "add", "origin", address)
    assert connect(repo.project) is None


def test_the_user_names_another_api_and_gh_gives_its_token(repo, server, monkeypatch, tmp_path):
    (tmp_path / "gh").write_text('#!/bin/sh\necho "for-$4"\n')
    (tmp_path / "gh").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("GITHUB_API_URL", f"{server.url}/")
    repo.git("remote", "add", "origin", "git@example.com:team/app.git")
    assert connect(repo.project) == GitHub(server.url, "team/app", "for-127.0.0.1")


def test_listings_follow_pages_only_as_far_as_they_are_read(server, github):
    server.page_size = 2
    for number in range(5):
        server.add_comment(7, f"comment {number}", "app.py", user=None)
    assert next(github.review_comments()).pull == 7
    assert len(server.requests) == 1
    assert [comment.id for comment in github.review_comments(7)] == [5, 4, 3, 2, 1]


def test_a_fork_with_the_same_branch_name_is_not_ours(server, github):
    server.add_pull("skillctl/x", head={"ref": "skillctl/x", "repo": None})
    ours = server.add_pull("skillctl/x")
    assert [pull.number for pull in github.pulls("open", "skillctl/x")] == [ours["number"]]


def test_the_token_never_follows_a_link_or_a_redirect_elsewhere(server, github):
    with fake_github() as other:
        server.scripted.append((200, [], {"Link": f'<{other.url}/page>; rel="next"'}))
        with pytest.raises(Blocked, match="another host"):
            list(github.pulls())
        assert not other.requests

        server.scripted.append((301, None, {"Location": f"{other.url}/repos/{REPOSITORY}"}))
        github.call("GET")
        assert "Authorization" not in other.requests[0].headers


def test_rate_limits_are_waited_out(server, github, waits):
    server.scripted += [
        (429, {}, {"Retry-After": 7}),
        (403, {}, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(time.time()) - 5}),
        (403, {"message": "You have exceeded a secondary rate limit"}, {}),
    ]
    assert list(github.pulls()) == []
    assert waits == [7, 1, 180]


def test_a_long_limit_is_reported_instead(server, github, waits):
    server.scripted.append((403, {}, {"Retry-After": 1800}))
    with pytest.raises(Blocked) as caught:
        github.pull(1)
    assert "30 min" in caught.value.remedy
    assert not waits


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ((403, {"message": "GitHub Actions is not permitted to create or approve pull requests"}, {}), "Settings >"),
        ((401, {"message": f"Bad credentials {TOKEN}"}, {}), "GITHUB_TOKEN"),
        ((502, b"<html>", {}), "Try again"),
        ((200, b"<html>", {}), "proxy"),
        ((200, {"other": 1}, {}), "GITHUB_API_URL"),
    ],
)
def test_failures_say_what_to_do(server, github, answer, said):
    server.scripted.append(answer)
    with pytest.raises(Blocked) as caught:
        github.open_pull(branch="topic", base="main", title="A change", body="", draft=False)
    assert said in caught.value.remedy
    assert TOKEN not in caught.value.message
    assert len(server.requests) == 1
