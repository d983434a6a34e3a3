"""The temporary database through which the processes of one crawl take turns at hosts and share their answers."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

KEPT_ANSWERS = 2000
_SCHEMA = """
pragma journal_mode = wal;
create table turns (host text primary key, taken_until real, answered real, not_before real) without rowid;
create table answers (id integer primary key autoincrement, key text not null unique, answer blob not null);
"""


class Wait(NamedTuple):
    """How long until a host is free, at most if another process `is_asking` it and at least if not."""

    seconds: float
    is_asking: bool


@contextmanager
def temporary_scratch() -> Iterator[Path]:
    with TemporaryDirectory(prefix="policytopics-crawl-", ignore_cleanup_errors=True) as folder:
        path = Path(folder) / "crawl.db"
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(_SCHEMA)
        yield path


class CrawlScratch:
    def __init__(self, path: Path) -> None:
        self._connection = sqlite3.connect(path, timeout=60, isolation_level=None)
        self._connection.execute("pragma synchronous = off")

    def take_turn(self, host: str, delay: float, lease: float) -> Wait | None:
        """Take the host's turn, or say how long to wait. A process that dies loses it after `lease` seconds."""
        values = {"host": host, "now": time.time(), "delay": delay, "lease": lease}
        taken = self._connection.execute(
            """insert into turns values (:host, :now + :lease, 0, 0) on conflict (host)
            do update set taken_until = :now + :lease where max(taken_until, answered + :delay, not_before) <= :now""",
            values,
        )
        if taken.rowcount:
            return None
        [wait] = self._connection.execute(
            """select max(taken_until, answered + :delay, not_before) - :now, taken_until > :now
            from turns where host = :host""",
            values,
        )
        return Wait(*wait)

    def end_turn(self, host: str, pause: float | None) -> None:
        """Free the host. `pause` is how long it is to be left alone, or None if no request was made."""
        self._connection.execute(
            """update turns set taken_until = 0, answered = iif(:pause is null, answered, :now),
            not_before = coalesce(:now + :pause, not_before) where host = :host""",
            {"host": host, "now": time.time(), "pause": pause},
        )

    def answer(self, key: str) -> bytes | None:
        rows = self._connection.execute("select answer from answers where key = ?", [key]).fetchall()
        return rows[0][0] if rows else None

    def keep_answer(self, key: str, answer: bytes) -> None:
        """Keep an answer as the latest, and drop the oldest."""
        kept = self._connection.execute("insert or replace into answers values (null, ?, ?)", [key, answer])
        self._connection.execute("delete from answers where id <= ? - ?", [kept.lastrowid, KEPT_ANSWERS])
