"""Reviews of pull requests: inline comments and summaries, from GitHub or as `gh` saved them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from skillctl._core.errors import Blocked
from skillctl._core.github import GitHub
from skillctl._core.streams import json_objects
from skillctl.learn.person.messages import UNNAMED, Message, ReadContext, day_of, first_of, names_of, without_quotes

Review = Mapping[str, Any]

_HUNK_LINES = 40
_PULLS_WITH_SUMMARIES = 200
"""GitHub lists summaries only by pull request, so each costs a request."""
_ARRAYS = ("item", "reviews.item", "item.reviews.item")
"""As `gh api`, `gh pr view --json reviews` and `gh pr list --json reviews` print them."""
_KEYS = ("id", "user", "body", "path", "diff_hunk", "in_reply_to_id", "state", "created_at", "submitted_at")


def fetch(github: GitHub, announce: Callable[[str], None]) -> list[Review]:
    announce(f"Reading the reviews of {github.repository}.")
    reviews = list(_trimmed(github.pages("pulls/comments", sort="created", direction="desc")))
    if not github.token:
        announce("Review summaries are left out: they take more requests than GitHub allows without a token.")
        return reviews
    try:
        for pull in islice(github.pulls(), _PULLS_WITH_SUMMARIES):
            reviews += _trimmed(github.pages(f"pulls/{pull.number}/reviews"))
    except Blocked as error:
        announce(f"Some review summaries are left out: {error}")
    return reviews


def read_saved(file: Path, context: ReadContext) -> Iterator[Message]:
    return read(chain.from_iterable(json_objects(file, prefix) for prefix in _ARRAYS), context)


def read(reviews: Iterable[Review], context: ReadContext) -> Iterator[Message]:
    for review in reviews:
        if "body" not in review or review.get("state") == "PENDING":  # a draft, which nobody else has seen
            continue
        author = first_of(review, "user", "author")
        account = author if isinstance(author, dict) else {"login": author}
        names = names_of(account.get("login")) or (UNNAMED,)
        if account.get("type") == "Bot" or names[0].endswith("[bot]"):
            context.skipped["system or bot message"] += 1
            continue
        text = without_quotes(str(review["body"] or "").replace("\r\n", "\n"))
        day = day_of(first_of(review, "created_at", "submitted_at", "submittedAt"))
        yield Message(names, text, str(review.get("id")), day, _change(review))


def _change(review: Review) -> str:
    """Return the diff that a comment is about.

    A hunk ends at the line that the comment is on. A reply answers a person, and not the change.
    """
    hunk = "\n".join(str(review.get("diff_hunk") or "").splitlines()[-_HUNK_LINES:])
    return f"{review.get('path') or ''}\n{hunk}" if hunk and not review.get("in_reply_to_id") else ""


def _trimmed(items: Iterable[Any]) -> Iterator[Review]:
    """Keep only the fields that are needed.

    Most of GitHub's answer is links, and a repository's reviews are all held at once.
    """
    return ({key: item.get(key) for key in _KEYS} for item in items if isinstance(item, dict))
