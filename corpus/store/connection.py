"""Opens the store, migrates it, and runs transactions."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

from policytopics.corpus.errors import PolicyTopicsError

if TYPE_CHECKING:
    from sqlite_utils import Database

FORMAT = 4
Parameters = Sequence[Any] | Mapping[str, Any]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def id_list(ids: Iterable[Any]) -> str:
    """Ids as one parameter, for `json_each(?)`. NumPy integers would silently match nothing."""
    return json.dumps(list(map(int, ids)))


class Store:
    """One connection. Without a path the store is empty and in memory, so that reading creates no file."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.connection = sqlite3.connect(path or ":memory:", timeout=60, isolation_level=None)
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise
        for pragma in ("synchronous = normal", "cache_size = -24000", "journal_size_limit = 67108864"):
            self.execute(f"pragma {pragma}")

    @cached_property
    def db(self) -> "Database":
        # Importing sqlite-utils takes longer than `status` does, so plain reads go to the connection.
        from sqlite_utils import Database

        return Database(self.connection, execute_plugins=False)

    def close(self) -> None:
        self.connection.close()

    def execute(self, sql: str, parameters: Parameters = ()) -> sqlite3.Cursor:
        return self.connection.execute(sql, parameters)

    def execute_many(self, sql: str, rows: Iterable[Parameters]) -> None:
        self.connection.executemany(sql, rows)

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        rows = self.execute(sql, parameters).fetchall()
        return rows[0][0] if rows else None

    def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return [row[0] for row in self.execute(sql, parameters)]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. It takes the write lock at once, where a deferred one could fail halfway."""
        if self.connection.in_transaction:
            yield
            return
        self.execute("begin immediate")
        try:
            yield
            self.connection.commit()
        except BaseException:
            self.connection.rollback()
            raise

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Every read inside sees the same moment, whatever a writer commits meanwhile."""
        self.execute("begin")
        try:
            yield
        finally:
            self.connection.rollback()

    def state(self, key: str) -> Any:
        return self.value("select value from state where key = ?", [key])

    def set_state(self, key: str, value: int | str) -> None:
        self.execute("insert or replace into state values (?, ?)", [key, value])

    def _migrate(self) -> None:
        found = self.value("pragma user_version")
        if found > FORMAT:
            raise PolicyTopicsError(
                f"{self.path} has store format {found}, from a newer release; this one reads up to {FORMAT}. "
                "Upgrade policytopics"
            )
        if found == FORMAT:
            return
        from sqlite_utils import Migrations

        migrations = Migrations("policytopics")
        for number in range(1, FORMAT + 1):
            migrations(name=f"format_{number}")(_migration(number))
        self.db.enable_wal()
        with self.transaction():
            migrations.apply(self.db)


def _migration(number: int) -> Any:
    def migrate(db: "Database") -> None:
        script = (files(__package__) / f"format_{number}.sql").read_text("utf-8")
        for statement in script.split(";\n"):
            db.execute(statement)
        db.execute(f"pragma user_version = {number}")

    return migrate
