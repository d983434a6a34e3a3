"""Recognises a store that is damaged or gone, and says what to do about it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from policytopics.corpus.errors import PolicyTopicsError
from policytopics.corpus.store import Store, integrity


class DamagedStoreError(PolicyTopicsError):
    def __init__(self, database: Path, state: str) -> None:
        super().__init__(
            f"{database} {state}. Nothing was deleted. Use a backup of the workspace or, without one, "
            "crawl or import into a new workspace"
        )


def refuse_lost_store(database: Path) -> None:
    """Refuse a file that is missing or empty, which SQLite would take for a new store and whose log it would drop."""
    log = Path(f"{database}-wal")
    if database.exists():
        if not database.stat().st_size:
            raise DamagedStoreError(database, "is damaged: the file is empty")
    elif any(database.parent.glob("models/*/generation.json")) or (log.exists() and log.stat().st_size):
        raise DamagedStoreError(database, "is missing, though the workspace has had one")


@contextmanager
def naming_corruption(database: Path) -> Iterator[None]:
    """Report the damage that SQLite notices itself, with the remedy."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if integrity.is_corruption(error):
            raise DamagedStoreError(database, f"is damaged: {error}") from None
        raise


@contextmanager
def looking_for_damage(database: Path, store: Store) -> Iterator[None]:
    """Check the store after an unexpected error, since damage inside a value can cause one of any kind."""
    try:
        yield
    except (PolicyTopicsError, OSError, MemoryError):
        raise
    except Exception as error:
        if not integrity.is_about_access(error) and (fault := integrity.first_fault(store)):
            raise DamagedStoreError(database, f"is damaged: {fault}") from None
        raise
