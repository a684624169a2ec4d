"""Pull requests and review comments, parsed from GitHub's JSON. All text in them is untrusted."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from skillctl._core.errors import Blocked


@dataclass(frozen=True)
class Pull:
    number: int
    node_id: str
    url: str
    title: str
    body: str
    author: str
    by_bot: bool
    is_open: bool
    draft: bool
    merged_at: str | None
    updated_at: str
    branch: str
    head_commit: str
    base_branch: str
    base_commit: str
    from_fork: bool


@dataclass(frozen=True)
class ReviewComment:
    id: int
    pull: int
    url: str
    body: str
    author: str
    by_bot: bool
    association: str
    """Such as OWNER, MEMBER or NONE."""
    path: str
    diff_hunk: str
    commit: str
    original_commit: str
    """The commit that the reviewer was looking at; the `original_` lines are its lines."""
    line: int | None
    original_line: int | None
    original_start_line: int | None
    side: str
    in_reply_to: int | None
    created_at: str


def parse_pull(data: Any) -> Pull:
    with _expecting("a pull request"):
        head, base = data.get("head") or {}, data.get("base") or {}
        author, by_bot = _author(data)
        return Pull(
            number=int(data["number"]),
            node_id=data.get("node_id") or "",
            url=data.get("html_url") or "",
            title=data.get("title") or "",
            body=data.get("body") or "",
            author=author,
            by_bot=by_bot,
            is_open=data.get("state", "open") == "open",
            draft=bool(data.get("draft")),
            merged_at=data.get("merged_at"),
            updated_at=data.get("updated_at") or "",
            branch=head.get("ref") or "",
            head_commit=head.get("sha") or "",
            base_branch=base.get("ref") or "",
            base_commit=base.get("sha") or "",
            # A deleted fork is null.
            from_fork=(head.get("repo") or {}).get("full_name") != (base.get("repo") or {}).get("full_name"),
        )


def parse_review_comment(data: Any) -> ReviewComment:
    with _expecting("a review comment"):
        author, by_bot = _author(data)
        return ReviewComment(
            id=int(data["id"]),
            pull=int(data["pull_request_url"].rsplit("/", 1)[-1]),
            url=data.get("html_url") or "",
            body=data.get("body") or "",
            author=author,
            by_bot=by_bot,
            association=data.get("author_association") or "NONE",
            path=data["path"],
            diff_hunk=data.get("diff_hunk") or "",
            commit=data.get("commit_id") or "",
            original_commit=data.get("original_commit_id") or "",
            line=data.get("line"),
            original_line=data.get("original_line"),
            original_start_line=data.get("original_start_line"),
            side=data.get("side") or "RIGHT",
            in_reply_to=data.get("in_reply_to_id"),
            created_at=data.get("created_at") or "",
        )


def parse_access(data: Any) -> tuple[str, str]:
    """Return a person's permission, which is admin, write, read or none, and the name of their role."""
    with _expecting("a permission"):
        return data["permission"], data.get("role_name") or ""


def _author(data: Any) -> tuple[str, bool]:
    user = data.get("user") or {}  # null once the account is deleted
    login = user.get("login") or ""
    return login, user.get("type") == "Bot" or login.endswith("[bot]")


@contextmanager
def _expecting(what: str) -> Iterator[None]:
    try:
        yield
    except (AttributeError, KeyError, TypeError, ValueError):
        raise Blocked(f"GitHub's answer is not {what}", "Check GITHUB_API_URL.") from None
