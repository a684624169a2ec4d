"""Review comments, paired with the changes that answered them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import islice

from skillctl._core.errors import Blocked
from skillctl._core.github import GitHub
from skillctl._core.github_models import Pull, ReviewComment
from skillctl._core.progress import Progress
from skillctl._core.repository import Project
from skillctl._core.text import counted
from skillctl.learn.conventions.comments import Comment
from skillctl.learn.conventions.reviews import as_comment, label_of
from skillctl.learn.mine.changes import (
    FileFix,
    FixOrigin,
    Skipped,
    correction_from,
    correction_from_review,
    is_evidence_path,
    is_within,
    read_changes,
)
from skillctl.learn.mine.edits import LineEdit, apply_edits, exact_key, is_small, shape_of
from skillctl.learn.mine.log import HistoryScope
from skillctl.learn.mine.noise import is_bot
from skillctl.learn.mine.sites import Changeset, HistoryScan

_FETCHED_AT_ONCE = 100
_BOT_NAMES = ("Copilot", "Bot", "_bot")
MOST_COMMENTS = 1000
TEAM = ("OWNER", "MEMBER", "COLLABORATOR")


@dataclass
class ReviewScan(HistoryScan):
    comments: list[Comment] = field(default_factory=list)
    """What people wrote, for conventions."""

    def add_comment(self, review: ReviewComment) -> bool:
        """Keep a comment, unless a bot wrote it."""
        if review.by_bot or is_bot(review.author) or review.author.endswith(_BOT_NAMES):
            self.dropped["comments by bots"] += 1
            return False
        self.comments.append(as_comment(review))
        return True


def is_in_scope(review: ReviewComment, scope: HistoryScope) -> bool:
    return is_within(review.path, scope.paths) and not scope.excludes(review.path)


def fetch_pulls(project: Project, pulls: Sequence[Pull], comments: Iterable[ReviewComment] = ()) -> None:
    """Fetch pull requests without making a local ref. After a squash merge, a mistake exists nowhere else."""
    git = project.git
    refs = [f"refs/pull/{pull.number}/head" for pull in pulls if not git.resolve(pull.head_commit)]
    for first in range(0, len(refs), _FETCHED_AT_ONCE):
        batch = refs[first : first + _FETCHED_AT_ONCE]
        if not _fetch(project, batch):  # one missing ref fails them all
            for ref in batch:
                _fetch(project, [ref])
    # A force-push leaves the reviewed commit under no ref, but GitHub still serves it by its id.
    for commit in sorted({comment.original_commit for comment in comments}):
        if commit.isalnum() and not git.resolve(commit):
            _fetch(project, [commit])


def is_request(comment: ReviewComment, pull: Pull) -> bool:
    """Say whether a comment opens a thread, by a reviewer, on lines that the pull request wrote."""
    is_reviewer = not comment.by_bot and (not comment.author or comment.author != pull.author)
    return is_reviewer and comment.in_reply_to is None and comment.side == "RIGHT"


def changes_for_comments(
    project: Project, pull: Pull, comments: Sequence[ReviewComment], under: Sequence[str] = ()
) -> tuple[list[FileFix], list[Skipped]]:
    """Find the edits at each comment's lines, and the same edit wherever else the author then made it."""
    git = project.git
    by_commit = defaultdict(list)
    for comment in sorted(comments, key=lambda comment: comment.id):
        by_commit[comment.original_commit].append(comment)
    commented: list[FileFix] = []
    elsewhere: list[FileFix] = []
    skipped: list[Skipped] = []
    head = git.resolve(pull.head_commit)
    for commit, asked in by_commit.items():
        reviewed = git.resolve(commit)
        if head is None or reviewed is None:
            reason = f"the commits of pull request {pull.number} could not be fetched"
            skipped += [Skipped(comment.path, reason) for comment in asked]
            continue
        later, _ = read_changes(git, FixOrigin(reviewed, head, ""), under)
        for comment in asked:
            for change in _changes_for_comment(comment, later):
                (commented if comment.path in (change.path, change.old_path) else elsewhere).append(change)
    return commented + elsewhere, skipped


def whole_pull(project: Project, pull: Pull) -> FixOrigin:
    git = project.git
    if pull.base_commit.isalnum() and not git.resolve(pull.base_commit):
        _fetch(project, [pull.base_commit])
    head, base = git.resolve(pull.head_commit), git.resolve(pull.base_commit)
    fork_point = _fork_point(project, pull, head, base) if head and base else None
    if head is None or fork_point is None:
        raise Blocked(
            f"the commits of pull request {pull.number} could not be fetched",
            f"Check that `git fetch {project.remote} refs/pull/{pull.number}/head` works, in a full clone.",
        )
    return FixOrigin(fork_point, head, f"pull request {pull.number}", correction_from(pull.title))


def scan_reviews(
    project: Project, github: GitHub, scope: HistoryScope, progress: Progress, *, team_only: bool
) -> ReviewScan:
    """Collect review comments, and the edits that answered them.

    `team_only` is for unattended runs: anyone can comment on a public repository, and the words reach a skill.
    """
    since = None if scope.since is None else f"{datetime.fromtimestamp(scope.since, UTC):%Y-%m-%dT%H:%M:%SZ}"
    comments = list(islice(progress(github.review_comments(since=since), "Reading reviews"), MOST_COMMENTS))
    scan = ReviewScan(read=len(comments))
    if len(comments) == MOST_COMMENTS:
        scan.notes.append(f"Only the newest {MOST_COMMENTS:,} review comments were read; --from takes any number.")
    comments = [comment for comment in comments if is_in_scope(comment, scope)]
    if team_only:
        comments = _by_the_team(scan, github, comments)
    pulls = _pulls(github, {comment.pull for comment in comments})
    asked = defaultdict(list)
    for comment in comments:
        pull = pulls[comment.pull]
        is_kept = (not comment.author or comment.author != pull.author) and scan.add_comment(comment)
        if is_kept and pull.merged_at and not pull.by_bot and is_request(comment, pull):
            asked[pull].append(comment)
    fetch_pulls(project, list(asked), [comment for own in asked.values() for comment in own])
    answers: dict[str, LineEdit] = {}
    for pull in progress(asked, "Pairing comments with changes", len(asked)):
        answers |= _add_changes(scan, project, pull, asked[pull], scope)
    for index, said in enumerate(scan.comments):
        if edit := answers.get(said.label):
            scan.comments[index] = replace(said, before=edit.old, after=edit.new)
    return scan


def _fork_point(project: Project, pull: Pull, head: str, base: str) -> str | None:
    """Find where a pull request last left its base branch.

    GitHub's base commit can be older than what the author has merged in or rebased on, which is other people's work.
    """
    git = project.git
    tip = git.resolve(f"refs/remotes/{project.remote}/{pull.base_branch}") or base
    if git.is_ancestor(head, tip):  # it has landed, so take the branch as it was before
        later = set(git.text("rev-list", "--ancestry-path", f"{head}..{tip}").split())
        tip = next((c for c in git.text("rev-list", "--first-parent", tip).split() if c not in later), base)
    fork_point = git.ask("merge-base", head, base, tip)
    # A fast-forward leaves no trace of where the base was.
    is_own_work = fork_point and git.ask("diff-tree", "--quiet", fork_point, head) is not None
    return git.ask("merge-base", head, base) if is_own_work else fork_point


def _changes_for_comment(comment: ReviewComment, later: Sequence[FileFix]) -> list[FileFix]:
    commented = next((change for change in later if comment.path in (change.path, change.old_path)), None)
    last = comment.original_line
    if commented is None or last is None:
        return []
    first = comment.original_start_line or last
    direct = [edit for edit in commented.edits if _touches(edit, first, last)]
    keys = {exact_key(shape_of(edit)) for edit in direct if is_small(edit) and edit.old.strip()}
    origin = replace(
        commented.origin,
        label=label_of(comment),
        correction=correction_from_review(comment.body),
    )
    found = []
    for change in later:
        alike = [edit for edit in change.edits if is_small(edit) and exact_key(shape_of(edit)) in keys]
        edits = tuple(dict.fromkeys(direct + alike if change is commented else alike))
        if edits:
            found.append(replace(change, after=apply_edits(change.before, edits), edits=edits, origin=origin))
    return found


def _touches(edit: LineEdit, first: int, last: int) -> bool:
    """Say whether an edit is at these lines, counted from 1. An insertion just above or below them counts."""
    if not edit.old:
        return first - 1 <= edit.start <= last
    return edit.start < last and edit.end >= first


def _fetch(project: Project, wanted: Sequence[str]) -> bool:
    options = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap=")
    return project.git.ask("fetch", *options, "--", project.remote or "origin", *wanted) is not None


def _by_the_team(scan: HistoryScan, github: GitHub, comments: list[ReviewComment]) -> list[ReviewComment]:
    """Keep the team's comments. To the Actions token a private member looks like an outsider, so access is asked."""
    unsure = {c.author for c in comments if c.association not in TEAM and not c.by_bot and c.in_reply_to is None}
    access = {author: github.is_collaborator(author) for author in sorted(unsure - {""})}
    if unknown := sum(answer is None for answer in access.values()):
        scan.notes.append(f"Skipped {counted(unknown, 'reviewer')}: the token may not ask who is a collaborator.")
    return [comment for comment in comments if comment.association in TEAM or access.get(comment.author)]


def _add_changes(
    scan: HistoryScan, project: Project, pull: Pull, comments: list[ReviewComment], scope: HistoryScope
) -> dict[str, LineEdit]:
    """Add the edits that answered a pull request's comments. Returns the first for each comment, by its label."""
    changes, skipped = changes_for_comments(project, pull, comments, scope.paths)
    scan.notes += sorted({f"Skipped some comments: {item.reason}." for item in skipped})
    merged = int(datetime.fromisoformat(pull.merged_at or "").timestamp())
    origins = dict.fromkeys(change.origin for change in changes)
    changesets = {origin: Changeset(origin, merged, order, is_review=True) for order, origin in enumerate(origins)}
    seen = set()
    for change in changes:
        # "The same here" under a second file asks for edits that the first comment has found already.
        edits = [edit for edit in change.edits if (change.path, edit.old, edit.new) not in seen]
        seen |= {(change.path, edit.old, edit.new) for edit in edits}
        if is_evidence_path(change.path) and not scope.excludes(change.path):
            scan.add(changesets[change.origin], change.path, change.old_path, edits)
    return {change.origin.label: change.edits[0] for change in reversed(changes)}


def _pulls(github: GitHub, numbers: Collection[int]) -> dict[int, Pull]:
    """Fetch pull requests by the page, as those with recent comments are on the first pages."""
    found: dict[int, Pull] = {}
    if not numbers:
        return found
    for pull in islice(github.pulls(), 100 * len(numbers)):
        if pull.number in numbers:
            found[pull.number] = pull
        if len(found) == len(numbers):
            break
    return found | {number: github.pull(number) for number in numbers if number not in found}
