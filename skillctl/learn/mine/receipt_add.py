"""`receipt add`: one fix, from a commit, the index or a pull request."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from skillctl._core.errors import Refused, SkillctlError
from skillctl._core.findings import Finding, Severity
from skillctl._core.github import GitHub
from skillctl._core.github_models import Pull
from skillctl._core.repository import Project
from skillctl.checks.screen.run import Profile, screen_text
from skillctl.learn.mine import reviews
from skillctl.learn.mine.changes import (
    FileFix,
    FixOrigin,
    Skipped,
    UnusableFile,
    commit_origin,
    index_origin,
    is_own_record,
    read_changes,
    read_text,
)
from skillctl.learn.mine.counterexamples import Sibling
from skillctl.learn.mine.edits import apply_edits, is_small, shape_of
from skillctl.learn.mine.noise import VERSION_BUMPS, noise_in
from skillctl.learn.mine.record import Recording, RecordOptions, evidence_poor, reasons_for, record
from skillctl.learn.mine.split import shuffle_key


@dataclass(frozen=True)
class FoundChanges:
    """The edited files of one source, and the others."""

    label: str
    changes: list[FileFix]
    skipped: list[Skipped]


def from_commit(project: Project, revision: str, under: Sequence[str]) -> FoundChanges:
    return _from_origin(project, commit_origin(project.git, revision), under)


def from_index(project: Project, under: Sequence[str]) -> FoundChanges:
    return _from_origin(project, index_origin(project.git), under)


def has_staged_work(project: Project) -> bool:
    return not all(map(is_own_record, project.git.staged_paths()))


def from_pull(
    project: Project, github: GitHub, number: int, under: Sequence[str], only: Sequence[int] = ()
) -> FoundChanges:
    """Read the answers to a pull request's review comments, or to `only` these. If there are none, read all of it."""
    pull = github.pull(number)
    if not pull.is_open and pull.merged_at is None:
        message = "it was closed without a merge, so its changes were not accepted"
        raise evidence_poor("not-accepted", f"pull request {number}", message, "Name a merged or an open one.")
    comments = [comment for comment in github.review_comments(number) if reviews.is_request(comment, pull)]
    if unknown := set(only) - {comment.id for comment in comments}:
        raise SkillctlError(
            f"no reviewer's thread in pull request {number} starts with comment {min(unknown)}",
            "The id is the number after #discussion_r in the link to the thread's first comment.",
        )
    comments = [comment for comment in comments if not only or comment.id in only]
    reviews.fetch_pulls(project, [pull], comments)
    changes, skipped = reviews.changes_for_comments(project, pull, comments, under)
    if changes or skipped or only:
        return FoundChanges(f"the review of pull request {number}", _one_for_each_file(changes, pull), skipped)
    return _from_origin(project, reviews.whole_pull(project, pull), under)


def add_receipts(
    project: Project, options: RecordOptions, found: FoundChanges, unchanged: Sequence[str] = ()
) -> Recording:
    if not found.changes:
        remedy = "Check that this is the right source, and any PATH that you gave."
        if found.skipped:
            need = "A receipt needs a text file that exists both before and after the fix."
            remedy = "\n  ".join([*reasons_for(found.skipped), need])
        raise evidence_poor("no-change", found.label, "there is no edited file to record", remedy)
    if options.correction is None and not all(change.origin.correction for change in found.changes):
        remedy = "Say what was wrong, and what is right, with --correction."
        raise evidence_poor("missing-layer", found.label, "nothing says why this was changed", remedy)
    changes, refused = _screened(project, sorted(found.changes, key=lambda change: shuffle_key(change.path)))
    confirmed = [_confirmed_unchanged(project, path, changes) for path in unchanged]
    recording = record(project, options, changes, unchanged=confirmed, also_fixed={item.path for item in refused})
    recording.skipped[:0] = [*refused, *found.skipped]
    return recording


def _screened(project: Project, changes: Sequence[FileFix]) -> tuple[list[FileFix], list[Skipped]]:
    """Leave out the files that `screen` refuses, such as a fixture with a key. Raises `Refused` if none is left."""
    passed: list[FileFix] = []
    errors: list[Finding] = []
    for change in changes:
        sides = (change.before, change.after)
        findings = (
            found for text in sides for found in screen_text(text, change.path, Profile.SNAPSHOT, project.settings)
        )
        if error := next((found for found in findings if found.severity is Severity.ERROR), None):
            errors.append(error)
        else:
            passed.append(change)
    if not passed:
        raise Refused(errors)
    return passed, [
        Skipped(e.path, f"refused by screen ({e.rule}: line {e.line}: {e.message}; fingerprint {e.fingerprint})")
        for e in errors
    ]


def _from_origin(project: Project, origin: FixOrigin, under: Sequence[str]) -> FoundChanges:
    changes, skipped = read_changes(project.git, origin, under)
    bumps = [change for change in changes if change.path not in under and _only_bumps_a_version(change)]
    if len(bumps) == len(changes):  # then that is the fix
        return FoundChanges(origin.label, changes, skipped)
    skipped += [Skipped(change.path, "it only has a new version; name it to record it anyway") for change in bumps]
    return FoundChanges(origin.label, [change for change in changes if change not in bumps], skipped)


def _only_bumps_a_version(change: FileFix) -> bool:
    return all(is_small(edit) and noise_in(edit, shape_of(edit)) == VERSION_BUMPS for edit in change.edits)


def _one_for_each_file(changes: Sequence[FileFix], pull: Pull) -> list[FileFix]:
    """Merge the changes to each file, which apart would expect two results of the same input."""
    merged: dict[tuple[str, str], FileFix] = {}
    for change in changes:
        first = merged.setdefault((change.path, change.before), change)
        edits = tuple(dict.fromkeys(first.edits + change.edits))
        if edits != first.edits:
            words = f"{first.origin.correction}\n\n{change.origin.correction}"
            origin = replace(first.origin, label=f"pull request {pull.number}, review comments", correction=words)
            after = apply_edits(change.before, edits)
            merged[change.path, change.before] = replace(first, after=after, edits=edits, origin=origin)
    return list(merged.values())


def _confirmed_unchanged(project: Project, path: str, changes: Sequence[FileFix]) -> Sibling:
    origin = changes[0].origin
    if project.git.ask("cat-file", "-t", f"{origin.new}:{path}") != "blob":
        raise SkillctlError(f"{path} is not a file in {origin.label}", "Give --unchanged a file that git had then.")
    try:
        return Sibling(path, read_text(project.git, f"{origin.new}:{path}", path), origin)
    except UnusableFile as reason:
        raise SkillctlError(f"{path} can't be a counter-example: {reason}", "Name another file.") from None
