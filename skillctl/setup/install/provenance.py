"""Whether this clone may replace or remove a copy. Every clone and work tree of a repository shares the copies."""

import glob

from skillctl._core import layout
from skillctl._core.atomic import private_path, write_file
from skillctl._core.repository import Project
from skillctl.proposals.backups import blob_id, blobs_in_history
from skillctl.setup.install.copies import Installed, read_copy
from skillctl.setup.install.plan import Action, Step

_CUSTOMARY_BRANCHES = ("main", "master", "trunk")


def reason_to_leave(project: Project, step: Step, copy: Installed) -> str | None:
    """Explain why this clone can't tell that the copy is out of date, or return None if it can."""
    is_removal = step.action is Action.REMOVE
    if copy.is_candidate:
        is_ours = project.tree.is_file(_marker(copy.skill))
        return "it is a candidate of another work tree" if is_removal and not is_ours else None
    if not _has_default_branch(project):
        return f"this clone has only {project.default_branch}, which may not be the default branch"
    tip, directory = project.default_commit(), glob.escape(copy.skill)
    places = [f":(glob)**/{directory}/**"]
    known = blobs_in_history(project.git, [tip, *_earlier_tips(project)], places) if tip else set()
    if tip and all(blob_id(file.data, tip) in known for file in read_copy(step.path).values()):
        return None
    if not is_removal and project.git.ask("rev-parse", "--is-shallow-repository") == "true":
        return None  # its history shows nothing either way, and such a clone is usually fresh
    return f"{project.default_branch} in this clone never had that version, so it may be newer"


def record_installed_candidate(project: Project, name: str) -> None:
    """Record that this work tree installed a candidate, which lets it remove the copy later."""
    write_file(private_path(project.root, _marker(name)), b"")


def _earlier_tips(project: Project) -> list[str]:
    """List where the default branch has been in this clone, as an amended or rebased commit leaves its history."""
    refs = (f"refs/{directory}/{project.default_branch}" for directory in ("heads", f"remotes/{project.remote}"))
    return [commit for ref in refs for commit in (project.git.ask("rev-list", "-g", ref, "--") or "").split()]


def _marker(name: str) -> str:
    return f"{layout.INSTALLED}/{name}"


def _has_default_branch(project: Project) -> bool:
    """Whether the clone has the real default branch. A single-branch clone of another one doesn't."""
    git, remote = project.git, project.remote
    if remote is None or project.settings.default_branch or project.default_branch in _CUSTOMARY_BRANCHES:
        return True
    fetches_all = "*" in (git.ask("config", "--get-all", f"remote.{remote}.fetch") or "*")
    return fetches_all or git.resolve(f"refs/remotes/{remote}/HEAD") is not None
