"""Proposals as files, so that the job which judges needs no write token, and the job which has one runs no skill."""

import base64
import binascii
from pathlib import Path

from skillctl._core import layout, records
from skillctl._core.atomic import write_file
from skillctl._core.errors import SkillctlError
from skillctl._core.filetree import File, Kind
from skillctl._core.records import Record
from skillctl._core.repository import Project
from skillctl.proposals import branches
from skillctl.proposals.adoption import evidence_dirs
from skillctl.proposals.backups import back_up_files
from skillctl.proposals.propose.gather import host_dirs
from skillctl.proposals.pull_requests import Proposal
from skillctl.skills.hosts.symlinks import link_to


def save_proposal(project: Project, directory: Path, proposal: Proposal, base: str) -> None:
    changes = {
        path: {"mode": file.kind.value, "base64": base64.b64encode(file.data).decode()} if file else None
        for path, file in proposal.changes.items()
    }
    words = {"name": proposal.name, "title": proposal.title, "body": proposal.body, "draft": proposal.draft}
    record = {"format": 1, **words, "base": base, "changes": changes}
    target, data = directory / f"{proposal.name}.json", records.dump_json(record)
    if target.is_file() and (old := target.read_bytes()) != data:
        back_up_files(project, proposal.name, {target.name: File(old)})
    write_file(target, data)


def load_proposal(project: Project, file: Path, base: str) -> Proposal:
    """Read a saved proposal. It is untrusted: it may change only one skill, its evidence and its symlinks."""
    record = records.load(file.read_bytes(), str(file), "proposal")
    name = layout.checked_name(record.data["name"])
    directory = project.settings.skill_dir(name)
    places = (directory, *evidence_dirs(name))
    links = {f"{host}/{name}" for host in host_dirs()} - {directory}
    changes = {path: _file(record, path) for path in record.data["changes"]}
    for path, content in changes.items():
        is_own_link = path in links and content in (None, link_to(directory, path))
        if not is_own_link and not any(path.startswith(f"{place}/") for place in places):
            raise record.error(f"{path} is no part of {name}", "Make the proposal again.", "changes", path)

    since = branches.changed_paths(project.git, project.git.commit_of(record.data["base"]), base)
    if any(layout.is_under(path, directory) or path in changes for path in since):
        raise SkillctlError(f"{name} has changed on {project.default_branch} since it was judged", "Judge it again.")
    return Proposal(name, record.data["title"], record.data["body"], changes, record.data["draft"])


def _file(record: Record, path: str) -> File | None:
    entry = record.data["changes"][path]
    try:
        return File(base64.b64decode(entry["base64"]), Kind(entry["mode"])) if entry else None
    except binascii.Error:
        raise record.error(f"the content of {path} is cut off", "Make the proposal again.", "changes", path) from None
