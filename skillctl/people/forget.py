"""`person forget`: remove all that is held about a person, and say what can't be removed."""

from dataclasses import dataclass

from skillctl.base import layout
from skillctl.base.errors import SkillctlError
from skillctl.base.writes import remove_folder
from skillctl.lifecycle.candidates import candidate_folder, library_skill, load_candidate, save_candidate
from skillctl.outside.project import Project
from skillctl.people.proof import holdout_folder
from skillctl.people.store import folder_of
from skillctl.skills.presets import is_person


@dataclass(frozen=True)
class Forgotten:
    removed: list[str]
    retires: bool
    """A candidate now removes the adopted package."""
    commits: list[str]
    """Those that hold the package, on any branch."""
    branches: list[str]


def require_known(project: Project, name: str) -> None:
    """A mistyped name must not cost another kind of skill its candidate."""
    folder = project.root / folder_of(name)
    is_half_removed = any(folder.parent.glob(f".{name}.skillctl-*"))
    if not folder.exists() and not is_half_removed and not _is_person_skill(project, name):
        raise SkillctlError(f"nothing is held about {name}", "For another kind of skill, use `skillctl retire`.")


def forget(project: Project, name: str) -> Forgotten:
    with project.locked():
        require_known(project, name)
        owns_skill = _is_person_skill(project, name)
        # Cached replies and search indexes aren't filed by person, so the whole disposable cache goes.
        folders = [layout.CACHE]
        if owns_skill or not (library_skill(project, name) or load_candidate(project, name)):
            folders += [holdout_folder(name), f"{layout.VERSIONS}/{name}", candidate_folder(name)]
        removed = []
        for folder in [*folders, folder_of(name)]:  # the dossier last, so that a run that is cut short can be repeated
            path = layout.inside(project.root, folder)
            if path.exists():
                removed.append(folder)
            remove_folder(path)  # also clears what a killed run left beside it
        retires = owns_skill and library_skill(project, name) is not None
        if retires:
            save_candidate(project, name, None, made_by="retire", note="Removed, as the person is to be forgotten")
    git = project.git
    commits = git.text("log", "--all", "--format=%h", "--", project.settings.skill_folder(name)).split()
    patterns = (f"refs/heads/skillctl/{name}", f"refs/remotes/*/skillctl/{name}")
    return Forgotten(
        removed, retires, commits, git.text("for-each-ref", "--format=%(refname:short)", *patterns).split()
    )


def _is_person_skill(project: Project, name: str) -> bool:
    candidate = load_candidate(project, name)
    skill = library_skill(project, name) or (candidate.skill if candidate else None)
    return skill is not None and is_person(skill)
