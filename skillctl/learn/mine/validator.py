"""Running the user's validator on the fixed files."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from skillctl._core.git import Git
from skillctl._core.layout import inside
from skillctl._core.validator import FILES, Validation, checkout, validate
from skillctl.learn.mine.changes import FileFix, is_own_record
from skillctl.skills.evidence.patches import PatchError, apply_patch
from skillctl.skills.evidence.receipts import NO_VALIDATOR, storable_patch


def run_validator(git: Git, command: str, changes: Sequence[FileFix]) -> Validation:
    """Run a shell command where the files are as `changes`, which share an origin, left them."""
    with _fixed_tree(git, changes) as directory:
        return validate(command, [change.path for change in changes], directory, git.root)


def passing_files(git: Git, command: str, change: FileFix, paths: Sequence[str]) -> list[str]:
    """Keep those of `paths` that the validator finds right, provided that it can see the mistake in `change`."""
    if FILES not in command or not paths:
        return []
    with checkout(git, change.origin.new) as directory:
        inside(directory, change.path).write_bytes(change.before.encode())
        if validate(command, [change.path], directory, git.root).passed:
            return []
        inside(directory, change.path).write_bytes(change.after.encode())
        return [path for path in paths if validate(command, [path], directory, git.root).passed]


def replay(change: FileFix) -> Validation:
    """Replay a patch on its snapshot, which is the one check that needs no validator."""
    patch = storable_patch(change.path, change.before, change.after)
    try:
        passed = apply_patch(change.before, patch) == change.after
    except PatchError:
        passed = False
    verdict = "reproduces" if passed else "doesn't reproduce"
    excerpt = f"No validator was given. The patch, replayed on the snapshot, {verdict} the fixed file."
    return Validation(NO_VALIDATOR, excerpt, passed)


@contextlib.contextmanager
def _fixed_tree(git: Git, changes: Sequence[FileFix]) -> Iterator[Path]:
    """Yield a checkout of the fix: the work tree if it matches, as the project's tools are installed there."""
    revision = changes[0].origin.new
    if _work_tree_matches(git, revision, changes):
        yield git.root
        return
    with checkout(git, revision) as directory:
        for change in changes:
            inside(directory, change.path).write_bytes(change.after.encode())
        yield directory


def _work_tree_matches(git: Git, revision: str, changes: Sequence[FileFix]) -> bool:
    differing = git.fields("diff", "--name-only", "--no-renames", "-z", revision, "--")
    if not all(map(is_own_record, differing)):
        return False
    return all(git.blob(f"{revision}:{change.path}", change.path) == change.after.encode() for change in changes)
