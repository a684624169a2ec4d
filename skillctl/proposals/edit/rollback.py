"""Going back to an earlier version of a skill, or to none."""

from skillctl._core.errors import SkillctlError
from skillctl._core.repository import Project
from skillctl.proposals.candidate_format import Candidate
from skillctl.proposals.candidates import discard_candidate, load_candidate, save_candidate, unknown_skill
from skillctl.proposals.versions import all_versions, read_version
from skillctl.skills.skill import read_skill


def rollback(project: Project, name: str, number: int, *, unproposed: bool = False) -> Candidate:
    """Restore version `number` as the next one. Where an adopted and a local one share it, `unproposed` chooses."""
    with project.locked():
        versions = all_versions(project, name)
        found = [version for version in versions if version.number == number and not (unproposed and version.commit)]
        skill = read_version(project, name, found[0]) if found else None
        if skill is None:
            shallow = project.git.ask("rev-parse", "--is-shallow-repository") == "true"
            remedy = "This clone is shallow: `git fetch --unshallow`." if shallow else f"See `skillctl log {name}`."
            raise SkillctlError(f"{name} has no version {number} to restore", remedy)
        return save_candidate(project, name, skill, made_by="rollback", note=f"Restored version {number}")


def rollback_to_commit(project: Project, name: str, revision: str) -> Candidate:
    """Restore the skill from a commit as the next version, which reaches states whose number was used again."""
    commit, directory = project.git.commit_of(revision), project.settings.skill_dir(name)
    skill = read_skill(project.git.at(commit), directory)
    if skill is None:
        raise SkillctlError(
            f"commit {commit[:8]} has no skill in {directory} to restore", f"See `skillctl log {name}`."
        )
    return save_candidate(project, name, skill, made_by="rollback", note=f"Restored commit {commit[:8]}")


def retire(project: Project, name: str) -> Candidate | None:
    """Make a candidate that removes the skill; None if there was only a candidate, which is then discarded."""
    with project.locked():
        if read_skill(project.default_tree(), project.settings.skill_dir(name)):
            return save_candidate(project, name, None, made_by="retire", note="Retired", redo=True)
        if load_candidate(project, name) is None:
            raise unknown_skill(project, name)
        discard_candidate(project, name)
        return None
