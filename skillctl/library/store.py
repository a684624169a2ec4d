"""The store's directory: `library.db`, the search index that it names, and a seal over both.

The database alone is the compressed library, and it changes only by a transaction or a rename. The seal is written
last, so after a kill or any outside change it doesn't match, and the store is built again.
"""

import os
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from skillctl._core.atomic import write_file
from skillctl._core.errors import Blocked, SkillctlError
from skillctl.library.database import DamagedStore, Database, as_damage

_LOCK_SECONDS = 3600
_INDEX_PREFIX = "skillctl-index-"


@dataclass(frozen=True)
class Store:
    directory: Path

    @property
    def file(self) -> Path:
        return self.directory / "library.db"

    def index_path(self, database: Database) -> Path:
        return self.directory / f"{_INDEX_PREFIX}{Path(str(database.fact('index'))).name}"

    @contextmanager
    def locked(self) -> Iterator[None]:
        if self.directory.is_file():
            raise SkillctlError(f"the store {self.directory} is a file", "Name a directory.")
        self.directory.mkdir(parents=True, exist_ok=True)
        try:
            acquired = FileLock(self.directory / "library.lock").acquire(timeout=_LOCK_SECONDS)
        except TimeoutError:
            raise Blocked("another skillctl is still building this store", "Wait, and run this again.") from None
        with acquired:
            yield

    @contextmanager
    def opened(self) -> Iterator[Database]:
        if not self.file.is_file():
            raise SkillctlError(f"there is no store in {self.directory}", "Build one with `skillctl compress`.")
        with as_damage(), closing(Database(self.file)) as database:
            database.check_format()
            yield database

    @contextmanager
    def replaced(self) -> Iterator[Database]:
        """Yield an empty database, which replaces the old one if the block ends well. Hold the lock."""
        draft = self.directory / "library.db.new"
        draft.unlink(missing_ok=True)
        try:
            with closing(Database(draft, create=True)) as database:
                database.set_facts(index=secrets.token_hex(4))
                index = self.index_path(database)
                yield database
                database.connection.commit()
            # SQLite would roll a journal that a killed update left into the new file.
            (self.directory / "library.db-journal").unlink(missing_ok=True)
            draft.replace(self.file)
        except sqlite3.OperationalError as error:
            raise SkillctlError(f"can't write the store {self.directory}: {error}", "Check the disk's space.") from None
        finally:
            draft.unlink(missing_ok=True)
        for stale in set(self.directory.glob(f"{_INDEX_PREFIX}*")) - {index}:
            shutil.rmtree(stale, ignore_errors=True)
        self.seal()

    def require_replaceable(self) -> None:
        """Raise if the database is a newer release's, or a file of the same name that skillctl didn't write."""
        try:
            if self.file.is_file():
                with self.opened():
                    pass
        except DamagedStore:
            if not (self.directory / "library.seal").exists() and not any(self.directory.glob(f"{_INDEX_PREFIX}*")):
                raise SkillctlError(f"{self.file} is not a store", "Move it away, or name another directory.") from None

    def seal(self) -> None:
        write_file(self.directory / "library.seal", self.state())

    def is_sealed(self) -> bool:
        try:
            return (self.directory / "library.seal").read_bytes() == self.state()
        except OSError:
            return False

    def state(self) -> bytes:
        """Return what changes whenever the database or the index does."""
        indexes = (one for one in _entries(self.directory) if one.name.startswith(_INDEX_PREFIX) and one.is_dir())
        # The index's dot files are locks, which readers touch too.
        files = (file for index in indexes for file in _entries(index) if not file.name.startswith("."))
        states = [(self.file.name, self.file.stat()), *((file.name, os.stat(file)) for file in files)]  # noqa: PTH116
        return os.fsencode("".join(f"{name} {status.st_size} {status.st_mtime_ns}\n" for name, status in states))


def _entries(directory: os.PathLike[str]) -> list[os.DirEntry[str]]:
    """List a directory by name. Every request does, and `glob` takes several times as long."""
    with os.scandir(directory) as entries:
        return sorted(entries, key=lambda entry: entry.name)
