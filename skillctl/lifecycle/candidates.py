"""Making, finding and discarding candidates. Every story ends here."""

from dataclasses import replace

from skillctl.base import layout
from skillctl.base.errors import BadInput, SkillctlError, refuse_errors
from skillctl.base.trees import File, Kind, MemoryTree, placed
from skillctl.base.writes import private_path, recover_folder, recover_folders, remove_folder, replace_folder
from skillctl.checks.direct_edits import direct_edits
from skillctl.lifecycle import versions
from skillctl.lifecycle.candidate import Base, Candidate, candidate_files, read_candidate
from skillctl.lifecycle.dot_skill import is_dot_skill
from skillctl.lifecycle.elsewhere import skills_elsewhere
from skillctl.lifecycle.overwritten import keep_stale_files
from skillctl.outside.project import Project
from skillctl.screen.boundary import screen_files
from skillctl.skills.package import DERIVED, stale_files, with_meta
from skillctl.skills.skill import SKILL_MD, Skill, digest_of, read_skill


def candidate_folder(name: str) -> str:
    return f"{layout.CANDIDATES}/{name}"


def candidate_names(project: Project) -> list[str]:
    if not (project.root / layout.CANDIDATES).exists():
        return []
    parent = layout.inside(project.root, layout.CANDIDATES)
    recover_folders(parent)
    names = (folder.name for folder in parent.glob("[!.]*"))
    return sorted(name for name in names if project.tree.is_folder(candidate_folder(name)))


def load_candidate(project: Project, name: str) -> Candidate | None:
    recover_folder(project.root / candidate_folder(name))
    return read_candidate(project.tree, candidate_folder(name), name)


def library_skill(project: Project, name: str) -> Skill | None:
    """The skill in the work tree, or else on the default branch."""
    folder = project.settings.skill_folder(name)
    return read_skill(project.tree, folder) or read_skill(project.default_tree(), folder)


def tracked_skill(project: Project, name: str) -> Skill | None:
    """The skill in the work tree as `git add` would take it: what .gitignore names stays at home."""
    folder = project.settings.skill_folder(name)
    wanted = set(project.git.project_files(folder))
    files = {
        path: File(project.tree.read(path), kind) for path, kind in project.tree.list(folder).items() if path in wanted
    }
    return read_skill(MemoryTree(files), folder)


def live_candidate(project: Project, name: str) -> Candidate | None:
    """The candidate, unless it was merged or overtaken; work on an outdated one could never be proposed."""
    candidate = load_candidate(project, name)
    return candidate if candidate and not is_outdated(project, candidate) else None


def current_skill(project: Project, name: str) -> Skill | None:
    """What the next version starts from: the candidate, the user's own edits, or the adopted skill."""
    candidate = live_candidate(project, name)
    skill = candidate.skill if candidate else None
    if skill is None:
        _refuse_conflicts(project, name)
        skill = _starting_point(project, name)[0]
    if skill:
        _refuse_dot_skill(skill)
        refuse_direct_edits(skill)
    return skill


def require_skill(project: Project, name: str) -> Skill:
    skill = current_skill(project, name)
    if skill is None:
        raise unknown_skill(project, name)
    return skill


def unknown_skill(project: Project, name: str) -> SkillctlError:
    """Hosts may well load a skill of this name, from a place where it can't have versions."""
    folder = project.settings.skill_folder(name)
    if read_skill(project.tree, folder):
        return SkillctlError(f"{folder} was never adopted", f"`skillctl propose {name}` proposes it; or delete it.")
    for path, kind in project.tree.list(project.settings.skills_dir).items():
        if path.endswith(f"/{name}/{SKILL_MD}") or (path, kind) == (folder, Kind.LINK):
            problem = "is a link" if path == folder else "is not directly in the skills folder"
            remedy = f"Change it by an ordinary pull request, or make {folder} its real folder."
            return SkillctlError(f"{path.removesuffix(f'/{SKILL_MD}')} {problem}, so it has no versions", remedy)
    remedy = skills_elsewhere(project, name) or "`skillctl status` lists them."
    return SkillctlError(f"there is no skill or candidate named {name}", remedy)


def is_outdated(project: Project, candidate: Candidate) -> bool:
    """Whether the adopted skill has changed since the candidate started from it."""
    adopted = _skill_at(project, candidate.name, project.default_commit())
    return digest_of(adopted) != (candidate.base.digest if candidate.base else None)


def save_candidate(
    project: Project, name: str, skill: Skill | None, *, made_by: str, note: str, report: str = "", redo: bool = False
) -> Candidate:
    """Screen `skill` and store it as the next version; None proposes to retire it. The last candidate is archived.

    With `redo`, a candidate that the same command made keeps its number, as running that again is no new version.
    """
    with project.locked():
        previous, live = load_candidate(project, name), live_candidate(project, name)
        is_redone = redo and live is not None and live.made_by == made_by
        version = live.version if live and is_redone else _next_version(project, name, previous)
        if skill:
            _refuse_dot_skill(skill)
            skill = _numbered(replace(skill, name=name, folder=candidate_folder(name)), version)
            files = placed(skill.files, project.settings.skill_folder(name))
            refuse_errors(screen_files({path: file.data for path, file in files.items()}, project.settings))
        base = live.base if live else _base_at(project, name, _starting_point(project, name)[1])
        candidate = Candidate(name, skill, version, base, made_by, note, report)
        if previous and not is_redone:
            _archive(project, previous)
        elif previous and previous.skill:
            keep_stale_files(project, previous.skill)
        replace_folder(private_path(project.root, candidate_folder(name)), candidate_files(candidate))
        return candidate


def discard_candidate(project: Project, name: str) -> None:
    """Remove a candidate, keeping it where `rollback` finds it."""
    with project.locked():
        if candidate := load_candidate(project, name):
            _archive(project, candidate)
            remove_folder(private_path(project.root, candidate_folder(name)))


def refuse_direct_edits(skill: Skill) -> None:
    """The next version regenerates the derived files, which would undo an edit made in one."""
    if not stale_files(skill):
        return
    for file, edit in sorted(direct_edits(skill).items(), key=lambda entry: not entry[1].is_certain):
        problem = "was edited directly" if edit.is_certain else "has lines that its sources don't give"
        remedy = "Make the edit in work.md, persona.md or meta.json, and run `skillctl check --fix`."
        raise BadInput(skill.path_of(file), edit.line, f"this derived file {problem}", remedy)


def _refuse_conflicts(project: Project, name: str) -> None:
    folder = project.settings.skill_folder(name)
    if project.git.run("ls-files", "--unmerged", "--", folder):
        raise SkillctlError(f"{folder} has an unresolved merge conflict", "Finish the merge, or abort it.")


def _refuse_dot_skill(skill: Skill) -> None:
    if is_dot_skill(skill):
        remedy = f"Import it: `skillctl new {skill.name} --from FOLDER`, with a folder that holds this version."
        raise SkillctlError(f"{skill.folder} is a dot-skill package", remedy)


def _numbered(skill: Skill, version: int) -> Skill:
    """A restored version may hold a direct edit. Hosts loaded that, so it stays, for `check` to report."""
    if not skill.is_package:
        return skill
    numbered = with_meta(skill, name=skill.name, version=version)
    if stale_files(skill) and any(edit.is_certain for edit in direct_edits(skill).values()):
        return numbered.with_files({file: skill.files.get(file) for file in DERIVED})
    return numbered


def _archive(project: Project, candidate: Candidate) -> None:
    folder = private_path(project.root, versions.archive_folder(candidate.name, candidate.version))
    replace_folder(folder, candidate_files(candidate))


def _next_version(project: Project, name: str, previous: Candidate | None) -> int:
    adopted = [version.number for version in versions.adopted_versions(project, name)]
    return max([*adopted, *versions.archived_numbers(project, name), previous.version if previous else 0]) + 1


def _starting_point(project: Project, name: str) -> tuple[Skill | None, str | None]:
    """A skill and the commit that it stems from. Edits in a work tree that lags behind stem from an older one."""
    tip = project.default_commit()
    fork = project.git.fork_point(tip) if tip else None
    local = tracked_skill(project, name) or read_skill(project.tree, project.settings.skill_folder(name))
    if local and local.digest != digest_of(_skill_at(project, name, fork)):
        return local, fork
    return _skill_at(project, name, tip), tip


def _base_at(project: Project, name: str, commit: str | None) -> Base | None:
    skill = _skill_at(project, name, commit)
    return Base(versions.adopted_versions(project, name, commit)[-1].number, skill.digest) if skill else None


def _skill_at(project: Project, name: str, commit: str | None) -> Skill | None:
    return read_skill(project.git.at(commit), project.settings.skill_folder(name)) if commit else None
