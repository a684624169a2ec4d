"""Run a validator, the user's own shell command, in a temporary checkout."""

import contextlib
import os
import re
import shlex
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

import click

from skillctl._core.git import Git
from skillctl._core.layout import inside
from skillctl._core.processes import process_tree, shell_command, wait_for

FILES = "{files}"
VALIDATOR_SECONDS = 900
_EXCERPT_LINES = 12
_EXCERPT_LINE_CHARACTERS = 200
_BROKEN = b'\x01 ) } ] " this file is broken on purpose\n'
_TAIL_BYTES = 64 * 1024
_TERMINAL_CODES = re.compile(r"\x1b\][^\x07\x1b]*(\x07|\x1b\\)|\x1b[()].|[^\n]*\r(?!\n)|[\x00-\x08\x0b-\x1f\x7f]")


@dataclass(frozen=True)
class Validation:
    """A validator's command, the end of its output, and its verdict."""

    command: str
    excerpt: str
    passed: bool = True


def validate(command: str, paths: Sequence[str], directory: Path, root: Path) -> Validation:
    """Run a shell command in `directory`, with `paths` for `{files}`. `root` is the repository's own directory."""
    status, output = _run(command, paths, directory)
    lines = _readable(output, directory, root)
    ending = f"no result after {VALIDATOR_SECONDS} seconds" if status is None else f"exit status {status}"
    excerpt = "\n".join([*lines[-_EXCERPT_LINES:], f"({ending})"]) if lines else f"No output, {ending}."
    return Validation(_without_local_paths(command, root), excerpt, passed=status == 0)


def validate_changes(git: Git, command: str, files: Mapping[str, bytes]) -> Validation:
    """Run a validator on a copy of the tracked files in which these have new content.

    It must also fail when they are broken: one that reads the user's own copy, or none at all, confirms nothing.
    """
    with checkout(git, git.text("stash", "create") or "HEAD") as directory:
        for path, data in files.items():
            inside(directory, path).write_bytes(data)
        result = validate(command, list(files), directory, git.root)
        for path in files if result.passed else ():
            inside(directory, path).write_bytes(_BROKEN)
        if result.passed and validate(command, list(files), directory, git.root).passed:
            return replace(
                result, excerpt="It also passes when these files are broken, so it can't judge them.", passed=False
            )
    return result


@contextlib.contextmanager
def checkout(git: Git, revision: str) -> Iterator[Path]:
    """Check a revision out into a temporary directory."""
    with tempfile.TemporaryDirectory(prefix="skillctl-") as scratch:
        directory = Path(scratch).resolve() / git.root.name
        git.run("worktree", "add", "--detach", "--no-checkout", str(directory), "HEAD")
        try:
            own = Path(git.text("rev-parse", "--resolve-git-dir", str(directory / ".git")))
            # Inside a hook, these variables would otherwise name the user's own index.
            where = {"GIT_DIR": str(own), "GIT_WORK_TREE": str(directory), "GIT_INDEX_FILE": str(own / "index")}
            replace(git, root=directory).run("read-tree", "--reset", "-u", revision, env=where)
            yield directory
        finally:
            git.ask("worktree", "remove", "--force", str(directory))


def _run(command: str, paths: Sequence[str], directory: Path) -> tuple[int | None, str]:
    arguments = shlex.join(f"./{path}" if path.startswith("-") else path for path in paths)
    environment = {**os.environ, "NO_COLOR": "1", "PWD": str(directory)}
    script = shell_command(command.replace(FILES, arguments))
    with tempfile.TemporaryFile() as log:
        with process_tree(script, cwd=directory, env=environment, stdout=log) as process:
            status = wait_for(process, VALIDATOR_SECONDS)
        log.seek(max(log.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
        return status, log.read().decode(errors="replace")


def _readable(output: str, *roots: Path) -> list[str]:
    text = _without_local_paths(_TERMINAL_CODES.sub("", click.unstyle(output)), *roots)
    return [line.rstrip()[:_EXCERPT_LINE_CHARACTERS] for line in text.splitlines() if line.strip()]


def _without_local_paths(text: str, *roots: Path) -> str:
    """Replace the paths of the repository and the home directory, which are private, by `.` and `~`."""
    for place, name in [*((root, ".") for root in roots), (Path.home(), "~")]:
        for spelling in _spellings(place) if place.name else ():
            text = re.sub(rf"(?<![\w.]){re.escape(spelling)}(?![\w-])", name, text)
    return text


def _spellings(path: PurePath) -> list[str]:
    """Return the ways in which programs print a path: on Windows C:\\a, C:/a, and /c/a in Git's shell."""
    posix = path.as_posix()
    return [str(path), posix, f"/{path.drive[0].lower()}{posix[2:]}"] if path.drive.endswith(":") else [str(path)]
