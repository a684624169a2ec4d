"""Sites: the edits in a history that might be part of a repeated fix, once the noise is gone."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from skillctl._core.git import Git
from skillctl._core.progress import Progress
from skillctl.learn.mine.changes import FixOrigin, correction_from, is_evidence_path
from skillctl.learn.mine.edits import EditShape, Key, LineEdit, exact_key, is_small, shape_of
from skillctl.learn.mine.log import Commit, FileDiff, HistoryScope, count_commits, read_commits, reverted_commits
from skillctl.learn.mine.noise import FORMATTING, is_automatic, is_bot, noise_announced, noise_in
from skillctl.learn.mine.relapses import Revision

_QUICK_REVERT_SECONDS = 30 * 24 * 3600


@dataclass(eq=False)
class Changeset:
    """A commit, or the answer to a review comment."""

    origin: FixOrigin
    time: int
    order: int
    """Higher is later, for those within one second."""
    is_review: bool = False
    size: int = 0
    """How many edits it made, apart from noise."""


@dataclass(slots=True, eq=False)
class EditSite:
    changeset: Changeset
    path: str
    old_path: str
    edit: LineEdit
    shape: EditShape
    key: Key = field(init=False)

    def __post_init__(self) -> None:
        self.key = exact_key(self.shape)


class FileChurn(NamedTuple):
    """All that one commit did to one file."""

    revision: Revision
    diff: FileDiff


@dataclass
class HistoryScan:
    sites: list[EditSite] = field(default_factory=list)
    """Newest first."""
    read: int = 0
    """How many commits or review comments."""
    dropped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    churn: list[FileChurn] | None = None
    """All that people wrote and erased, newest first. None where the edits are not a history's, as with reviews."""

    def add(self, changeset: Changeset, path: str, old_path: str, edits: Iterable[LineEdit]) -> None:
        announced = None if changeset.is_review else noise_announced(changeset.origin.correction)
        for edit in edits:
            if not is_small(edit):
                changeset.size += max(edit.old.count("\n"), edit.new.count("\n")) // 4
                continue
            if edit.old.split() == edit.new.split():  # so common that its shape is worth sparing
                self.dropped[FORMATTING] += 1
                continue
            shape = shape_of(edit)
            if noise := noise_in(edit, shape, announced):
                self.dropped[noise] += 1
            else:
                changeset.size += 1
                self.sites.append(EditSite(changeset, path, old_path, edit, shape))


def scan_history(git: Git, scope: HistoryScope, progress: Progress) -> HistoryScan:
    scan = HistoryScan()
    if git.resolve("HEAD") is None:
        return scan
    scan.read = count_commits(git, scope)
    reverted = reverted_commits(git)
    is_handwritten = cache(lambda path: is_evidence_path(path) and not scope.excludes(path))
    huge, churn = [], []
    for age, commit in enumerate(progress(read_commits(git, scope, scan.notes), "Reading history", scan.read)):
        if commit.id in reverted:
            scan.dropped["reverted commits"] += 1
            continue
        if is_bot(f"{commit.author} {commit.address}") or is_automatic(commit.subject):
            scan.dropped["commits by bots"] += 1
            continue
        if commit.is_huge:
            huge.append(commit.id[:10])
        scan.dropped["binary files"] += commit.binary_files
        changeset = Changeset(_origin_of(commit), commit.time, order=-age)
        revision = Revision(commit.id, commit.person, commit.time, changeset.order)
        for diff in commit.files:
            if is_handwritten(diff.path):
                scan.add(changeset, diff.path, diff.old_path, diff.edits)
                churn.append(FileChurn(revision, diff))
            elif diff.is_edit:
                scan.dropped["lock, generated and excluded files"] += 1
    lasting = list(_without_reversed(scan.sites))
    scan.dropped["edits undone or moved"] += len(scan.sites) - len(lasting)
    scan.sites, scan.churn = lasting, churn
    if huge:
        scan.notes.append(f"Only the first files of these huge commits were read: {', '.join(huge)}.")
    if git.text("rev-parse", "--is-shallow-repository") == "true":
        scan.notes.append("This clone is shallow, so older fixes are out of sight. Run `git fetch --unshallow`.")
    return scan


def _origin_of(commit: Commit) -> FixOrigin:
    return FixOrigin(commit.parent, commit.id, f"commit {commit.id}", correction_from(commit.subject, commit.author))


def _without_reversed(sites: list[EditSite]) -> Iterator[EditSite]:
    """Drop edits that a later one reversed. A prompt reversal is no fix either, and lines that move are both."""
    later: dict[tuple[str, str, str], EditSite] = {}
    dropped = set()
    for site in sites:
        reversal = later.pop((site.path, site.edit.new, site.edit.old), None)
        if reversal is None:
            later[site.path, site.edit.old, site.edit.new] = site
            continue
        dropped.add(site)
        if reversal.changeset.time - site.changeset.time < _QUICK_REVERT_SECONDS:
            dropped.add(reversal)
    return (site for site in sites if site not in dropped)
