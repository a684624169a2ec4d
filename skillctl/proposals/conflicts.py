"""The conflicts that `update` leaves in a candidate, which are never proposed."""

import re

from skillctl._core.errors import BadInput
from skillctl.skills.package import DERIVED
from skillctl.skills.skill import Skill

OURS, THEIRS = "ours", "upstream"
THEIR_COPY = ".upstream-conflict"
"""Ends the name of upstream's version of a file that can't hold conflict markers."""

_MARKER = re.compile(rf"^(?:<{{7}} {OURS}|>{{7}} {THEIRS})\r?$".encode(), re.MULTILINE)
_CONFLICT = re.compile(rf"^<{{7}} {OURS}.*?^>{{7}} {THEIRS}".encode(), re.MULTILINE | re.DOTALL)


def conflict_excerpts(skill: Skill, path: str) -> str:
    """Quote a file's conflicts with both their sides."""
    if f"{path}{THEIR_COPY}" in skill.files:
        return f"Both sides changed it. Upstream's version is in {path}{THEIR_COPY}."
    return b"\n".join(_CONFLICT.findall(skill.files[path].data)).decode(errors="replace")


def refuse_conflicts(skill: Skill) -> None:
    for path, file in sorted(skill.files.items()):
        if path.endswith(THEIR_COPY):
            remedy = f"Take from it what you want into {path.removesuffix(THEIR_COPY)}, and delete it."
            raise BadInput(skill.path_of(path), 1, "this is upstream's side of a conflict", remedy)
        if not (skill.is_package and path in DERIVED) and (marker := _MARKER.search(file.data)):
            line = file.data.count(b"\n", 0, marker.start()) + 1
            raise BadInput(skill.path_of(path), line, "a conflict with upstream is unresolved", "Edit out the markers.")
