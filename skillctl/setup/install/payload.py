"""The files of a skill that a copy carries: the whole of it or one track, and never evidence."""

import os
import posixpath
from dataclasses import dataclass

from skillctl._core import layout
from skillctl._core.errors import BadInput
from skillctl._core.filetree import File, Kind
from skillctl._core.layout import INSTALL_RECORD
from skillctl.skills.package import (
    DERIVED,
    DOT_SKILL_PRIVATE_DIRS,
    PERSONA_SKILL,
    SOURCES,
    WORK_SKILL,
    is_dot_skill,
    track_name,
)
from skillctl.skills.skill import SKILL_MD, Skill

TRACKS = {"work": WORK_SKILL, "persona": PERSONA_SKILL}
# Other tools keep cases, with their answers, inside a skill, where an agent could read them.
_EVIDENCE = ("evals/", "holdouts/", "receipts/")


@dataclass(frozen=True)
class Payload:
    """The files of one copy, and what they were taken from."""

    name: str
    """The directory's name, which is also the one that its SKILL.md declares."""
    skill: str
    track: str | None
    is_candidate: bool
    files: dict[str, File]
    lost_links: list[str]
    """Symlinks that lead out of the skill, which no copy could follow."""


def payload_of(skill: Skill, track: str | None, *, is_candidate: bool) -> Payload:
    """Select the files to copy for a skill, or for one of its tracks."""
    private = _EVIDENCE + DOT_SKILL_PRIVATE_DIRS if is_dot_skill(skill) else _EVIDENCE
    files = {
        path: file for path, file in skill.files.items() if not path.startswith(private) and path != INSTALL_RECORD
    }
    for path in (f"{skill.name}/{file}" for file in files):
        if os.fsencode(path).decode(errors="replace") != path:
            raise BadInput(path, 1, "the name is not UTF-8, so its copy can't be recorded", "Rename it.")
    lost = [path for path, file in files.items() if file.kind is Kind.LINK and not _stays_inside(path, file)]
    files = {path: file for path, file in files.items() if path not in lost}
    if track is None:
        return Payload(skill.name, skill.name, None, is_candidate, files, lost)
    entry = files[TRACKS[track]]
    resources = {path: file for path, file in files.items() if path not in (*SOURCES, *DERIVED)}
    if track == "persona":  # scripts and references serve the work, unless the persona names them
        resources = {path: file for path, file in resources.items() if os.fsencode(path) in entry.data}
    return Payload(track_name(skill.name, track), skill.name, track, is_candidate, {SKILL_MD: entry, **resources}, lost)


def _stays_inside(path: str, link: File) -> bool:
    return layout.stays_inside(posixpath.normpath(posixpath.join(posixpath.dirname(path), os.fsdecode(link.data))))
