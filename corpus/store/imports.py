"""The record of imports: which observations each added, and which of the sites' columns it changed."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from policytopics.corpus.store import columns
from policytopics.corpus.store.connection import Store, now


@dataclass(frozen=True)
class Import:
    """An import that can be undone.

    :ivar id: What `remove` takes.
    :ivar time: When it was made.
    :ivar sources: The files that it read.
    :ivar observations: How many of those that it added are still stored.
    :ivar sites: The number of their sites.
    :ivar sites_with_columns: The number of sites whose columns it set.
    """

    id: int
    time: str
    sources: list[str]
    observations: int
    sites: int
    sites_with_columns: int


def begin(store: Store, sources: Sequence[str]) -> int:
    return store.insert("insert into imports values (null, ?, ?)", [now(), json.dumps(list(sources))])


def note_columns(store: Store, import_id: int, changes: Iterable[columns.ColumnChange]) -> None:
    """Of several changes to one cell, the first `before` and the last `after` are kept."""
    store.execute_many(
        "insert into imported_columns values (?, ?, ?, ?, ?) on conflict (import_id, site_id, name) "
        "do update set after = excluded.after",
        ((import_id, *change) for change in changes),
    )


def listing(store: Store) -> list[Import]:
    """Those that have left something in the store, the oldest first."""
    rows = store.execute(
        """select i.id, i.time, i.sources, count(o.id), count(distinct o.site_id),
            (select count(distinct site_id) from imported_columns where import_id = i.id and before is not after)
        from imports i left join observations o on o.import_id = i.id group by i.id order by i.id"""
    )
    return [Import(id_, time, json.loads(sources), *counts) for id_, time, sources, *counts in rows if any(counts)]


def observation_ids(store: Store, import_id: int) -> list[int]:
    return store.column("select id from observations where import_id = ?", [import_id])


def undo_columns(store: Store, import_id: int) -> set[int]:
    """Put back the cells that nothing has changed since, and return their sites."""
    restored = set()
    cells = store.execute("select site_id, name, before, after from imported_columns where import_id = ?", [import_id])
    for site_id, name, before, after in cells.fetchall():
        if before != after and columns.of_site(store, site_id).get(name) == after:
            columns.attach(store, site_id, {name: before})
            restored.add(site_id)
        # A later import that is undone in its turn must not bring this one's value back.
        store.execute(
            "update imported_columns set before = ? where import_id > ? and site_id = ? and name = ? and before = ?",
            [before, import_id, site_id, name, after],
        )
    store.execute("delete from imported_columns where import_id = ?", [import_id])
    return restored


def forget_if_empty(store: Store, import_id: int) -> bool:
    """Delete the record of an import that has left nothing, and say whether it was one."""
    deleted = store.execute(
        """delete from imports where id = :id and not exists (select 1 from observations where import_id = :id)
        and not exists (select 1 from imported_columns where import_id = :id and before is not after)""",
        {"id": import_id},
    ).rowcount
    if deleted:
        store.execute("delete from imported_columns where import_id = ?", [import_id])
    return bool(deleted)
