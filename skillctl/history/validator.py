"""Running the user's validator on the fixed files."""

import contextlib
import os
import re
import shlex
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from skillctl.base.layout import inside
from skillctl.evidence.patches import PatchError, apply_patch
from skillctl.evidence.receipts import storable_patch
from skillctl.history.changes import Change, is_own_record
from skillctl.outside.git import Git

FILES = "{files}"
VALIDATOR_SECONDS = 900
_EXCERPT_LINES = 12
_EXCERPT_LINE_CHARACTERS = 200
_TAIL_BYTES = 64 * 1024
_TERMINAL_CODES = re.compile(r"\x1b\][^\x07\x1b]*(\x07|\x1b\\)|\x1b[()].|[^\n]*\r(?!\n)|[\x00-\x08\x0b-\x1f\x7f]")


@dataclass(frozen=True)
class Validation:
    command: str
    excerpt: str
    passed: bool = True


def run_validator(git: Git, command: str, changes: Sequence[Change]) -> Validation:
    """Run a shell command where the files are as `changes`, which share an origin, left them."""
    with _fixed_tree(git, changes) as folder:
        status, output = _run(command, [change.path for change in changes], folder)
        lines = _readable(output, folder, git.root)
    ending = f"no result after {VALIDATOR_SECONDS} seconds" if status is None else f"exit status {status}"
    excerpt = "\n".join([*lines[-_EXCERPT_LINES:], f"({ending})"]) if lines else f"No output, {ending}."
    return Validation(_without_places(command, git.root), excerpt, passed=status == 0)


def passing_files(git: Git, command: str, change: Change, paths: Sequence[str]) -> list[str]:
    """Those of `paths` that the validator finds right, provided that it can see the mistake in `change` at all."""
    if FILES not in command or not paths:
        return []
    with _checkout(git, change.origin.new) as folder:
        inside(folder, change.path).write_bytes(change.before.encode())
        if _run(command, [change.path], folder)[0] == 0:
            return []
        inside(folder, change.path).write_bytes(change.after.encode())
        return [path for path in paths if _run(command, [path], folder)[0] == 0]


def replay(change: Change) -> Validation:
    """The one check that can be made without a validator, recorded as no more than it is."""
    patch = storable_patch(change.path, change.before, change.after)
    try:
        passed = apply_patch(change.before, patch) == change.after
    except PatchError:
        passed = False
    verdict = "reproduces" if passed else "doesn't reproduce"
    excerpt = f"No validator was given. The patch, replayed on the snapshot, {verdict} the fixed file."
    return Validation("skillctl's own replay of the patch", excerpt, passed)


@contextlib.contextmanager
def _fixed_tree(git: Git, changes: Sequence[Change]) -> Iterator[Path]:
    """The work tree if it holds the fix exactly, as the project's tools are installed there; else a checkout."""
    revision = changes[0].origin.new
    if _work_tree_matches(git, revision, changes):
        yield git.root
        return
    with _checkout(git, revision) as folder:
        for change in changes:
            inside(folder, change.path).write_bytes(change.after.encode())
        yield folder


@contextlib.contextmanager
def _checkout(git: Git, revision: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="skillctl-") as scratch:
        folder = Path(scratch).resolve() / git.root.name
        git.run("worktree", "add", "--detach", "--no-checkout", str(folder), "HEAD")
        try:
            own = Path(git.text("rev-parse", "--resolve-git-dir", str(folder / ".git")))
            # Inside a hook, these variables would otherwise name the user's own index.
            where = {"GIT_DIR": str(own), "GIT_WORK_TREE": str(folder), "GIT_INDEX_FILE": str(own / "index")}
            Git(folder).run("read-tree", "--reset", "-u", revision, env=where)
            yield folder
        finally:
            git.ask("worktree", "remove", "--force", str(folder))


def _work_tree_matches(git: Git, revision: str, changes: Sequence[Change]) -> bool:
    differing = git.fields("diff", "--name-only", "--no-renames", "-z", revision, "--")
    if not all(map(is_own_record, differing)):
        return False
    return all(git.blob(f"{revision}:{change.path}", change.path) == change.after.encode() for change in changes)


def _run(command: str, paths: Sequence[str], folder: Path) -> tuple[int | None, str]:
    arguments = shlex.join(f"./{path}" if path.startswith("-") else path for path in paths)
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            command.replace(FILES, arguments),
            shell=True,
            cwd=folder,
            env={**os.environ, "NO_COLOR": "1", "PWD": str(folder)},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            status = process.wait(VALIDATOR_SECONDS)
        except subprocess.TimeoutExpired:
            status = None
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
        log.seek(max(log.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
        return status, log.read().decode(errors="replace")


def _readable(output: str, *roots: Path) -> list[str]:
    text = _without_places(_TERMINAL_CODES.sub("", click.unstyle(output)), *roots)
    return [line.rstrip()[:_EXCERPT_LINE_CHARACTERS] for line in text.splitlines() if line.strip()]


def _without_places(text: str, *roots: Path) -> str:
    """Where the repository and the home folder lie is nobody else's business."""
    for place, name in [*((root, ".") for root in roots), (Path.home(), "~")]:
        if place.name:
            text = re.sub(rf"(?<![\w.]){re.escape(str(place))}(?![\w-])", name, text)
    return text
