"""What a change, or a repository's history, took away."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from skillctl._core.git import PATTERNS, Git
from skillctl.checks.lint.stale.definitions import MANIFESTS, SOURCE_SUFFIXES, Subject, names_in, subject_of

_COMMITS_FOR_PATHS = 20_000
_COMMITS_FOR_NAMES = 500
_MOST_PATCH_BYTES = 64 << 20
_LONGEST_RENAME = 1_000
_LARGEST_SOURCE = 500_000  # git takes a larger file for binary, and spends no time on it
_TESTS_AND_BUNDLES = ("*_test.*", "*.test.*", "*.spec.*", "*_spec.*", "*/test_*.py", "*.min.js", "*node_modules/*")
# Each of these overrides a setting that would change what is parsed, or run a program.
_PLAIN = ("--no-renames", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative")
_PATCH = (*_PLAIN, "-p", "-U0", "--inter-hunk-context=0", "--no-prefix")
OFFLINE = ("-c", "protocol.allow=never")
"""Keeps a partial clone from fetching its history, object by object."""


class Removal(NamedTuple):
    subject: Subject
    name: str
    file: str
    """Where the name was defined. For a path, the path."""
    commit: str | None
    """None for the change at hand."""
    successor: str | None = None
    """The name that the same definition has since."""


class _Hunk(NamedTuple):
    commit: str | None
    file: str
    removed: str
    added: str


def removed_by_change(git: Git, compared: Sequence[str], changed: Iterable[str]) -> list[Removal]:
    """List what `git diff COMPARED` removes. `changed` are the paths in that diff."""
    deleted = git.fields("diff", *_PLAIN, "--name-only", "-z", "--diff-filter=D", *compared, "--")
    removals = [Removal(Subject.PATH, path, path, None) for path in deleted]
    if any(map(subject_of, changed)):
        removals += _names_removed(_patch(git, ["diff", *_PATCH, *compared], (*MANIFESTS, *SOURCE_SUFFIXES)))
    return removals


def removed_by_history(git: Git) -> list[Removal]:
    """List what the commits up to HEAD removed, newest first, as far as this clone has them."""
    log = (*OFFLINE, "log", "--format=%x01%H")
    # With a filter, `-n` would count only the commits that delete.
    oldest = git.resolve(f"HEAD~{_COMMITS_FOR_PATHS}")
    span = f"{oldest}..HEAD" if oldest else "HEAD"
    _, listing, _ = git.attempt(*log, *_PLAIN, "--name-only", "-z", "--diff-filter=D", span, "--")
    removals, commit = [], ""
    for field in filter(None, os.fsdecode(listing).replace("\0\n", "\0").split("\0")):
        if field.startswith("\x01"):
            commit = field[1:]
        else:
            removals.append(Removal(Subject.PATH, field, field, commit))
    for endings in (MANIFESTS, SOURCE_SUFFIXES):
        removals += _names_removed(_patch(git, [*log, *_PATCH, f"-n{_COMMITS_FOR_NAMES}", "HEAD"], endings))
    return removals


def _names_removed(hunks: Iterable[_Hunk]) -> Iterator[Removal]:
    for commit, group in groupby(hunks, key=lambda hunk: hunk.commit):
        typed = [(subject, hunk) for hunk in group if (subject := subject_of(hunk.file))]
        lost = [(subject, hunk, name) for subject, hunk in typed for name in names_in(subject, hunk.removed)]
        kept = {_key(subject, hunk, name) for subject, hunk in typed if lost for name in names_in(subject, hunk.added)}
        for subject, hunk, name in lost:
            if _key(subject, hunk, name) not in kept:
                yield Removal(subject, name, hunk.file, commit, _successor(subject, hunk, name))


def _key(subject: Subject, hunk: _Hunk, name: str) -> tuple[str, str]:
    """Identify a definition. A symbol that moves to another file is still there, but a script is then run otherwise."""
    return "" if subject is Subject.SYMBOL else hunk.file, name


def _successor(subject: Subject, hunk: _Hunk, name: str) -> str | None:
    """Return the new name, if putting it for the old one is all that a hunk does."""
    is_short = len(hunk.removed) < _LONGEST_RENAME and hunk.removed.count("\n") == hunk.added.count("\n")
    added = set(names_in(subject, hunk.added)) - set(names_in(subject, hunk.removed)) if is_short else set()
    if len(added) != 1:
        return None
    [new] = added
    renamed = re.sub(rf"(?<![\w-]){re.escape(name)}(?![\w-])", new, hunk.removed)
    return new if renamed.rstrip(",\r\n") == hunk.added.rstrip(",\r\n") else None


def _patch(git: Git, command: Sequence[str], endings: Iterable[str]) -> Iterator[_Hunk]:
    """Run a command that prints patches. What it printed before it failed, as on a missing object, still counts."""
    patterns = [*(f"*{ending}" for ending in endings), *(f":!{pattern}" for pattern in _TESTS_AND_BUNDLES)]
    with git.start(
        "-c", f"core.bigFileThreshold={_LARGEST_SOURCE}", *command, "--", *patterns, env=PATTERNS
    ) as process:
        process.stderr.close()
        data = process.stdout.read(_MOST_PATCH_BYTES)
        with suppress(OSError):
            process.kill()
    commit = None
    for part in os.fsdecode(data).replace("\n\x01", "\ndiff --git \x01").split("\ndiff --git "):
        if part.startswith("\x01"):
            commit = part[1:].strip()
        elif names := re.search(r"^--- (.*?)\t?\n\+\+\+ (.*?)\t?$", part, re.MULTILINE):
            file = names[2] if names[1] == "/dev/null" else names[1]
            for hunk in part.split("\n@@ ")[1:]:
                # Without context, a hunk is its removed lines and then its added ones.
                lines = hunk[hunk.find("\n") :].replace("\n\\ No newline at end of file", "").replace("\ufeff", "")
                removed, plus, added = lines.rstrip("\n").partition("\n+")
                yield _Hunk(commit, file, removed.replace("\n-", "\n"), (plus + added).replace("\n+", "\n"))
