"""Edits that a host records as a diff: a unified one, or the `*** Begin Patch` format of OpenAI's models."""

import os
import re
from collections.abc import Iterator

from skillctl._core.text import lines_of
from skillctl.skills.hosts.logs.events import Edit, Replacement

_HUNK = re.compile(r"^@@(?: -(\d{1,9}))?.*\n", re.MULTILINE)
_FILE = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.*)\n(?:\*\*\* Move to: (.*)\n)?", re.MULTILINE)


def replacements_in(diff: str) -> tuple[Replacement, ...]:
    """Turn each hunk into one replacement, with its context on both sides."""
    pieces = _HUNK.split(diff)[1:]
    hunks = zip(pieces[::2], pieces[1::2], strict=True)
    return tuple(Replacement(_side(body, "-"), _side(body, "+"), line=int(line or 1) - 1) for line, body in hunks)


def edits_in_patch(patch: str, cwd: str, time: float) -> Iterator[Edit]:
    _, *pieces = _FILE.split(patch)
    for action, name, moved_to, body in zip(*(pieces[field::4] for field in range(4)), strict=True):
        path = absolute(name.strip(), cwd)
        if action == "Add":
            yield Edit(time, path, after=_side(body, "+"))
        elif action == "Update":
            replacements = replacements_in(body if body.startswith("@@") else f"@@\n{body}")
            target = absolute(moved_to.strip(), cwd) if moved_to else path
            yield Edit(time, target, replacements, old_path=path if moved_to else None)


def absolute(path: str, cwd: str) -> str:
    return os.path.join(cwd, path)  # noqa: PTH118 - a log's paths stay text until they are known to be ours


def _side(hunk: str, sign: str) -> str:
    lines = lines_of(hunk)
    return "".join(
        (line[1:] or "\n").removesuffix("\n" if following.startswith("\\") else "")
        for line, following in zip(lines, [*lines[1:], ""], strict=False)
        if line[0] in (sign, " ", "\n")
    )
