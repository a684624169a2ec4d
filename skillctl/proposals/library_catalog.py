"""Keeping `.agents/library/README.md` current: in the work tree, or by pull request."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from skillctl._core import layout
from skillctl._core.atomic import fill_dir, write_file
from skillctl._core.discovery import discover
from skillctl._core.filetree import File, Kind
from skillctl._core.gitignore import ignored_files, is_ignored
from skillctl._core.progress import Progress, silent
from skillctl._core.repository import Project
from skillctl._core.settings import load_settings
from skillctl._core.text import counted, digest
from skillctl.library.catalog import CATALOG, is_wanted, render_catalog
from skillctl.library.compress import feedback
from skillctl.library.database import Totals
from skillctl.library.library import Library
from skillctl.library.overview import Overview, read_overview
from skillctl.library.sources import SKILL_MD, library_root, outside_skills_dir
from skillctl.library.store import Store
from skillctl.proposals import branches
from skillctl.proposals.backups import back_up_file
from skillctl.proposals.pull_requests import Proposal, ProposalOutcome, SendResult, send

_PROPOSAL = "_library"


def update_catalog(library: Library, project: Project, *, write: bool) -> bool:
    """Whether the catalog in the work tree was out of date."""
    verified = library.store.directory / "catalog.verified"
    ignored = _ignored_skills(library, project)
    if verified.is_file() and verified.read_bytes() == _fingerprint(library, project, ignored):
        return False
    overview = _overview_without(library, ignored)
    if not is_wanted(overview, library.feedback(), project.tree):
        return False
    text = render_catalog(overview, library.feedback(), project.settings.pinned)
    is_stale = not project.tree.list(CATALOG) or digest(project.tree.read(CATALOG)) != digest(text)
    if is_stale and write:
        with project.locked():
            back_up_file(project, _PROPOSAL, CATALOG)
            write_file(layout.inside(project.root, CATALOG), text.encode())
    if write or not is_stale:
        fingerprint = _fingerprint(library, project, ignored)
        with library.store.locked():
            write_file(verified, fingerprint)
    return is_stale


def _ignored_skills(library: Library, project: Project) -> set[str]:
    """Return the directories of the git-ignored skills, which a catalog that gets committed must not quote."""
    own, root = project.root / project.settings.skills_dir, library.root or project.root  # discovery skips the others
    paths = {own.resolve() / path for path in ignored_files(own)} if own.is_dir() else set()
    directories = {directory for directory in library.listing.stamps if root / directory / SKILL_MD in paths}
    return set() if directories and is_ignored(project, layout.LIBRARY) else directories


def _overview_without(library: Library, directories: set[str]) -> Overview:
    if not directories or library.root is None:
        return library.read(read_overview)
    wanted = library.listing.stamps.keys() - directories
    files = {
        f"{directory}/{SKILL_MD}": File((library.root / directory / SKILL_MD).read_bytes()) for directory in wanted
    }
    with TemporaryDirectory(prefix="skillctl-") as scratch:
        root = Path(scratch, "skills").resolve()
        fill_dir(root, files)
        return Library(Store(Path(scratch, "store")), root, library.project, library.progress).read(read_overview)


def _fingerprint(library: Library, project: Project, ignored: set[str]) -> bytes:
    """Hash the catalog and all that it is made from. Comparing every section of a large library takes seconds."""
    catalog = project.tree.read(CATALOG) if project.tree.list(CATALOG) else b""
    built = library.read(lambda database: database.fact("index"))
    stamps = sorted(item for item in library.listing.stamps.items() if item[0] not in ignored)
    return digest(repr((catalog, built, stamps, library.feedback().demoted.key, project.settings.pinned))).encode()


def propose_catalog(
    project: Project, *, automatic: bool, gate: str | None, progress: Progress = silent
) -> tuple[Totals, SendResult]:
    """Open one pull request, if the catalog of the adopted skills differs from the adopted catalog."""
    base = branches.fetch_base(project)
    tree = project.git.at(base)
    with adopted_library(project, base, progress) as library:
        overview = library.read(read_overview)
        uses = library.feedback()
    text, totals = render_catalog(overview, uses, load_settings(tree).pinned), overview.totals
    if not is_wanted(overview, uses, tree):
        return totals, SendResult(
            _PROPOSAL, ProposalOutcome.UNCHANGED, notes=("No copy has drifted, and no skill is a duplicate.",)
        )
    found = (
        f"{counted(len(overview.duplicates), 'group')} of near-duplicates and "
        f"{counted(len(overview.drift), 'drifted copy', 'drifted copies')}"
    )
    summary = (
        f"{counted(totals.skills, 'skill')} have {found}. This changes only `{CATALOG}`, shown below, and no skill."
    )
    changes = {CATALOG: File(text.encode())}
    proposal = Proposal(_PROPOSAL, "Update the library's catalog", f"{summary}\n\n{text}", changes, is_derived=True)
    return totals, send(project, proposal, base, automatic=automatic, gate=gate)


@contextmanager
def adopted_library(project: Project, base: str, progress: Progress = silent) -> Iterator[Library]:
    """Compress a commit's skills and evidence afresh, so that nothing uncommitted reaches a pull request."""
    tree = project.git.at(base)
    skills_dir = load_settings(tree).skills_dir
    skills = {path: kind for path, kind in tree.list(skills_dir).items() if path.rpartition("/")[2] == SKILL_MD}
    found = discover(tree, skills_dir)
    for directory in outside_skills_dir(found):
        skills |= tree.list(posixpath.join(directory, SKILL_MD))
    wanted = [path for path, kind in (skills | tree.list(feedback.DIRECTORY)).items() if kind is not Kind.LINK]
    with TemporaryDirectory(prefix="skillctl-") as scratch:
        checkout = Path(scratch, "checkout").resolve()
        fill_dir(checkout, {path: File(tree.read(path)) for path in wanted})
        library = Library(Store(Path(scratch, "store")), checkout / library_root(found), Project(checkout), progress)
        library.refresh()
        yield library
