"""Making, finding and discarding candidates. Every story ends here."""

from dataclasses import replace

from skillctl.base import layout
from skillctl.base.errors import SkillctlError, refuse_errors
from skillctl.base.trees import placed
from skillctl.base.writes import private_path, recover_folder, remove_folder, replace_folder
from skillctl.lifecycle import versions
from skillctl.lifecycle.candidate import Base, Candidate, candidate_files, read_candidate
from skillctl.outside.project import Project
from skillctl.screen.boundary import screen_files
from skillctl.skills.package import with_meta
from skillctl.skills.skill import Skill, read_skill


def candidate_folder(name: str) -> str:
    return f"{layout.CANDIDATES}/{name}"


def candidate_names(project: Project) -> list[str]:
    folders = (project.root / layout.CANDIDATES).glob("*")
    return sorted(folder.name for folder in folders if folder.is_dir() and not folder.name.startswith("."))


def load_candidate(project: Project, name: str) -> Candidate | None:
    recover_folder(project.root / candidate_folder(name))
    return read_candidate(project.tree, candidate_folder(name), name)


def library_skill(project: Project, name: str) -> Skill | None:
    """The skill in the work tree, or else on the default branch."""
    folder = project.settings.skill_folder(name)
    return read_skill(project.tree, folder) or read_skill(project.default_tree(), folder)


def current_skill(project: Project, name: str) -> Skill | None:
    """What the next version starts from: the candidate, where there is one."""
    candidate = load_candidate(project, name)
    return (candidate.skill if candidate else None) or library_skill(project, name)


def require_skill(project: Project, name: str) -> Skill:
    skill = current_skill(project, name)
    if skill is None:
        raise SkillctlError(f"there is no skill or candidate named {name}", "`skillctl status` lists them.")
    return skill


def is_outdated(project: Project, candidate: Candidate) -> bool:
    """Whether the adopted skill has changed since the candidate started from it."""
    adopted = read_skill(project.default_tree(), project.settings.skill_folder(candidate.name))
    return (adopted.digest if adopted else None) != (candidate.base.digest if candidate.base else None)


def save_candidate(
    project: Project, name: str, skill: Skill | None, *, made_by: str, note: str, report: str = "", redo: bool = False
) -> Candidate:
    """Screen `skill` and store it as the next version; None proposes to retire it. The last candidate is archived.

    With `redo`, a candidate that the same command made keeps its number, as running that again is no new version.
    """
    with project.locked():
        previous = load_candidate(project, name)
        is_redone = redo and previous is not None and previous.made_by == made_by
        version = previous.version if previous and is_redone else _next_version(project, name, previous)
        if skill:
            skill = replace(skill, name=name, folder=candidate_folder(name))
            skill = with_meta(skill, name=name, version=version) if skill.is_package else skill
            files = placed(skill.files, project.settings.skill_folder(name))
            refuse_errors(screen_files({path: file.data for path, file in files.items()}, project.settings))
        base = previous.base if previous else _starting_point(project, name)
        candidate = Candidate(name, skill, version, base, made_by, note, report)
        if previous and not is_redone:
            _archive(project, previous)
        replace_folder(private_path(project.root, candidate_folder(name)), candidate_files(candidate))
        return candidate


def discard_candidate(project: Project, name: str) -> None:
    """Remove a candidate, keeping it where `rollback` finds it."""
    with project.locked():
        if candidate := load_candidate(project, name):
            _archive(project, candidate)
            remove_folder(project.root / candidate_folder(name))


def _archive(project: Project, candidate: Candidate) -> None:
    folder = private_path(project.root, versions.archive_folder(candidate.name, candidate.version))
    replace_folder(folder, candidate_files(candidate))


def _next_version(project: Project, name: str, previous: Candidate | None) -> int:
    adopted = [version.number for version in versions.adopted_versions(project, name)]
    return max([*adopted, *versions.archived_numbers(project, name), previous.version if previous else 0]) + 1


def _starting_point(project: Project, name: str) -> Base | None:
    """A work tree that is behind the default branch holds an older skill, and that is the one that was edited."""
    folder = project.settings.skill_folder(name)
    commit = project.default_commit()
    if commit and project.tree.is_folder(folder):
        commit = project.git.fork_point(commit)
    skill = read_skill(project.git.at(commit), folder) if commit else None
    if skill is None:
        return None
    return Base(versions.adopted_versions(project, name, commit)[-1].number, skill.digest)
