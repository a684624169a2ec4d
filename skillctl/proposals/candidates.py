"""Making, finding and discarding candidates. Every story ends here."""

from dataclasses import replace

from skillctl._core import layout
from skillctl._core.atomic import (
    nested_repository,
    private_path,
    recover_dir,
    recover_dirs,
    remove_dir,
    replace_dir,
)
from skillctl._core.errors import SkillctlError, refuse_errors
from skillctl._core.filetree import Files, Kind, placed, read_dir
from skillctl._core.gitignore import GITIGNORE
from skillctl._core.repository import Project
from skillctl.checks.lint.direct_edits import direct_edits
from skillctl.checks.screen.run import screen_files
from skillctl.proposals import versions
from skillctl.proposals.backups import back_up_files
from skillctl.proposals.branches import NO_SKILL, forget_pushed, read_pushed
from skillctl.proposals.candidate_format import RECORD, Base, Candidate, candidate_files, read_candidate
from skillctl.proposals.dir_edits import (
    edited_skill,
    forget_dir_edits,
    record_dir_edits,
    refuse_direct_edits,
    with_dir_edits,
)
from skillctl.proposals.ignored import ignored_in_skill, without_ignored
from skillctl.skills.package import DERIVED, is_dot_skill, stale_files, with_meta
from skillctl.skills.skill import SKILL_MD, Skill, digest_of, read_skill


def candidate_dir(name: str) -> str:
    return f"{layout.CANDIDATES}/{name}"


def candidate_names(project: Project) -> list[str]:
    if not (project.root / layout.CANDIDATES).exists():
        return []
    parent = layout.inside(project.root, layout.CANDIDATES)
    recover_dirs(parent)
    names = (directory.name for directory in parent.glob("[!.]*"))
    return sorted(name for name in names if project.tree.is_dir(candidate_dir(name)))


def load_candidate(project: Project, name: str) -> Candidate | None:
    """Read a candidate, without the files that git would ignore in the skills directory."""
    recover_dir(project.root / candidate_dir(name))
    candidate = read_candidate(project.tree, candidate_dir(name), name)
    if candidate is None or candidate.skill is None:
        return candidate
    skill = without_ignored(project, candidate.skill)
    if skill.files:
        return replace(candidate, skill=skill)
    return replace(candidate, skill=None) if candidate.made_by == "retire" else None


def library_skill(project: Project, name: str) -> Skill | None:
    """Return the skill in the work tree, or else on the default branch."""
    directory = project.settings.skill_dir(name)
    return read_skill(project.tree, directory) or read_skill(project.default_tree(), directory)


def live_candidate(project: Project, name: str) -> Candidate | None:
    """Return the candidate, unless it was merged or overtaken; work on an outdated one could never be proposed."""
    candidate = load_candidate(project, name)
    return candidate if candidate and not is_outdated(project, candidate) else None


def current_skill(project: Project, name: str) -> Skill | None:
    """Return what the next version starts from: the candidate and the user's own edits, or the adopted skill."""
    _refuse_conflicts(project, name)
    candidate = live_candidate(project, name)
    skill = with_dir_edits(project, candidate).skill if candidate else None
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
    """Make the error for a name that no skill has.

    Hosts may well load a skill of this name, from a place where it can't have versions.
    """
    directory = project.settings.skill_dir(name)
    if read_skill(project.tree, directory):
        return SkillctlError(f"{directory} was never adopted", f"`skillctl propose {name}` proposes it; or delete it.")
    for path, kind in project.tree.list(project.settings.skills_dir).items():
        if path.endswith(f"/{name}/{SKILL_MD}") or (path, kind) == (directory, Kind.LINK):
            problem = "is a link" if path == directory else "is set aside, or part of another skill"
            remedy = f"Change it by an ordinary pull request, or make {directory} its real directory."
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
            skill = _numbered(replace(skill, name=name, directory=candidate_dir(name)), version)
            files = placed(without_ignored(project, skill).files, project.settings.skill_dir(name))
            contents = {path: file.data for path, file in files.items()}
            refuse_errors(screen_files(contents, project.settings, published=project.default_tree()))
        base = live.base if live else _base_at(project, name, _starting_point(project, name)[1])
        candidate = Candidate(name, skill, version, base, made_by, note, report)
        if previous is None and not edited_skill(project, name):
            _disown_proposal(project, name)
        store_candidate(project, candidate, archived=_archive(project, previous) if previous and not is_redone else {})
        record_dir_edits(project, name)
        return load_candidate(project, name) or candidate


def store_candidate(project: Project, candidate: Candidate, *, archived: Files | None = None) -> str | None:
    """Swap in a candidate's directory, and return the backup of the replaced files that are not `archived`, if any.

    Git-ignored files stay in the directory for as long as git would ignore them.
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
    replace_dir(private_path(project.root, candidate_dir(name)), files)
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
        remove_dir(private_path(project.root, candidate_dir(name)))
        forget_dir_edits(project, name)
        return kept


def _files_to_replace(project: Project, name: str) -> Files:
    if nested := nested_repository(layout.inside(project.root, candidate_dir(name))):
        raise SkillctlError(f"{project.relative(nested)} would be lost with the candidate's directory", "Move it away.")
    return {path: file for path, file in read_dir(project.tree, candidate_dir(name)).items() if path != RECORD}


def _disown_proposal(project: Project, name: str) -> None:
    """Forget that the open proposal came from this work tree.

    A candidate that starts afresh holds nothing of the open proposal, so it must join that and not replace it.
    """
    pushed = read_pushed(project, name)
    if pushed and pushed.digest != NO_SKILL and not versions.is_archived(project, name, pushed.digest):
        forget_pushed(project, name)


def _refuse_conflicts(project: Project, name: str) -> None:
    directory = project.settings.skill_dir(name)
    if project.git.run("ls-files", "--unmerged", "--", directory):
        raise SkillctlError(f"{directory} has an unresolved merge conflict", "Finish the merge, or abort it.")


def _refuse_dot_skill(skill: Skill) -> None:
    if is_dot_skill(skill):
        remedy = f"Import it: `skillctl new {skill.name} --from DIR`, with a directory that holds this version."
        raise SkillctlError(f"{skill.directory} is a dot-skill package", remedy)


def _numbered(skill: Skill, version: int) -> Skill:
    """Give a skill its version number.

    A restored version may hold a direct edit. Hosts loaded that, so it stays, for `check` to report.
    """
    if not skill.is_package:
        return skill
    numbered = with_meta(skill, name=skill.name, version=version)
    if stale_files(skill) and any(edit.is_certain for edit in direct_edits(skill).values()):
        return numbered.with_files({file: skill.files.get(file) for file in DERIVED})
    return numbered


def _archive(project: Project, candidate: Candidate) -> Files:
    files = candidate_files(candidate)
    replace_dir(private_path(project.root, versions.archive_dir(candidate.name, candidate.version)), files)
    return files


def _with_free_number(project: Project, candidate: Candidate) -> Candidate:
    """Renumber a candidate whose number another one has in the archive, as each that is made by hand is number 1."""
    taken = versions.archived_numbers(project, candidate.name)
    for number in (candidate.version, *taken[-1:]):  # the last may be this one, from a run that was killed
        renumbered = replace(candidate, version=number)
        archived = read_dir(project.tree, versions.archive_dir(candidate.name, number))
        if not archived or archived == candidate_files(renumbered):
            return renumbered
    return replace(candidate, version=taken[-1] + 1)


def _next_version(project: Project, name: str, previous: Candidate | None) -> int:
    adopted = [version.number for version in versions.adopted_versions(project, name)]
    return max([*adopted, *versions.archived_numbers(project, name), previous.version if previous else 0]) + 1


def _starting_point(project: Project, name: str) -> tuple[Skill | None, str | None]:
    """Return a skill and the commit that it stems from, which is an older one in a work tree that lags behind."""
    tip = project.default_commit()
    if edited := edited_skill(project, name):
        return edited, project.git.fork_point(tip) if tip else None
    return _skill_at(project, name, tip), tip


def _base_at(project: Project, name: str, commit: str | None) -> Base | None:
    skill = _skill_at(project, name, commit)
    return Base(versions.adopted_versions(project, name, commit)[-1].number, skill.digest) if skill else None


def _skill_at(project: Project, name: str, commit: str | None) -> Skill | None:
    return read_skill(project.git.at(commit), project.settings.skill_dir(name)) if commit else None
