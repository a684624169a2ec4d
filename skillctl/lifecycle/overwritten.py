"""Copies of the derived files that regenerating replaced, in case someone had typed into them."""

import os
import time
from contextlib import suppress

from skillctl.base.layout import OVERWRITTEN
from skillctl.base.writes import private_path, write_file
from skillctl.outside.project import Project
from skillctl.skills.package import copies_folder, stale_files
from skillctl.skills.skill import Skill

# Whoever was told where a copy is must still find it there.
_SECONDS_KEPT = 30 * 24 * 60 * 60


def keep_stale_files(project: Project, skill: Skill) -> str | None:
    """The folder with the copies, if any was due. The same edit in SKILL.md and a track looks like an older source."""
    folder = f"{OVERWRITTEN}/{copies_folder(skill)}"
    stale = [file for file in stale_files(skill) if file in skill.files]
    for file in stale:
        write_file(private_path(project.root, f"{folder}/{file}"), skill.files[file].data)
    return folder if stale else None


def prune_overwritten(project: Project) -> int:
    """Remove old copies that the default branch's history holds too, and count them. Any other may be the only one."""
    folder = project.root / OVERWRITTEN
    if not folder.is_dir() or not (tip := project.default_commit()):
        return 0
    with project.locked():
        due = time.time() - _SECONDS_KEPT
        old = [path for path in project.tree.list(OVERWRITTEN) if (project.root / path).lstat().st_mtime < due]
        if not old:
            return 0
        options = ("--first-parent", "--raw", "--no-abbrev", "--format=")
        history = set(project.git.text("log", *options, tip, "--", project.settings.skills_dir).split())
        blobs = project.git.text("hash-object", "--stdin-paths", stdin=os.fsencode("\n".join(old))).split()
        spare = [project.root / path for path, blob in zip(old, blobs, strict=True) if blob in history]
        for path in spare:
            path.unlink()
            with suppress(OSError):  # other copies are still in it
                os.removedirs(path.parent)
        return len(spare)
