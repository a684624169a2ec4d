"""Review comments, paired with the changes that answered them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from skillctl._core.errors import Blocked
from skillctl._core.github_models import Pull, ReviewComment
from skillctl._core.repository import Project
from skillctl.learn.mine.changes import FileFix, FixOrigin, Skipped, read_changes
from skillctl.learn.mine.corrections import correction_from, correction_from_review
from skillctl.learn.mine.edits import LineEdit, apply_edits, is_small, shape_of
from skillctl.learn.mine.similarity import exact_key

_FETCHED_AT_ONCE = 100


def fetch_pulls(project: Project, pulls: Sequence[Pull], comments: Iterable[ReviewComment] = ()) -> None:
    """After a squash merge, a mistake exists only under its pull request's own ref. No local ref is made."""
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
    """Whether a comment opens a thread, by a reviewer, on lines that the pull request wrote."""
    is_reviewer = not comment.by_bot and (not comment.author or comment.author != pull.author)
    return is_reviewer and comment.in_reply_to is None and comment.side == "RIGHT"


def answers(
    project: Project, pull: Pull, comments: Sequence[ReviewComment], under: Sequence[str] = ()
) -> tuple[list[FileFix], list[Skipped]]:
    """For each comment, the edits at its lines, and the same edit wherever else the author then made it."""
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
            for change in _answer(comment, later):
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


def _answer(comment: ReviewComment, later: Sequence[FileFix]) -> list[FileFix]:
    commented = next((change for change in later if comment.path in (change.path, change.old_path)), None)
    last = comment.original_line
    if commented is None or last is None:
        return []
    first = comment.original_start_line or last
    direct = [edit for edit in commented.edits if _touches(edit, first, last)]
    keys = {exact_key(shape_of(edit)) for edit in direct if is_small(edit) and edit.old.strip()}
    origin = replace(
        commented.origin,
        label=f"pull request {comment.pull}, review comment {comment.id}",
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
    """Lines count from 1. New lines count when they go in just above or below."""
    if not edit.old:
        return first - 1 <= edit.start <= last
    return edit.start < last and edit.end >= first


def _fetch(project: Project, wanted: Sequence[str]) -> bool:
    options = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap=")
    return project.git.ask("fetch", *options, "--", project.remote or "origin", *wanted) is not None
