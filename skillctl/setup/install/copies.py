"""Copies of skills outside the skills directory.

Each copy holds its own record, so the two are written in one step, and several repositories can share a directory.
"""

import hashlib
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from skillctl._core import records
from skillctl._core.diffs import unified_diff
from skillctl._core.errors import BadInput
from skillctl._core.filetree import DiskTree, File, Files, read_dir
from skillctl._core.layout import INSTALL_RECORD
from skillctl.setup.install.payload import Payload
from skillctl.setup.install.plan import Action, Step

_FORMAT = 1


@dataclass(frozen=True)
class Installed:
    """The install record of a copy."""

    repository: str
    skill: str
    track: str | None
    is_candidate: bool
    digests: dict[str, str]


def plan_copies(
    directory: Path,
    repository: str,
    wanted: Sequence[Payload],
    is_unwanted: Callable[[Installed], bool],
    *,
    force: bool,
) -> Iterator[Step]:
    """Plan the steps that add or update the wanted copies in a directory, and remove the unwanted ones."""
    for payload in wanted:
        yield _copy_step(directory / payload.name, repository, payload, force=force)
    names = {payload.name for payload in wanted}
    for path in sorted(directory.glob("[!.]*")):
        installed = None if path.name in names else read_record(path)
        if installed and installed.repository == repository and is_unwanted(installed):
            changed = _changed_files(installed, read_copy(path))
            action = Action.EDITED if changed and not force else Action.REMOVE
            yield Step(action, path.name, path, difference="".join(f"changed: {file}\n" for file in changed))


def edited_files(path: Path) -> dict[str, File]:
    """Return the files of a copy that are not as they were installed."""
    installed = read_record(path)
    present = read_copy(path) if installed else {}
    return {file: present[file] for file in _changed_files(installed, present) if file in present} if installed else {}


def holds_copies(directory: Path, repository: str) -> bool:
    """Whether a directory has a copy that was installed from this repository."""
    found = map(read_record, directory.glob("[!.]*"))
    return any(installed and installed.repository == repository for installed in found)


def _copy_step(path: Path, repository: str, payload: Payload, *, force: bool) -> Step:
    record = Installed(repository, payload.skill, payload.track, payload.is_candidate, _digests(payload.files))
    step = Step(Action.ADD, payload.name, path, files={**payload.files, INSTALL_RECORD: File(_dump_record(record))})
    if not path.exists() and not path.is_symlink():
        return step
    installed = read_record(path, is_needed=True)
    if installed is None:
        return replace(step, action=Action.FOREIGN)
    if installed.repository != repository and not force:
        return replace(step, action=Action.FOREIGN, difference=f"installed from {installed.repository}\n")
    present = read_copy(path)
    # Windows has no executable bit to compare.
    if present == payload.files or (sys.platform == "win32" and _digests(present) == record.digests):
        return replace(step, action=Action.CURRENT if installed == record else Action.UPDATE)
    if changed := _changed_files(installed, present):
        difference = "".join(_difference(file, payload.files, present) for file in changed)
        return replace(step, action=Action.UPDATE if force else Action.EDITED, difference=difference)
    return replace(step, action=Action.UPDATE)


def read_copy(path: Path) -> dict[str, File]:
    """Read a copy's files, without its install record."""
    return {name: file for name, file in read_dir(DiskTree(path), "").items() if name != INSTALL_RECORD}


def _changed_files(installed: Installed, present: Files) -> list[str]:
    now = _digests(present)
    return sorted(
        file for file in now.keys() | installed.digests.keys() if now.get(file) != installed.digests.get(file)
    )


def _digests(files: Files) -> dict[str, str]:
    """Hash the exact bytes. A copy is no checkout, so only an edit changes its line endings."""
    return {path: hashlib.sha256(file.data).hexdigest() for path, file in sorted(files.items())}


def _difference(file: str, ours: Files, present: Files) -> str:
    old, new = (files[file].data if file in files else b"" for files in (ours, present))
    if b"\0" in old + new or old.splitlines() == new.splitlines():
        return f"changed: {file}\n"
    before, after = old.decode(errors="replace"), new.decode(errors="replace")
    return unified_diff(before, after, f"repository/{file}", f"installed/{file}") or f"changed: {file}\n"


def read_record(path: Path, *, is_needed: bool = False) -> Installed | None:
    """Read a copy's install record. Return None if it is missing or damaged, so that the copy is left alone."""
    if path.is_symlink() or not (path / INSTALL_RECORD).is_file():
        return None
    try:
        record = records.parse(DiskTree(path).read(INSTALL_RECORD), str(path / INSTALL_RECORD))
    except BadInput:
        return None
    try:
        data = records.validate(record, "install").data
    except BadInput:
        if is_needed and record.data.get("format", _FORMAT) != _FORMAT:  # a later release's, which the user must hear
            raise
        return None
    return Installed(data["repository"], data["skill"], data["track"], data["candidate"], data["files"])


def _dump_record(record: Installed) -> bytes:
    return records.dump_json(
        {
            "format": _FORMAT,
            "repository": record.repository,
            "skill": record.skill,
            "track": record.track,
            "candidate": record.is_candidate,
            "files": record.digests,
        }
    )
