"""Keeping a linked worktree locked for as long as its private directories hold work."""

import re

from skillctl._core import layout, worktrees
from skillctl._core.errors import BadInput
from skillctl._core.filetree import File, read_dir
from skillctl._core.repository import Project
from skillctl.proposals.backups import not_in_history
from skillctl.proposals.candidate_format import RECORD
from skillctl.proposals.candidates import candidate_names
from skillctl.proposals.skill_template import is_placeholder

_VERSION = re.compile(rb'"version": \d+,?')


def update_worktree_lock(project: Project) -> None:
    """Lock this worktree if removing it would lose work, and unlock it otherwise."""
    if worktrees.lock_file(project.root) is None:
        return
    with project.locked():
        if candidate_names(project) or _holds_private_work(project):
            worktrees.lock_worktree(project.root)
        else:
            # Without it git sees a candidate that is made by hand, and refuses the removal by itself.
            layout.inside(project.root, f"{layout.CANDIDATES}/.gitignore").unlink(missing_ok=True)
            worktrees.unlock_worktree(project.root)


def _holds_private_work(project: Project) -> bool:
    try:
        paths = [path for path in project.tree.list(layout.LOCAL) if layout.may_hold_work(path)]
        files = {path: File(project.tree.read(path)) for path in paths if not _is_bookkeeping(path)}
        return not all(_is_superseded(project, path, file) for path, file in not_in_history(project, files).items())
    except BadInput:  # too large to compare
        return True


def _is_bookkeeping(path: str) -> bool:
    directory, _, name = path.rpartition("/")
    return name == RECORD or directory == layout.PROPOSED


def _is_superseded(project: Project, path: str, file: File) -> bool:
    """Whether an archived or backed-up file has no line of its own: each is the adopted skill's, or a placeholder."""
    if not path.startswith((f"{layout.VERSIONS}/", f"{layout.OVERWRITTEN}/")):
        return False
    name = path.removeprefix(f"{layout.LOCAL}/").split("/")[1]
    adopted = read_dir(project.default_tree(), project.settings.skill_dir(name))
    known = {line.strip() for each in adopted.values() for line in each.data.splitlines()} | {b""}
    own = {line.strip() for line in file.data.splitlines()} - known
    return all(_VERSION.fullmatch(line) or is_placeholder(line.decode(errors="replace")) for line in own)
