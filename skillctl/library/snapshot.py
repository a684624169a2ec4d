"""A store that is kept open, so that a server's next search neither locks it nor opens it again."""

import sys
import weakref
from collections.abc import Iterator
from contextlib import contextmanager

from skillctl.library.database import DamagedStore, Database, as_damage
from skillctl.library.search.index import Index
from skillctl.library.store import Store

_KEEPS_THE_DATABASE = sys.platform != "win32"
"""Windows would not let a build replace a database that is open."""


class Snapshot:
    """Serves for as long as no file of the store changes.

    A change that begins during a search does no harm: the open index stays as it was, and each skill that is read is
    held to its checksum.
    """

    def __init__(self, store: Store, database: Database) -> None:
        """Hold the store's lock."""
        self._store, self._state = store, store.state()
        self.index = Index(store.index_path(database))
        self._database = Database(store.file, read_only=True) if _KEEPS_THE_DATABASE else None
        if self._database:
            weakref.finalize(self, self._database.close)

    @contextmanager
    def opened(self) -> Iterator[Database]:
        """Yield the database that goes with the index. Raises `DamagedStore` if the store has changed."""
        if self._database:
            self._require_unchanged()
            with as_damage():
                yield self._database
        else:
            with self._store.locked():
                self._require_unchanged()
                with self._store.opened() as database:
                    yield database

    def _require_unchanged(self) -> None:
        try:
            state = self._store.state()
        except OSError as error:
            raise DamagedStore(error) from None
        if state != self._state:
            raise DamagedStore("it has changed since it was opened")
