"""Opens the store, and runs transactions."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from enum import Enum, auto
from itertools import chain, islice
from pathlib import Path
from typing import Any

from policytopics.corpus.errors import PolicyTopicsError

FORMAT = 7
# The formats of earlier releases. Each has a script that leads to the next.
RELEASED_FORMATS = (1, 6)
# The first with `iif`.
_OLDEST_SQLITE = (3, 32)
_ROWS_PER_STATEMENT = 200
Parameters = Sequence[Any] | Mapping[str, Any]


class Migration(Enum):
    """What is done with a store of an earlier format. One that cannot be written is migrated in a copy at most."""

    IN_PLACE = auto()
    IN_A_COPY = auto()
    NONE = auto()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def id_list(ids: Iterable[Any]) -> str:
    """Pack ids as one parameter, for `json_each(?)`. NumPy integers would silently match nothing."""
    return json.dumps(list(map(int, ids)))


def connect(path: Path | None, options: str = "") -> sqlite3.Connection:
    """Open a connection that commits each statement. `options` are the parameters of an SQLite URI."""
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise PolicyTopicsError(
            f"this Python has SQLite {sqlite3.sqlite_version}, and policytopics needs 3.32 or later; "
            "use a Python that brings its own, such as one from uv or conda"
        )
    address = f"{path.absolute().as_uri()}?{options}" if path else ":memory:"
    return sqlite3.connect(address, timeout=60, isolation_level=None, uri=True)


def format_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("pragma user_version").fetchone()[0])


class Store:
    """One connection. Without a path the store is empty and in memory, so that reading creates no file."""

    # Whether `subsets.narrow` has hidden some sites.
    is_subset = False
    # Whether a `snapshot` is open, in which no answer can change.
    is_frozen = False

    def __init__(
        self, path: Path | None, connection: sqlite3.Connection | None = None, *, migrate: bool = True
    ) -> None:
        self.path = path
        self.connection = connection or connect(path)
        # Rows that have been read and are kept for speed, until a snapshot ends or anything is undone.
        self.caches: defaultdict[str, dict[Any, Any]] = defaultdict(dict)
        try:
            self._migrate(migrate)
        except BaseException:
            self.close()
            raise
        for pragma in ("synchronous = normal", "cache_size = -24000", "journal_size_limit = 67108864"):
            self.execute(f"pragma {pragma}")

    def close(self) -> None:
        self.connection.close()

    def execute(self, sql: str, parameters: Parameters = ()) -> sqlite3.Cursor:
        return self.connection.execute(sql, parameters)

    def execute_many(self, sql: str, rows: Iterable[Parameters]) -> None:
        self.connection.executemany(sql, rows)

    def insert_many(self, table: str, rows: Iterable[Sequence[Any]]) -> None:
        """Insert many rows to a statement, which is nearly twice as fast as one to each."""
        remaining = iter(rows)
        while some := list(islice(remaining, _ROWS_PER_STATEMENT)):
            row = f"({', '.join('?' * len(some[0]))})"
            self.execute(f"insert into {table} values {', '.join([row] * len(some))}", list(chain.from_iterable(some)))

    def insert(self, sql: str, parameters: Parameters = ()) -> int:
        """Insert a row and return its id, or 0 if `insert or ignore` added none."""
        cursor = self.execute(sql, parameters)
        return (cursor.lastrowid or 0) if cursor.rowcount else 0

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        rows = self.execute(sql, parameters).fetchall()
        return rows[0][0] if rows else None

    def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return [row[0] for row in self.execute(sql, parameters)]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit all that is written inside, or nothing. The lock is taken at once, so it cannot fail halfway."""
        if self.connection.in_transaction:
            yield
            return
        self.execute("begin immediate")
        try:
            yield
            self.connection.commit()
        except BaseException:
            self._roll_back()
            raise

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Show every read inside the same moment, whatever a writer commits meanwhile."""
        self.execute("begin")
        self.is_frozen = True
        try:
            yield
        finally:
            self.is_frozen = False
            self._roll_back()

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Undo all that is written inside, which can be read until then."""
        with self.transaction():
            yield
            self._roll_back()

    def _roll_back(self) -> None:
        self.connection.rollback()
        self.caches.clear()

    def copy_to(self, path: Path) -> None:
        """Write the store to a new file, as the present snapshot sees it."""
        with closing(connect(path)) as copy:
            self.connection.backup(copy)

    def state(self, key: str) -> Any:
        return self.value("select value from state where key = ?", [key])

    def set_state(self, key: str, value: int | str) -> None:
        self.execute("insert or replace into state values (?, ?)", [key, value])

    def _migrate(self, wanted: bool) -> None:
        found = format_of(self.connection)
        if found > FORMAT:
            raise PolicyTopicsError(
                f"{self.path} has store format {found}, from a newer release; this one reads up to {FORMAT}. "
                "Upgrade policytopics"
            )
        if found not in (0, *RELEASED_FORMATS, FORMAT):
            raise PolicyTopicsError(
                f"{self.path} has store format {found}, which no release wrote. "
                "Open it once with release e5883d3, which brings it to format 6"
            )
        if found == FORMAT or (found and not wanted):
            return
        if self.value("select 1 from sqlite_master, pragma_user_version where not user_version"):
            raise PolicyTopicsError(f"{self.path} is a database, but not a store of policytopics; move it away")
        # Importing sqlite-utils takes longer than `status` does.
        from policytopics.corpus.store.migrations import migrate

        migrate(self)
