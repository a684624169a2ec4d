"""Backups of what a command replaces or removes, so that it destroys nothing that git doesn't have."""

import hashlib
import os
import time
from collections.abc import Sequence
from contextlib import suppress

from skillctl._core import layout
from skillctl._core.atomic import back_up, private_path
from skillctl._core.filetree import File, Files
from skillctl._core.git import Git
from skillctl._core.repository import Project

# Whoever was told where a copy is must still find it there.
_SECONDS_KEPT = 30 * 24 * 60 * 60


def back_up_files(project: Project, name: str, files: Files) -> str | None:
    """Back up those of `files` that the default branch never had, and return the directory that holds them, if any.

    Call it before replacing or removing files that a person may have edited. `name` is the skill that they belong to.
    """
    at_risk = not_in_history(project, files)
    if not at_risk:
        return None
    return project.relative(back_up(private_path(project.root, f"{layout.OVERWRITTEN}/{name}"), at_risk))


def back_up_file(project: Project, name: str, path: str, replacement: bytes | None = None) -> str | None:
    """Back up one file of the work tree, unless its `replacement` is the same, and return the copy's path."""
    kind = project.tree.list(path).get(path)
    if kind is None or (data := project.tree.read(path)) == replacement:
        return None
    file = path.rpartition("/")[2]
    directory = back_up_files(project, name, {file: File(data, kind)})
    return directory and f"{directory}/{file}"


def not_in_history(project: Project, files: Files) -> dict[str, File]:
    """Return the files whose content no skill, evidence or catalog on the default branch has ever had."""
    tip = project.default_commit() if files else None
    if tip is None:
        return dict(files)
    roots = project.skills(project.git.at(tip)).roots
    known = blobs_in_history(project.git, [tip], [project.settings.skills_dir, *roots, layout.AGENTS])
    # A checkout may have turned the line ends.
    return {
        path: file
        for path, file in files.items()
        if known.isdisjoint(blob_id(data, tip) for data in (file.data, file.data.replace(b"\r\n", b"\n")))
    }


def blobs_in_history(git: Git, commits: Sequence[str], pathspecs: Sequence[str]) -> set[str]:
    """Return the ids of all that has been at these paths in the first-parent histories of `commits`."""
    options = ("--first-parent", "--raw", "--no-renames", "--no-abbrev", "--root", "--format=")
    listed = "".join(f"{commit}\n" for commit in commits).encode()
    log = git.text("log", *options, "--stdin", "--", *pathspecs, stdin=listed, env={"GIT_LITERAL_PATHSPECS": "0"})
    return {line.split()[3] for line in log.splitlines() if line.startswith(":")}


def blob_id(data: bytes, commit: str) -> str:
    """Hash `data` as git would, in the object format that the id `commit` has."""
    return hashlib.new("sha1" if len(commit) == 40 else "sha256", b"blob %d\0%b" % (len(data), data)).hexdigest()


def prune_backups(project: Project) -> int:
    """Remove old copies that the default branch's history holds too, and count them. Any other may be the only one."""
    if not (project.root / layout.OVERWRITTEN).is_dir():
        return 0
    with project.locked():
        due = time.time() - _SECONDS_KEPT
        paths = [path for path in project.tree.list(layout.OVERWRITTEN) if (project.root / path).lstat().st_mtime < due]
        old = {path: File(project.tree.read(path)) for path in paths}
        spare = [project.root / path for path in old.keys() - not_in_history(project, old).keys()]
        for path in spare:
            path.unlink()
            with suppress(OSError):  # other copies are still in it
                os.removedirs(path.parent)
        return len(spare)
