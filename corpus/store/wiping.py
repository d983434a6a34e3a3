"""Clears the store's file of the traces that deleted rows leave in it, and notes when that is still to do."""

from policytopics.corpus.store.connection import Store

_PENDING = "file holds removed text"


def ask(store: Store) -> None:
    store.set_state(_PENDING, 1)


def is_pending(store: Store) -> bool:
    return bool(store.state(_PENDING))


def wipe(store: Store) -> bool:
    """Write the search index and the file anew. It is False if a reader still holds on to the old pages."""
    store.execute("insert into segments_fts (segments_fts) values ('optimize')")
    store.execute("vacuum")
    if store.value("pragma wal_checkpoint(truncate)"):
        return False
    store.execute("delete from state where key = ?", [_PENDING])
    return True
