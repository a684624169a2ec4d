"""`new --from URL@REF`: a skill of another repository as a candidate. Nothing of it is run."""

import os
from pathlib import Path

from skillctl._core.errors import Refused, SkillctlError
from skillctl._core.findings import Finding, exit_code
from skillctl._core.repository import Project
from skillctl.proposals.candidate_format import Candidate
from skillctl.proposals.candidates import current_skill, save_candidate
from skillctl.proposals.edit.foreign_rules import judged_here
from skillctl.proposals.edit.new import as_ours, check_description
from skillctl.proposals.upstream.fetch import choose_path, fetch_skill, require_tree
from skillctl.proposals.upstream.remote import open_remote, split_source
from skillctl.proposals.upstream.repair import checked
from skillctl.skills.installers import Installers
from skillctl.skills.pin import PIN, Pin


def import_upstream(
    project: Project, name: str, source: str, path: str | None, description: str | None
) -> tuple[Candidate, Pin, list[Finding]]:
    """Import a skill that passes `screen` and `check`. Also returns its pin, and the warnings."""
    check_description(description)
    _require_free_name(project, name)
    url, wanted = split_source(source)
    if Path(url).is_dir() and not Path(url).is_absolute():  # a pin is read from the repository's root
        url = Path(os.path.relpath(url, project.root)).as_posix()
    with open_remote(project, url) as remote:
        ref = remote.resolve(wanted)
        directory = choose_path(require_tree(remote, ref), remote.url, name, path)
        skill, pin = fetch_skill(project, remote, ref, directory, name)
    given = judged_here(project, as_ours(project, skill, description)[0])
    skill, findings = checked(project, given)
    if exit_code(findings):
        refusal = Refused(findings)
        refusal.remedy = "Have upstream mend it, give a --description of your own, or lower the rule in the settings."
        raise refusal
    note = f"Imported from {pin}" + ("" if skill.digest == given.digest else ", with the repairs of `check --fix`")
    return save_candidate(project, name, skill, made_by="new", note=note), pin, findings


def _require_free_name(project: Project, name: str) -> None:
    if command := Installers(project.tree).update_command(project.settings.skill_dir(name)):
        raise SkillctlError(f"another tool installed {name}", f"`{command}` updates it. Or choose another name.")
    skill = current_skill(project, name)
    if skill and PIN in skill.files:
        remedy = f"`skillctl update {name}` keeps your edits, and takes --to REF or --to URL@REF."
        raise SkillctlError(f"{name} is imported already", remedy)
