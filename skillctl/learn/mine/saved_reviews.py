"""Review comments from a file, as `gh api --paginate repos/OWNER/NAME/pulls/comments` saved them."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from skillctl._core.errors import BadInput, Blocked
from skillctl._core.git import Git
from skillctl._core.github_models import ReviewComment, parse_review_comment
from skillctl._core.progress import Progress
from skillctl._core.repository import Project
from skillctl._core.streams import json_objects
from skillctl._core.text import lines_of, plain
from skillctl.learn.conventions.reviews import commented_lines, label_of, suggestion_in, time_of
from skillctl.learn.mine.changes import FixOrigin, UnusableFile, correction_from_review, is_evidence_path, read_text
from skillctl.learn.mine.edits import edits_between
from skillctl.learn.mine.log import HistoryScope
from skillctl.learn.mine.reviews import TEAM, ReviewScan, is_in_scope
from skillctl.learn.mine.sites import Changeset

_REMEDY = "Save them with `gh api --paginate repos/OWNER/NAME/pulls/comments > FILE`."
_GITHUB_ERROR = re.compile(r'\{\s*"message":\s*"([\w ]+)[^{}]*\}\s*$')
_TAIL_BYTES = 2000
_SHAPES = ("item", "item.item", "")
"""Pages one after another, pages in an array as with --slurp, or a comment on each line as with --jq '.[]'."""


def scan_saved_reviews(
    project: Project, file: Path, scope: HistoryScope, progress: Progress, *, team_only: bool
) -> ReviewScan:
    """Read the comments, offline. A suggestion is a fix too, if the reviewed commit is here and HEAD follows it."""
    scan, seen = ReviewScan(), set()
    head = project.git.resolve("HEAD")
    for review in progress(_comments_in(file), "Reading reviews"):
        if review.id in seen:  # a page can shift while it is read
            continue
        seen.add(review.id)
        if not is_in_scope(review, scope) or time_of(review) < (scope.since or 0):
            continue
        scan.read += 1
        if (not team_only or review.association in TEAM) and scan.add_comment(review) and head:
            _add_suggestion(scan, project.git, review, head)
    return scan


def _comments_in(file: Path) -> Iterator[ReviewComment]:
    _refuse_a_failed_download(file)
    for shape in _SHAPES:
        items = json_objects(file, shape)
        if (first := next(items, None)) is None:
            continue
        for number, item in enumerate(chain([first], items), 1):
            try:
                review = parse_review_comment(item)
                time_of(review)
            except (Blocked, TypeError, ValueError):
                raise BadInput(str(file), 1, f"entry {number:,} is not a review comment", _REMEDY) from None
            yield review
        return


def _refuse_a_failed_download(file: Path) -> None:
    """Raise if the file ends in GitHub's error, which `gh` writes after the pages that it got."""
    with file.open("rb") as stream:
        stream.seek(max(file.stat().st_size - _TAIL_BYTES, 0))
        error = _GITHUB_ERROR.search(stream.read().decode(errors="replace"))
    if error:
        raise BadInput(str(file), 1, f"the download ended in GitHub's error: {error[1]}", _REMEDY)


def _add_suggestion(scan: ReviewScan, git: Git, review: ReviewComment, head: str) -> None:
    suggested, commit, last = suggestion_in(review), review.original_commit, review.original_line
    if not (suggested and last and commit.isalnum() and is_evidence_path(review.path)):
        return
    if any(git.ask("cat-file", "-t", f"{revision}:{review.path}") != "blob" for revision in (commit, head)):
        return
    try:
        before, today = (read_text(git, f"{revision}:{review.path}", review.path) for revision in (commit, head))
    except UnusableFile:
        return
    lines, first = lines_of(before), (review.original_start_line or last) - 1
    if plain("".join(lines[first:last])) != commented_lines(review) or suggested not in plain(today):
        return
    typed = suggested.replace("\n", "\r\n") if "\r\n" in before else suggested
    origin = FixOrigin(commit, head, label_of(review), correction_from_review(review.body))
    edits = edits_between(before, "".join([*lines[:first], typed, *lines[last:]]))
    scan.add(Changeset(origin, time_of(review), review.id, is_review=True), review.path, review.path, edits)
