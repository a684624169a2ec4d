"""Review comments as the material of conventions."""

from datetime import datetime

from skillctl._core.github_models import ReviewComment
from skillctl._core.text import plain
from skillctl.learn.conventions.comments import SUGGESTION, Comment

_LONGEST_COMMENT = 2000
_HUNK_LINES = 30
_LONGEST_HUNK = 1500


def as_comment(review: ReviewComment) -> Comment:
    """Keep what a convention needs of a comment, which is a small part of a long one."""
    hunk = plain(review.diff_hunk).split("\n")
    suggested = suggestion_in(review)
    return Comment(
        id=str(review.id),
        text=review.body[:_LONGEST_COMMENT],
        author=review.author,
        occasion=str(review.pull),
        time=time_of(review),
        path=review.path,
        link=review.url,
        before=commented_lines(review) if suggested else "",
        after=suggested or "",
        label=label_of(review),
        change="" if review.in_reply_to else _last_lines(hunk[-_HUNK_LINES:]),
        is_reply=review.in_reply_to is not None,
    )


def label_of(review: ReviewComment) -> str:
    return f"pull request {review.pull}, review comment {review.id}"


def time_of(review: ReviewComment) -> int:
    return int(datetime.fromisoformat(review.created_at).timestamp()) if review.created_at else 0


def suggestion_in(review: ReviewComment) -> str | None:
    """Return the lines that a comment suggests, if it makes exactly one suggestion."""
    found = SUGGESTION.findall(plain(review.body))
    return str(found[0][1]) if len(found) == 1 and review.side == "RIGHT" else None


def commented_lines(review: ReviewComment) -> str:
    """Return the lines that a comment is on. Its hunk ends with them."""
    count = (
        review.original_line - review.original_start_line + 1
        if review.original_line and review.original_start_line
        else 1
    )
    lines = [line[1:] for line in plain(review.diff_hunk).splitlines() if not line.startswith(("-", "@@", "\\"))]
    return "".join(f"{line}\n" for line in lines[-count:])


def _last_lines(lines: list[str]) -> str:
    text = "\n".join(lines)
    return text if len(text) <= _LONGEST_HUNK else text[-_LONGEST_HUNK:].partition("\n")[2]
