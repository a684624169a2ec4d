"""`person forget`: remove all that is held about a person, and say what can't be removed."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_state_path

from skillctl._core import layout
from skillctl._core.atomic import remove_dir
from skillctl._core.errors import BadInput, SkillctlError
from skillctl._core.repository import Project
from skillctl.learn.person.proof import holdout_dir
from skillctl.learn.person.store import dir_of, read_traces
from skillctl.proposals.adoption import DECLINED
from skillctl.proposals.candidates import candidate_dir, library_skill, load_candidate, save_candidate
from skillctl.skills.person_policy import is_person

_CITATION = re.compile(rb"\bs-[0-9a-f]{12}\b")


@dataclass(frozen=True)
class ForgetResult:
    removed: list[str]
    retires: bool
    """A candidate now removes the adopted package."""
    commits: list[str]
    """Those that hold the package, on any branch."""
    branches: list[str]


def require_known(project: Project, name: str) -> None:
    """Raise unless the skill was drawn from a person.

    A mistyped name must not cost another kind of skill its candidate.
    """
    if not any(_holds_anything(tree, name) for tree in _work_trees(project)):
        raise SkillctlError(f"nothing is held about {name}", "For another kind of skill, use `skillctl retire`.")


def forget(project: Project, name: str, installed: Sequence[Path] = ()) -> ForgetResult:
    """Remove a person from every work tree of this clone, from the backups, and from the `installed` copies."""
    require_known(project, name)
    trees = [tree for tree in _work_trees(project) if _holds_anything(tree, name)]
    retires = _is_person_skill(project, name) and library_skill(project, name) is not None
    trace_ids = {trace_id for tree in trees for trace_id in _trace_ids(tree, name)}
    # Other repositories and other skills keep backups in these places too, so a copy is known by what it cites.
    places = [user_state_path("skillctl") / "overwritten", *(layout.inside(t.root, layout.OVERWRITTEN) for t in trees)]
    backups = [backup for place in places for backup in sorted(place.glob("*/*"))]
    copies = [backup for backup in backups if not trace_ids.isdisjoint(_citations(backup))]
    removed = _remove([*copies, *filter(_citations, installed)])
    git = project.git
    if not any(_has_other_skill(tree, name) for tree in trees):
        for ref in git.text("for-each-ref", "--format=%(refname)", f"refs/skillctl/replaced/{name}/").split():
            git.run("update-ref", "-d", ref)
    for tree in trees:
        removed += _forget_in(tree, name, retire=retires and tree is project)
    commits = git.text("log", "--all", "--format=%h", "--", project.settings.skill_dir(name)).split()
    patterns = (f"refs/heads/skillctl/{name}", f"refs/remotes/*/skillctl/{name}")
    branches = git.text("for-each-ref", "--format=%(refname:short)", *patterns).split()
    shown = (path.relative_to(project.root) if path.is_relative_to(project.root) else path for path in removed)
    return ForgetResult(list(dict.fromkeys(path.as_posix() for path in shown)), retires, commits, branches)


def _forget_in(project: Project, name: str, *, retire: bool) -> list[Path]:
    def remove(*directories: str) -> list[Path]:
        return _remove([layout.inside(project.root, directory) for directory in directories])

    with project.locked():
        # Cached replies and search indexes aren't filed by person, so the whole disposable cache goes.
        removed = remove(layout.CACHE)
        if not _has_other_skill(project, name):
            removed += remove(*_kept_dirs(name), candidate_dir(name))
        if retire:
            save_candidate(project, name, None, made_by="retire", note="Removed, as the person is to be forgotten")
            remove(*_kept_dirs(name))  # saving may back up what it finds in the skills directory
        return removed + remove(dir_of(name))  # the dossier last, so that a run that is cut short can be repeated


def _kept_dirs(name: str) -> list[str]:
    """List the directories under `.local/` in which other commands keep a skill's files or evidence."""
    parked = (f"{place}/{kind}" for place in (layout.PROPOSED, DECLINED) for kind in ("receipts", "holdouts"))
    return [holdout_dir(name), *(f"{place}/{name}" for place in (layout.VERSIONS, layout.OVERWRITTEN, *parked))]


def _remove(directories: Sequence[Path]) -> list[Path]:
    present = [directory for directory in directories if directory.exists()]
    for directory in directories:
        remove_dir(directory)  # also clears what a killed run left beside it
    return present


def _work_trees(project: Project) -> Iterator[Project]:
    yield project
    for line in project.git.text("worktree", "list", "--porcelain").splitlines():
        root = Path(line.removeprefix("worktree "))
        if line.startswith("worktree ") and (root / ".git").exists() and not root.samefile(project.root):
            yield Project(root)


def _holds_anything(project: Project, name: str) -> bool:
    dossier = project.root / dir_of(name)
    is_half_removed = any(dossier.parent.glob(f".{name}.skillctl-*"))
    return dossier.exists() or is_half_removed or _is_person_skill(project, name) or bool(_cited_locally(project, name))


def _trace_ids(project: Project, name: str) -> set[bytes]:
    ids = _cited_locally(project, name)
    with suppress(BadInput):  # a damaged trace must not stand in the way of deleting it
        ids.update(trace.id.encode() for trace in read_traces(project, name))
    return ids


def _cited_locally(project: Project, name: str) -> set[bytes]:
    if _has_other_skill(project, name):
        return set()
    directories = (project.settings.skill_dir(name), candidate_dir(name), *_kept_dirs(name))
    return {trace_id for directory in directories for trace_id in _citations(project.root / directory)}


def _citations(directory: Path) -> set[bytes]:
    files = (file for file in directory.rglob("*.md") if file.is_file() and not file.is_symlink())
    return {trace_id for file in files for trace_id in _CITATION.findall(file.read_bytes())}


def _has_other_skill(project: Project, name: str) -> bool:
    candidate = load_candidate(project, name)
    has_skill = library_skill(project, name) or (candidate and candidate.skill)
    return bool(has_skill) and not _is_person_skill(project, name)


def _is_person_skill(project: Project, name: str) -> bool:
    candidate = load_candidate(project, name)
    skill = library_skill(project, name) or (candidate.skill if candidate else None)
    return skill is not None and is_person(skill)
