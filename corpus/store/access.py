"""Opens a store, also one that the user may not write: on a read-only disk, or another user's.

SQLite's readers share two files with the writer, the log and its index, which exist only while the store is open.
Without them there is no writer, and the store is read as a plain file.
"""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from policytopics.corpus.errors import PolicyTopicsError
from policytopics.corpus.store.connection import FORMAT, Migration, Store, connect, format_of


def can_write(path: Path) -> bool:
    """Whether this user may change the store at this path, or create it."""
    return all(os.access(place, os.W_OK) for place in (path, path.parent) if place.exists())


@contextmanager
def opened(path: Path, migration: Migration) -> Iterator[Store]:
    """The store, by whatever way this user's rights allow."""
    stamp, is_writable = _stamp(path), can_write(path)
    with ExitStack() as stack:
        shared = connect(path) if is_writable else _joined(path)
        connection = stack.enter_context(closing(shared or _alone(path, stack)))
        is_in_place = is_writable and migration is Migration.IN_PLACE
        if format_of(connection) < FORMAT and not is_in_place and migration is not Migration.NONE:
            copy = stack.enter_context(closing(connect(_scratch(stack) / path.name)))
            connection.backup(copy)
            connection = copy
        try:
            yield Store(path, connection, migrate=migration is not Migration.NONE)
        finally:
            if shared is None and _stamp(path) != stamp:
                raise PolicyTopicsError(
                    f"a writer began in {path.parent} while it was being read, so any result may be wrong; "
                    "run the command again"
                )


def _joined(path: Path) -> sqlite3.Connection | None:
    """A connection that takes part in the locking, if the log and its index are there."""
    if not Path(f"{path}-shm").exists():
        return None
    connection = connect(path, "mode=ro")
    try:
        format_of(connection)
    except sqlite3.OperationalError:
        # The last writer has just closed, and taken the two files away.
        connection.close()
        return None
    return connection


def _alone(path: Path, stack: ExitStack) -> sqlite3.Connection:
    """Connect without locking. A log, as in a copy of a live workspace, is replayed in a copy that we may write."""
    log = Path(f"{path}-wal")
    if not log.exists() or not log.stat().st_size:
        return connect(path, "immutable=1")
    scratch = _scratch(stack)
    for file in (path, log):
        shutil.copyfile(file, scratch / file.name)
    return connect(scratch / path.name)


def _scratch(stack: ExitStack) -> Path:
    return Path(stack.enter_context(TemporaryDirectory(prefix="policytopics-")))


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns
