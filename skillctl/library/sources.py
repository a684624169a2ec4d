"""Finding and reading the SKILL.md files below a directory, at any depth."""

import io
import os
import posixpath
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from skillctl._core import layout, limits
from skillctl._core.discovery import SkillDirs
from skillctl._core.findings import Finding, Severity
from skillctl._core.text import BOM, digest, plain

SKILL_MD = layout.SKILL_MD
_SKIPPED = frozenset({".git", ".venv", "node_modules", "__pycache__"})
_PRIVATE = tuple(f"/{directory}" for directory in layout.PRIVATE)
_AND = " + "
_CLOCK_TICK_NS = 20_000_000


@dataclass(frozen=True)
class SourceListing:
    stamps: dict[str, str] = field(default_factory=dict)
    """By the skill's directory, relative to the root; the root itself is `.`."""
    directory_stamps: dict[str, str] = field(default_factory=dict)
    """Stamps of the directories that hold skills, by absolute path. They change when a skill comes or goes."""
    warnings: list[Finding] = field(default_factory=list)


@dataclass(frozen=True)
class Encoding:
    """What an editor added to a text. It is set aside, so that copies match however they were saved."""

    bom: bool = False
    crlf: bool = False

    def restore(self, text: str) -> bytes:
        saved = text.replace("\n", "\r\n") if self.crlf else text
        return (BOM + saved if self.bom else saved).encode(errors="surrogateescape")


def decode(data: bytes) -> tuple[str, Encoding]:
    """Decode any bytes as text from which the encoding restores exactly them."""
    saved = data.decode(errors="surrogateescape")
    encoding = Encoding(saved.startswith(BOM), b"\r" in data and "\r\n" in saved)
    if not (encoding.bom or encoding.crlf):
        return saved, encoding
    if encoding.restore(text := plain(saved)) == data:
        return text, encoding
    return saved.removeprefix(BOM), Encoding(encoding.bom)  # its line endings are mixed


def scan(root: Path) -> SourceListing:
    listing = SourceListing()
    if root.is_dir():
        _visit(str(root), ".", 0, listing)
    return listing


def library_root(skills: SkillDirs) -> str:
    """Return the base of a repository's library ids: the one skills directory, or else the root."""
    parents = {skills.parents[directory] for directory in outside_skills_dir(skills)}
    parents |= {skills.skills_dir}.intersection(skills.parents.values())
    return parents.pop() if len(parents) == 1 else "" if parents else skills.skills_dir


def outside_skills_dir(skills: SkillDirs) -> list[str]:
    """List the other skills of a repository's library. One name in the directories of several hosts is one skill."""
    directories = [""] if "" in skills.parents else []
    for first, *others in skills.namesakes.values():
        directories += [first, *(other for other in others if skills.parents[other] not in layout.USUAL_SKILLS_DIRS)]
    return [directory for directory in directories if not layout.is_under(directory, skills.skills_dir)]


def scan_repository(repository: Path, skills: SkillDirs) -> SourceListing:
    """List all that is in `skills_dir`, and the repository's other skills."""
    listing, root = SourceListing(), library_root(skills)
    if layout.is_under(skills.skills_dir, root) and (own := layout.inside(repository, skills.skills_dir)).is_dir():
        _visit(str(own.resolve()), _relative(skills.skills_dir, root), int(root != skills.skills_dir), listing)
    others = {repository / directory: directory for directory in outside_skills_dir(skills)}
    for path, directory in others.items():
        if (path / SKILL_MD).is_symlink():
            listing.warnings.append(_symlink_left_out(str(path / SKILL_MD)))
        else:
            _add(str(path / SKILL_MD), _relative(directory, root), listing)
            listing.directory_stamps[str(path.parent)] = stamp(path.parent)
    listing.warnings[:] = [found for found in listing.warnings if Path(os.path.realpath(found.path)) not in others]
    return listing


def _relative(directory: str, root: str) -> str:
    return posixpath.relpath(f"/{directory}", f"/{root}")


def stamp(path: str | Path) -> str:
    """Return a stamp that changes whenever the file does, even if its size and modification time are put back."""
    try:
        status = os.lstat(path)
    except OSError:
        return "absent"
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def skill_stamp(directory: str | Path, *, is_alone: bool = False) -> str:
    """Return the stamp of a SKILL.md, followed by a digest of those of the other Markdown files below its directory."""
    own = stamp(f"{directory}/{SKILL_MD}")
    others = [] if is_alone else [stamp(path) for path in _markdown_below(str(directory))]
    return f"{own}{_AND}{digest(os.fsencode(' '.join(others)))[:16]}" if others else own


def has_references(skill_stamp: str) -> bool:
    return _AND in skill_stamp


def references_stamp(skill_stamp: str) -> str:
    return skill_stamp.partition(_AND)[2]


def read(root: Path, directory: str, listed: str) -> tuple[bytes, str]:
    """Return a skill's bytes, and the stamp under which they may be trusted."""
    with io.FileIO(f"{root}/{directory}/{SKILL_MD}") as stream:
        # A second write within one tick of the file system's clock would leave the stamp as it is.
        status = os.fstat(stream.fileno())
        is_settled = time.time_ns() - status.st_ctime_ns > _CLOCK_TICK_NS
        return stream.read(min(status.st_size, limits.FILE_BYTES) + 1), listed if is_settled else ""


def _markdown_below(top: str) -> Iterator[str]:
    for directory, children, names in os.walk(top):
        is_another_skill = directory != top and SKILL_MD in names
        children[:] = [] if is_another_skill else sorted(c for c in children if c not in _SKIPPED and c[0] != ".")
        yield from (f"{directory}/{name}" for name in sorted(names) if name.endswith(".md") and name != SKILL_MD)


def left_out(path: str, reason: str, remedy: str) -> Finding:
    return Finding("left-out", Severity.WARNING, path, 1, f"left out of the library: {reason}", remedy)


def _symlink_left_out(path: str) -> Finding:
    return left_out(path, "it is a link", "Point --skills at the real directory.")


def _visit(path: str, directory: str, depth: int, listing: SourceListing) -> None:
    try:
        with os.scandir(path) as found:
            entries = list(found)
    except OSError as error:
        listing.warnings.append(left_out(path, error.strerror or "unreadable", "Check the directory's permissions."))
        return
    for entry in entries:
        if entry.is_symlink():
            if entry.name == SKILL_MD or Path(entry.path, SKILL_MD).exists():
                listing.warnings.append(_symlink_left_out(entry.path))
        elif entry.is_dir():
            if entry.name not in _SKIPPED and not entry.path.endswith(_PRIVATE) and depth < limits.DIR_DEPTH:
                _visit(entry.path, f"{directory}/{entry.name}" if depth else entry.name, depth + 1, listing)
        elif entry.name == SKILL_MD and entry.is_file():
            _add(entry.path, directory, listing, is_alone=len(entries) == 1)
    if directory not in listing.stamps:
        listing.directory_stamps[path] = stamp(path)


def _add(path: str, directory: str, listing: SourceListing, *, is_alone: bool = False) -> None:
    if directory.isprintable():
        listing.stamps[directory] = skill_stamp(path[: -len(SKILL_MD) - 1], is_alone=is_alone)
    else:
        listing.warnings.append(left_out(path, "its directory's name is not printable text", "Rename the directory."))
