"""A directory of skills together with its store, which is kept in step with it."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from skillctl._core import layout
from skillctl._core.atomic import private_path
from skillctl._core.discovery import SkillDirs
from skillctl._core.errors import SkillctlError, WrongUsage
from skillctl._core.findings import Finding, Severity
from skillctl._core.progress import Progress, silent
from skillctl._core.repository import Project, find_project
from skillctl._core.text import digest
from skillctl.library import sources
from skillctl.library.build import RELEASE, build, build_for_search, index_again, update
from skillctl.library.compress.expand import find_macro
from skillctl.library.compress.feedback import Event, Feedback, RecordedFeedback, kind_of, load_feedback, record
from skillctl.library.database import DamagedStore, Database
from skillctl.library.search.context import DEFAULT_BUDGET, Context, build_context
from skillctl.library.search.index import Index
from skillctl.library.search.select import Method
from skillctl.library.snapshot import Snapshot
from skillctl.library.store import Store

Result = TypeVar("Result")

# Beyond this many changed skills, and this share of them, mining afresh is about as quick.
_FEW_CHANGES = 50
_LARGE_SHARE = 0.2
_QUICK_TO_MINE = 500
# The index counts replaced skills until its segments merge, which would skew the ranking of so few.
_TOO_FEW_TO_PATCH = 100
_MINED_UNASKED = 100
"""Mining so few takes under a second. More wait for a command that needs their macros."""
_FULL_METHOD = Method()


@dataclass
class Library:
    store: Store
    root: Path | None
    """The directory that skills are named from. Without one, the store is used as it is."""
    project: Project | None = None
    """The repository, if these are its skills."""
    progress: Progress = silent
    discovers: bool = False
    """Whether its skills are all those of `project`, and not what lies below `root`."""
    listing: sources.SourceListing = field(default_factory=sources.SourceListing)
    """What the last refresh saw."""
    warnings: list[Finding] = field(default_factory=list)
    _snapshot: Snapshot | None = field(default=None, init=False, repr=False, compare=False)

    def feedback(self) -> Feedback:
        return load_feedback(self.project.tree) if self.project else Feedback()

    def read(self, reader: Callable[[Database], Result], *, macros: bool = True) -> Result:
        """Run `reader` on the store, which is built first if it is missing or damaged, or lacks the `macros`."""
        with self.store.locked():
            if self.root is None or self.store.is_sealed():
                with suppress(DamagedStore), self.store.opened() as database:
                    if database.is_mined or not macros or self.root is None:
                        return reader(database)
            if self.root is None:
                index_again(self.store)
            else:
                self._rebuild(*self._scan(self.root), mine=macros)
            with self.store.opened() as database:
                return reader(database)

    def refresh(self, *, settle: bool = False, full: bool = False) -> None:
        """Take in skills that came, changed or went.

        With `settle`, also mine the macros, apply splits and retirements, and mine a small library afresh after any
        change: then its macros depend on the skills and the feedback, and not on the order in which they arrived.
        """
        if self.root is None:
            return
        root, listing = self._scan(self.root)  # before the lock, so that a server's polling holds up no request
        with self.store.locked():
            with suppress(DamagedStore):
                if not full and self.store.is_sealed() and self._patch(root, listing, settle=settle):
                    return
            self._rebuild(root, listing, mine=settle or full)

    def context(
        self, task: str, budget: int | None = None, kind: str | None = None, method: Method = _FULL_METHOD
    ) -> Context:
        """Return the smallest sufficient context for a task, from the store as it is: call `refresh` first.

        The kind of task defaults to the name of its best skill.
        """
        if not task.strip():
            raise WrongUsage("the task is empty", "Say what is to be done.")
        if budget is None:
            settings = self.project.settings.section("library") if self.project else {}
            budget = int(settings.get("budget", DEFAULT_BUDGET))
        if budget < 1:
            raise WrongUsage("the budget must be at least 1 token", "Leave it out for the default.")

        def search(database: Database, index: Index) -> Context:
            return build_context(database, index, self.root, self.feedback(), task, budget, kind, method)

        def search_afresh(database: Database) -> Context:
            self._snapshot = Snapshot(self.store, database)
            return search(database, self._snapshot.index)

        if snapshot := self._snapshot:
            with suppress(DamagedStore), snapshot.opened() as database:
                return search(database, snapshot.index)
        return self.read(search_afresh, macros=False)

    def record_feedback(self, event: Event, task: str | None = None) -> RecordedFeedback:
        """Record one use of a macro. If the event names no kind of task, `task` gives one, as in `context`."""
        project = self.require_project("recording feedback")
        macro = event.macro
        if macro not in self.feedback().events:  # a macro that was split or retired is no longer in the store
            macro = self.read(lambda database: find_macro(database, event.macro)).id
        kind = kind_of(event.kind) or (self.context(task).kind if task else "")
        return record(project, replace(event, macro=macro, kind=kind))

    def require_project(self, what: str) -> Project:
        if self.project is None:
            remedy = "Run it inside the repository that holds the skills, without --skills."
            raise SkillctlError(f"{what} needs a repository", remedy)
        return self.project

    def _scan(self, root: Path) -> tuple[Path, sources.SourceListing]:
        if self.project is None or not self.discovers:
            return root, sources.scan(root)
        skills = self.project.skills()
        self.root = _root_of(self.project, skills)  # a server outlives a repository's first plugin
        return self.root, sources.scan_repository(self.project.root, skills)

    def _patch(self, root: Path, listing: sources.SourceListing, *, settle: bool) -> bool:
        """Update the store in place, unless it had better be built afresh."""
        demoted = self.feedback().demoted
        with self.store.opened() as database:
            stored = database.stamps()
            is_current = (database.fact("release"), database.fact("root")) == (RELEASE, str(root))
            is_mined, is_patched, was_demoted = database.is_mined, database.fact("patched"), database.fact("demoted")
        changed = {directory: stamp for directory, stamp in listing.stamps.items() if stored.get(directory) != stamp}
        gone = stored.keys() - listing.stamps.keys()
        if not is_current or len(changed) + len(gone) > max(_FEW_CHANGES, _LARGE_SHARE * len(stored)):
            return False
        if (changed or gone) and len(stored) < _TOO_FEW_TO_PATCH:
            return False
        is_small = len(listing.stamps) <= _QUICK_TO_MINE
        if settle and (not is_mined or was_demoted != demoted.key or (is_small and (changed or gone or is_patched))):
            return False
        self._record_warnings(listing, update(self.store, root, changed, gone, demoted) if changed or gone else [])
        return True

    def _rebuild(self, root: Path, listing: sources.SourceListing, *, mine: bool) -> None:
        self.store.require_replaceable()
        if mine or len(listing.stamps) <= _MINED_UNASKED:
            warnings = build(self.store, root, listing.stamps, self.feedback().demoted, self.progress)
        else:
            warnings = build_for_search(self.store, root, listing.stamps, self.progress)
        self._record_warnings(listing, warnings)

    def _record_warnings(self, listing: sources.SourceListing, warnings: Iterable[Finding]) -> None:
        with self.store.opened() as database:
            problems = database.problems()
        self.listing = listing
        self.warnings = [*listing.warnings, *warnings]
        for directory, problem in problems.items():
            path = str(Path(self.root or "", directory, sources.SKILL_MD))
            message = f"stored, but neither compressed nor searched: {problem}"
            remedy = "Save it as UTF-8, and move long material into references."
            self.warnings.append(Finding("not-searched", Severity.WARNING, path, 1, message, remedy))


def open_library(store: Path | None = None, skills: Path | None = None, progress: Progress = silent) -> Library:
    """Open a library, and bring its store up to date.

    By default the repository's skills, with a store in its cache. A store alone remembers its skills directory.
    """
    project = find_project()
    if skills is not None and not skills.is_dir():
        raise SkillctlError(
            f"{skills} is not a directory", "Give --skills a directory that holds skills, at any depth."
        )
    if skills is None and store is not None and (remembered := _remembered_root(Store(store))):
        if not remembered.is_dir():
            return Library(Store(store), None, None, progress)
        if project is not None and remembered == project.root:
            return project_library(project, store, progress)
        skills = remembered
    if skills is None:
        if project is None:
            raise SkillctlError("this is not a git repository", "Change to one, or name a directory with --skills.")
        return project_library(project, store, progress)
    root = skills.resolve()
    if project is not None and project.root in root.parents and root == _root_of(project, project.skills()):
        return project_library(project, store, progress)
    return Library(Store(store or _user_cache(root)), root, None, progress)


def project_library(project: Project, store: Path | None = None, progress: Progress = silent) -> Library:
    root, cache = _root_of(project, project.skills()), f"{layout.CACHE}/library"
    return Library(Store(store or private_path(project.root, cache)), root, project, progress, discovers=True)


def _root_of(project: Project, skills: SkillDirs) -> Path:
    return layout.inside(project.root, sources.library_root(skills)).resolve()


def _remembered_root(store: Store) -> Path | None:
    with suppress(DamagedStore):
        if store.file.is_file():
            with store.opened() as database:
                return Path(str(database.fact("root")))
    return None


def _user_cache(root: Path) -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("skillctl") / "libraries" / digest(os.fsencode(root))[:16]


def stored_library(directory: Path | None, progress: Progress = silent) -> Store:
    """Open a store without updating it.

    That store, or the repository's, as the last build left it. The repository's is a cache, and is built if lost.
    """
    if directory is not None:
        return Store(directory)
    library = open_library(progress=progress)
    library.read(Database.totals, macros=False)
    return library.store
