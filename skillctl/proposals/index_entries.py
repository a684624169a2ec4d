"""Keep the list of skills in AGENTS.md current within a proposal, clear of the other open ones."""

import os
import posixpath
from contextlib import suppress

from skillctl._core.errors import BadInput
from skillctl._core.filetree import File, Kind, Tree
from skillctl._core.layout import SKILL_MD, stays_inside
from skillctl._core.repository import Project
from skillctl._core.text import digest
from skillctl.proposals import branches
from skillctl.skills import agent_index
from skillctl.skills.agent_index import AGENTS_MD, SLOTS


def index_changes(project: Project, name: str, changes: branches.Changes, base: str) -> dict[str, File]:
    """Return the change to AGENTS.md that goes with a proposal's changes, if the repository keeps the list."""
    adopted = project.git.at(base)
    path = _index_path(adopted)
    before = text = _read(adopted, path)
    if not agent_index.has_index(before):
        return {}
    for changed, file in changes.items():
        directory, file_name = posixpath.split(changed)
        if file_name != SKILL_MD or directory != project.settings.skill_dir(posixpath.basename(directory)):
            continue
        description = agent_index.offered_description(file.data) if file else ""
        if directory in agent_index.listed_directories(text):
            text = agent_index.with_entry(text, directory, description)
        elif agent_index.is_for_everyone(posixpath.dirname(directory), project.settings.skills_dir):
            text = agent_index.with_entry(text, directory, description, _free_slot(project, name, path, before))
    return {path: File(text.encode(errors="surrogateescape"), adopted.list(path)[path])} if text != before else {}


def _free_slot(project: Project, name: str, path: str, adopted: str) -> int:
    """Choose the slot that this proposal had before, or else one that no other open proposal has."""
    listed = set(agent_index.listed_directories(adopted))
    taken = {}
    for other, tip in branches.unmerged_branches(project).items():
        if (directory := project.settings.skill_dir(other)) not in listed:
            with suppress(BadInput):  # a list that is broken on that branch is that proposal's trouble
                taken[other] = agent_index.slot_of(_read(project.git.at(tip), path), directory)
    # By the name, so that two proposals which are sent at the same moment seldom choose alike.
    order = sorted(SLOTS, key=lambda slot: digest(f"{name} {slot}"))
    return taken.get(name) or next((slot for slot in order if slot not in taken.values()), order[0])


def _index_path(tree: Tree) -> str:
    """Return the file that holds the list. AGENTS.md is often a symlink to CLAUDE.md."""
    if tree.list(AGENTS_MD).get(AGENTS_MD) is not Kind.LINK:
        return AGENTS_MD
    target = posixpath.normpath(os.fsdecode(tree.read(AGENTS_MD)))
    return target if stays_inside(target) else AGENTS_MD


def _read(tree: Tree, path: str) -> str:
    return tree.read(path).decode(errors="surrogateescape") if path in tree.list(path) else ""
