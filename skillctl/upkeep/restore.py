"""Going back to an earlier version of a skill, or to none."""

from skillctl.base.errors import SkillctlError
from skillctl.lifecycle.candidate import Candidate
from skillctl.lifecycle.candidates import (
    discard_candidate,
    load_candidate,
    save_candidate,
    unknown_skill,
)
from skillctl.lifecycle.versions import adopted_versions, local_versions, read_version
from skillctl.outside.project import Project
from skillctl.skills.skill import read_skill


def rollback(project: Project, name: str, number: int, *, unproposed: bool = False) -> Candidate:
    """Version `number` again, as the next version. Where an adopted and a local one share it, `unproposed` chooses."""
    with project.locked():
        versions = [*(() if unproposed else adopted_versions(project, name)), *local_versions(project, name)]
        found = next((version for version in versions if version.number == number), None)
        skill = read_version(project, name, found) if found else None
        if skill is None:
            shallow = project.git.ask("rev-parse", "--is-shallow-repository") == "true"
            remedy = "This clone is shallow: `git fetch --unshallow`." if shallow else f"See `skillctl log {name}`."
            raise SkillctlError(f"{name} has no version {number} to restore", remedy)
        return save_candidate(project, name, skill, made_by="rollback", note=f"Restored version {number}")


def retire(project: Project, name: str) -> Candidate | None:
    """A candidate that removes the skill; None if there was only a candidate, which is then discarded."""
    with project.locked():
        if read_skill(project.default_tree(), project.settings.skill_folder(name)):
            return save_candidate(project, name, None, made_by="retire", note="Retired", redo=True)
        if load_candidate(project, name) is None:
            raise unknown_skill(project, name)
        discard_candidate(project, name)
        return None
