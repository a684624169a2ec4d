"""The edits that reviewers asked for, across a repository's merged pull requests."""

from collections import defaultdict
from collections.abc import Collection
from datetime import UTC, datetime
from itertools import islice

from skillctl._core.github import GitHub
from skillctl._core.github_models import Pull, ReviewComment
from skillctl._core.progress import Progress
from skillctl._core.repository import Project
from skillctl._core.text import counted
from skillctl.learn.mine import reviews
from skillctl.learn.mine.changes import is_evidence_path, is_within
from skillctl.learn.mine.log import HistoryScope
from skillctl.learn.mine.sites import HistorySurvey, Occasion

MOST_COMMENTS = 1000
_TEAM = ("OWNER", "MEMBER", "COLLABORATOR")


def survey_reviews(
    project: Project, github: GitHub, scope: HistoryScope, progress: Progress, *, team_only: bool
) -> HistorySurvey:
    """`team_only` is for unattended runs: anyone can comment on a public repository, and the words reach a skill."""
    since = None if scope.since is None else f"{datetime.fromtimestamp(scope.since, UTC):%Y-%m-%dT%H:%M:%SZ}"
    comments = list(islice(progress(github.review_comments(since=since), "Reading reviews"), MOST_COMMENTS))
    survey = HistorySurvey(read=len(comments))
    if len(comments) == MOST_COMMENTS:
        survey.notes.append(f"Only the newest {MOST_COMMENTS:,} review comments were read.")
    comments = [comment for comment in comments if is_within(comment.path, scope.paths)]
    if team_only:
        comments = _by_the_team(survey, github, comments)
    pulls = _pulls(github, {comment.pull for comment in comments})
    asked = defaultdict(list)
    for comment in comments:
        pull = pulls[comment.pull]
        if pull.merged_at and not pull.by_bot and reviews.is_request(comment, pull):
            asked[pull].append(comment)
    reviews.fetch_pulls(project, list(asked), [comment for own in asked.values() for comment in own])
    for pull in progress(asked, "Pairing comments with changes", len(asked)):
        _add_answers(survey, project, pull, asked[pull], scope)
    return survey


def _by_the_team(survey: HistorySurvey, github: GitHub, comments: list[ReviewComment]) -> list[ReviewComment]:
    """Keep the team's comments. To the Actions token a private member looks like an outsider, so access is asked."""
    unsure = {c.author for c in comments if c.association not in _TEAM and not c.by_bot and c.in_reply_to is None}
    access = {author: github.is_collaborator(author) for author in sorted(unsure - {""})}
    if unknown := sum(answer is None for answer in access.values()):
        survey.notes.append(f"Skipped {counted(unknown, 'reviewer')}: the token may not ask who is a collaborator.")
    return [comment for comment in comments if comment.association in _TEAM or access.get(comment.author)]


def _add_answers(
    survey: HistorySurvey, project: Project, pull: Pull, comments: list[ReviewComment], scope: HistoryScope
) -> None:
    changes, skipped = reviews.answers(project, pull, comments, scope.paths)
    survey.notes += sorted({f"Skipped some comments: {item.reason}." for item in skipped})
    merged = int(datetime.fromisoformat(pull.merged_at or "").timestamp())
    origins = dict.fromkeys(change.origin for change in changes)
    occasions = {origin: Occasion(origin, merged, order, is_review=True) for order, origin in enumerate(origins)}
    seen = set()
    for change in changes:
        # "The same here" under a second file asks for edits that the first comment has found already.
        edits = [edit for edit in change.edits if (change.path, edit.old, edit.new) not in seen]
        seen |= {(change.path, edit.old, edit.new) for edit in edits}
        if is_evidence_path(change.path) and not scope.excludes(change.path):
            survey.add(occasions[change.origin], change.path, change.old_path, edits)


def _pulls(github: GitHub, numbers: Collection[int]) -> dict[int, Pull]:
    """A page of a hundred costs one request, and pull requests with recent comments are on the first pages."""
    found: dict[int, Pull] = {}
    if not numbers:
        return found
    for pull in islice(github.pulls(), 100 * len(numbers)):
        if pull.number in numbers:
            found[pull.number] = pull
        if len(found) == len(numbers):
            break
    return found | {number: github.pull(number) for number in numbers if number not in found}
