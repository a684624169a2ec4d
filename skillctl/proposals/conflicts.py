"""The conflicts that `update` leaves in a candidate, which are never proposed."""

import re

from skillctl._core.errors import BadInput
from skillctl.skills.package import DERIVED
from skillctl.skills.skill import Skill

OURS, THEIRS = "ours", "upstream"
THEIR_COPY = ".upstream-conflict"
"""Ends the name of upstream's version of a file that can't hold conflict markers."""

_DELETED: dict[str | None, str] = {
    OURS: "You deleted this file, and upstream changed it.",
    THEIRS: "Upstream deleted this file, and you changed it.",
}
_MARKER = re.compile(rf"^(?:<{{7}} {OURS}|>{{7}} {THEIRS})\r?$".encode(), re.MULTILINE)
_CONFLICT = re.compile(rf"^<{{7}} {OURS}.*?^>{{7}} {THEIRS}".encode(), re.MULTILINE | re.DOTALL)


def conflict_excerpts(skill: Skill, path: str, deleted_by: str | None) -> str:
    """Quote a file's conflicts with both their sides, or say which side deleted it."""
    cause = _DELETED.get(deleted_by, "Both sides changed it.")
    if f"{path}{THEIR_COPY}" in skill.files:
        return f"{cause} Upstream's side is in {path}{THEIR_COPY}."
    if deleted_by:
        return f"{cause} Delete it, or take out the markers to keep it."
    return b"\n".join(_CONFLICT.findall(skill.files[path].data)).decode(errors="replace")


def refuse_conflicts(skill: Skill) -> None:
    for path, file in sorted(skill.files.items()):
        if path.endswith(THEIR_COPY):
            remedy = f"Take from it what you want into {path.removesuffix(THEIR_COPY)}, and delete it."
            raise BadInput(skill.path_of(path), 1, "this is upstream's side of a conflict", remedy)
        if not (skill.is_package and path in DERIVED) and (marker := _MARKER.search(file.data)):
            line = file.data.count(b"\n", 0, marker.start()) + 1
            raise BadInput(skill.path_of(path), line, "a conflict with upstream is unresolved", "Edit out the markers.")
