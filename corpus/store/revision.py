"""Tells a long-running reader that the store has changed."""

import zlib

from policytopics.corpus.store import observations
from policytopics.corpus.store.connection import Store


def of(store: Store) -> object:
    """It differs after any crawl, import, update, verdict or removal, and after a change to a site's own columns."""
    own = store.value("select group_concat(paused || columns, '') from sites") or ""
    return (
        observations.fingerprint(store),
        store.value("select max(id) from outcomes"),
        store.execute("select * from stages").fetchall(),
        zlib.crc32(own.encode()),
    )
