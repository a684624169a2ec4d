"""Keeping a linked worktree locked for as long as its private folders hold work."""

from skillctl.base import layout, worktrees
from skillctl.base.errors import BadInput
from skillctl.base.trees import File
from skillctl.lifecycle.candidate import RECORD
from skillctl.lifecycle.candidates import candidate_names
from skillctl.lifecycle.overwritten import not_in_history
from skillctl.outside.project import Project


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
        files = {path: File(project.tree.read(path)) for path in paths if not path.endswith(f"/{RECORD}")}
    except BadInput:  # too large to compare
        return True
    return bool(not_in_history(project, files))
