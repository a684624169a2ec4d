"""Getting text back out of the store: every file, one skill, or one macro."""

import posixpath
from collections.abc import Iterator
from pathlib import Path

from skillctl._core import layout
from skillctl._core.atomic import back_up
from skillctl._core.errors import SkillctlError, WrongUsage
from skillctl._core.filetree import File
from skillctl._core.progress import Progress, silent
from skillctl._core.text import counted
from skillctl.library.compress.levels import Level, render_macro
from skillctl.library.database import Database, Totals
from skillctl.library.macro import Macro
from skillctl.library.sources import SKILL_MD
from skillctl.library.store import Store


def expand_all(
    store: Store, out: Path, *, force: bool = False, progress: Progress = silent
) -> tuple[Totals, Path | None]:
    """Write every SKILL.md below `out`, byte for byte, from the database alone.

    Also returns the backup of the files that `force` overwrote, if any.
    """
    with store.opened() as database:
        database.connection.execute("BEGIN")  # one state of the store, whatever is built meanwhile
        totals = database.totals()
        # This first pass also proves every checksum, so that a damaged store writes nothing.
        differing = [path for path, data in _files(database, out) if path.exists() and path.read_bytes() != data]
        if differing and not force:
            message = f"this would overwrite {counted(len(differing), 'file')} with other content, first {differing[0]}"
            raise SkillctlError(message, "Name an empty directory, or add --force.")
        kept = _back_up(out, differing) if differing else None
        out.mkdir(parents=True, exist_ok=True)
        for path, data in progress(_files(database, out), "Expanding", totals.skills):
            _write(path, data)
    return totals, kept


def expand_one(database: Database, macro: str | None, skill: str | None, level: Level) -> str:
    """Expand a whole skill; a macro with markers in its slots; or, given both, the macro as that skill has it."""
    skill = None if skill is None else find_skill(database, skill)
    if macro is None:
        if skill is None:
            raise WrongUsage("there is nothing to expand", "Name a macro, a skill, or both.")
        return database.skill(skill).data.decode(errors="replace")
    found = find_macro(database, macro)
    if skill is None:
        return render_macro(found, level)
    use = next((use for use in database.skill(skill).uses if use.macro == found.id), None)
    if use is None:
        raise SkillctlError(
            f"{skill} does not use macro {found.id}", f"`skillctl macro show {found.id}` says who does."
        )
    return render_macro(found, level, use.values)


def find_skill(database: Database, given: str) -> str:
    """Find a skill by its directory, the path of its SKILL.md, or a name that only it has."""
    wanted = posixpath.normpath(given.removesuffix(SKILL_MD))
    if database.has_skill(wanted):
        return wanted
    matching = [directory for directory in database.stamps() if directory.endswith(f"/{wanted}")]
    if len(matching) != 1:
        problem = f"{len(matching)} skills are called {given!r}" if matching else f"the library has no skill {given!r}"
        raise SkillctlError(problem, "Name its directory as `ranking` does.")
    return matching[0]


def find_macro(database: Database, start: str) -> Macro:
    """Find a macro by its id, or the start of it."""
    wanted = start.strip().lower()
    matching = [identity for identity in database.macro_ids() if wanted and identity.startswith(wanted)]
    if len(matching) != 1:
        problem = f"{len(matching)} macros start with {start!r}" if matching else f"there is no macro {start!r}"
        raise SkillctlError(problem, "`skillctl macro list` gives their ids.")
    return database.macro(matching[0])


def _back_up(out: Path, paths: list[Path]) -> Path:
    from platformdirs import user_state_path

    files = {path.relative_to(out).as_posix(): File(path.read_bytes()) for path in paths}
    return back_up(user_state_path("skillctl") / "overwritten" / "_expand", files)  # there may be no repository


def _write(path: Path, data: bytes) -> None:
    """Write a file atomically. Unlike `write_file` it doesn't sync, which would take minutes for a library."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.skillctl-new")
    try:
        draft.unlink(missing_ok=True)
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _files(database: Database, out: Path) -> Iterator[tuple[Path, bytes]]:
    for directory in database.stamps():
        # A store may come from someone else.
        if ".git" in directory.lower().split("/"):
            raise SkillctlError(f"the store names a file in git's own directory: {directory}", "Build it again.")
        yield layout.inside(out, f"{directory}/{SKILL_MD}"), database.skill(directory).data
