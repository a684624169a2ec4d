"""Making, finding and discarding candidates. Every story ends here."""

from dataclasses import replace

from skillctl._core import layout
from skillctl._core.atomic import (
    nested_repository,
    private_path,
    recover_folder,
    recover_folders,
    remove_folder,
    replace_folder,
)
from skillctl._core.errors import SkillctlError, refuse_errors
from skillctl._core.filetree import Files, Kind, placed, read_folder
from skillctl._core.gitignore import GITIGNORE
from skillctl._core.repository import Project
from skillctl.checks.lint.direct_edits import direct_edits
from skillctl.checks.screen.run import screen_files
from skillctl.proposals import versions
from skillctl.proposals.backups import back_up_files
from skillctl.proposals.branches import NO_SKILL, forget_pushed, read_pushed
from skillctl.proposals.candidate_format import RECORD, Base, Candidate, candidate_files, read_candidate
from skillctl.proposals.folder_edits import (
    edited_skill,
    forget_folder_edits,
    record_folder_edits,
    refuse_direct_edits,
    with_folder_edits,
)
from skillctl.proposals.ignored import ignored_in_skill, without_ignored
from skillctl.skills.package import DERIVED, is_dot_skill, stale_files, with_meta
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
    """Read a candidate, without the files that git would ignore in the skills folder."""
    recover_folder(project.root / candidate_folder(name))
    candidate = read_candidate(project.tree, candidate_folder(name), name)
    if candidate is None or candidate.skill is None:
        return candidate
    skill = without_ignored(project, candidate.skill)
    if skill.files:
        return replace(candidate, skill=skill)
    return replace(candidate, skill=None) if candidate.made_by == "retire" else None


def library_skill(project: Project, name: str) -> Skill | None:
    """The skill in the work tree, or else on the default branch."""
    folder = project.settings.skill_folder(name)
    return read_skill(project.tree, folder) or read_skill(project.default_tree(), folder)


def live_candidate(project: Project, name: str) -> Candidate | None:
    """The candidate, unless it was merged or overtaken; work on an outdated one could never be proposed."""
    candidate = load_candidate(project, name)
    return candidate if candidate and not is_outdated(project, candidate) else None


def current_skill(project: Project, name: str) -> Skill | None:
    """Return what the next version starts from: the candidate and the user's own edits, or the adopted skill."""
    _refuse_conflicts(project, name)
    candidate = live_candidate(project, name)
    skill = with_folder_edits(project, candidate).skill if candidate else None
    skill = skill or _starting_point(project, name)[0]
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
            problem = "is a link" if path == folder else "is set aside, or part of another skill"
            remedy = f"Change it by an ordinary pull request, or make {folder} its real folder."
            return SkillctlError(f"{path.removesuffix(f'/{SKILL_MD}')} {problem}, so it has no versions", remedy)
    return SkillctlError(f"there is no skill or candidate named {name}", "`skillctl status` lists them.")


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
        if previous and not is_redone:
            previous = _with_free_number(project, previous)
        version = live.version if live and is_redone else _next_version(project, name, previous)
        if skill:
            _refuse_dot_skill(skill)
            skill = _numbered(replace(skill, name=name, folder=candidate_folder(name)), version)
            files = placed(without_ignored(project, skill).files, project.settings.skill_folder(name))
            contents = {path: file.data for path, file in files.items()}
            refuse_errors(screen_files(contents, project.settings, published=project.default_tree()))
        base = live.base if live else _base_at(project, name, _starting_point(project, name)[1])
        candidate = Candidate(name, skill, version, base, made_by, note, report)
        if previous is None and not edited_skill(project, name):
            _disown_proposal(project, name)
        store_candidate(project, candidate, archived=_archive(project, previous) if previous and not is_redone else {})
        record_folder_edits(project, name)
        return load_candidate(project, name) or candidate


def store_candidate(project: Project, candidate: Candidate, *, archived: Files | None = None) -> str | None:
    """Swap in a candidate's folder, and return the backup of the replaced files that are not `archived`, if any.

    Git-ignored files stay in the folder for as long as git would ignore them.
    """
    name, files = candidate.name, candidate_files(candidate)
    present = _files_to_replace(project, name)
    if candidate.skill:
        others = {path: file for path, file in present.items() if path not in files}
        # The old version's .gitignore doesn't count, as it is on its way out.
        others = {path: file for path, file in others.items() if path.rpartition("/")[2] != GITIGNORE}
        files |= {path: others[path] for path in ignored_in_skill(project, name, files | others) & others.keys()}
    replaced = {
        path: file for path, file in present.items() if file not in (files.get(path), (archived or {}).get(path))
    }
    kept = back_up_files(project, name, replaced)
    replace_folder(private_path(project.root, candidate_folder(name)), files)
    return kept


def discard_candidate(project: Project, name: str) -> str | None:
    """Remove a candidate, keeping it where `rollback` finds it. Returns the backup of its git-ignored files, if any."""
    with project.locked():
        candidate = load_candidate(project, name)
        if candidate is None:
            return None
        present = _files_to_replace(project, name)
        archived = _archive(project, _with_free_number(project, candidate))
        kept = back_up_files(
            project, name, {path: file for path, file in present.items() if archived.get(path) != file}
        )
        remove_folder(private_path(project.root, candidate_folder(name)))
        forget_folder_edits(project, name)
        return kept


def _files_to_replace(project: Project, name: str) -> Files:
    if nested := nested_repository(layout.inside(project.root, candidate_folder(name))):
        raise SkillctlError(f"{project.relative(nested)} would be lost with the candidate's folder", "Move it away.")
    return {path: file for path, file in read_folder(project.tree, candidate_folder(name)).items() if path != RECORD}


def _disown_proposal(project: Project, name: str) -> None:
    """A candidate that starts afresh holds nothing of the open proposal, so it must join that and not replace it."""
    pushed = read_pushed(project, name)
    if pushed and pushed.digest != NO_SKILL and not versions.is_archived(project, name, pushed.digest):
        forget_pushed(project, name)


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


def _archive(project: Project, candidate: Candidate) -> Files:
    files = candidate_files(candidate)
    replace_folder(private_path(project.root, versions.archive_folder(candidate.name, candidate.version)), files)
    return files


def _with_free_number(project: Project, candidate: Candidate) -> Candidate:
    """Renumber a candidate whose number another one has in the archive, as each that is made by hand is number 1."""
    taken = versions.archived_numbers(project, candidate.name)
    for number in (candidate.version, *taken[-1:]):  # the last may be this one, from a run that was killed
        renumbered = replace(candidate, version=number)
        archived = read_folder(project.tree, versions.archive_folder(candidate.name, number))
        if not archived or archived == candidate_files(renumbered):
            return renumbered
    return replace(candidate, version=taken[-1] + 1)


def _next_version(project: Project, name: str, previous: Candidate | None) -> int:
    adopted = [version.number for version in versions.adopted_versions(project, name)]
    return max([*adopted, *versions.archived_numbers(project, name), previous.version if previous else 0]) + 1


def _starting_point(project: Project, name: str) -> tuple[Skill | None, str | None]:
    """A skill and the commit that it stems from. Edits in a work tree that lags behind stem from an older one."""
    tip = project.default_commit()
    if edited := edited_skill(project, name):
        return edited, project.git.fork_point(tip) if tip else None
    return _skill_at(project, name, tip), tip


def _base_at(project: Project, name: str, commit: str | None) -> Base | None:
    skill = _skill_at(project, name, commit)
    return Base(versions.adopted_versions(project, name, commit)[-1].number, skill.digest) if skill else None


def _skill_at(project: Project, name: str, commit: str | None) -> Skill | None:
    return read_skill(project.git.at(commit), project.settings.skill_folder(name)) if commit else None
