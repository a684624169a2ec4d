"""Merging upstream's changes to a skill with our own, file by file."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from skillctl._core.filetree import File, Files
from skillctl._core.records import dump_json
from skillctl._core.text import digest
from skillctl.proposals.conflicts import OURS, THEIR_COPY, THEIRS
from skillctl.proposals.three_way_merge import merge_text, with_conflict_markers
from skillctl.skills.skill import META

_MISSING = object()


@dataclass(frozen=True)
class MergedFiles:
    files: Files
    conflicts: list[str]
    """The files with conflict markers, or with upstream's version beside them."""
    deleted_by: Mapping[str, str]
    """The side that deleted one of those files, where the other side changed it."""


def merge_files(base: Files, ours: Files, theirs: Files, renames: Mapping[str, str]) -> MergedFiles:
    """Merge three ways. Our edits to a file that upstream renamed move with it."""
    moved = {old: new for old, new in renames.items() if old not in theirs and new not in ours}
    base, ours = ({moved.get(path, path): file for path, file in files.items()} for files in (base, ours))
    merged: dict[str, File | None] = {}
    conflicts, deleted_by = [], {}
    for path in sorted({*base, *ours, *theirs}):
        sides = base.get(path), ours.get(path), theirs.get(path)
        is_clean, merged[path] = _merged(path, *sides)
        if not is_clean:
            conflicts.append(path)
            merged |= _conflicted(path, *sides)
            if path not in ours or path not in theirs:
                deleted_by[path] = THEIRS if path in ours else OURS
    return MergedFiles({path: file for path, file in merged.items() if file}, conflicts, deleted_by)


def _merged(path: str, base: File | None, ours: File | None, theirs: File | None) -> tuple[bool, File | None]:
    if _is_same(ours, base):
        return True, theirs
    if _is_same(theirs, base) or _is_same(ours, theirs):
        return True, ours
    if not (base and ours and theirs):
        return False, None
    data = (_merge_keys if path == META else merge_text)(base.data, ours.data, theirs.data)
    return (False, None) if data is None else (True, File(data, theirs.kind if ours.kind is base.kind else ours.kind))


def _merge_keys(base: bytes, ours: bytes, theirs: bytes) -> bytes | None:
    """Merge meta.json by key, since neighbouring lines of it would clash."""
    old, mine, other = map(json.loads, (base, ours, theirs))
    merged = {}
    for key in {**mine, **other}:
        was, here, there = (side.get(key, _MISSING) for side in (old, mine, other))
        if here not in (was, there) and there != was and key not in ("origin", "evidence"):
            return None
        merged[key] = there if here == was else here
    return dump_json({key: value for key, value in merged.items() if value is not _MISSING})


def _conflicted(path: str, base: File | None, ours: File | None, theirs: File | None) -> dict[str, File | None]:
    texts = [file.data if file else b"" for file in (base, ours, theirs)]
    if path == META or any(b"\0" in text for text in texts):  # markers would make these unreadable
        return {path: ours, f"{path}{THEIR_COPY}": theirs or File(b"Upstream removed this file.\n")}
    kept = ours or theirs
    assert kept is not None
    return {path: File(with_conflict_markers(*texts), kept.kind)}


def _is_same(one: File | None, other: File | None) -> bool:
    return (one and digest(one.data)) == (other and digest(other.data))
