"""Review comments on pull requests: from GitHub, or saved with `gh api --paginate repos/OWNER/NAME/pulls/comments`."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from skillctl.base.errors import BadInput, Blocked
from skillctl.outside.pulls import ReviewComment, parse_review_comment
from skillctl.people.messages import UNNAMED, Message, Reading, day_of, without_quotes
from skillctl.people.readers.streams import json_objects

_HUNK_LINES = 40


def read_saved(file: Path, reading: Reading) -> Iterator[Message]:
    try:
        yield from read_comments(map(parse_review_comment, json_objects(file)), reading)
    except Blocked:
        raise BadInput(str(file), 1, "an item is not one of GitHub's review comments", "Save it again.") from None


def read_comments(comments: Iterable[ReviewComment], reading: Reading) -> Iterator[Message]:
    for comment in comments:
        if comment.by_bot:
            reading.skipped["system or bot message"] += 1
            continue
        # A hunk ends at the line that the comment is on. A reply answers a person, and not the change.
        hunk = "\n".join(comment.diff_hunk.splitlines()[-_HUNK_LINES:])
        change = f"{comment.path}\n{hunk}" if hunk and comment.in_reply_to is None else ""
        text = without_quotes(comment.body.replace("\r\n", "\n"))
        yield Message((comment.author or UNNAMED,), text, str(comment.id), day_of(comment.created_at), change)
