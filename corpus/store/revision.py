"""Tells a long-running reader that the store has changed."""

from policytopics.corpus.store import observations
from policytopics.corpus.store.connection import Store


def of(store: Store) -> object:
    """Return a value that differs after any crawl, import, update, verdict, removal or change to a column."""
    return (
        observations.fingerprint(store),
        store.value("select max(id) from outcomes"),
        store.execute("select * from stages").fetchall(),
        store.value("select max(id) from sites"),
        store.state("site edits"),
    )
