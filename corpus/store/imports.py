"""The record of imports: which observations each added, and which of the sites' columns it changed."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from policytopics.corpus.store import columns
from policytopics.corpus.store.connection import Store, now

_LAST = "last import"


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
    """Record that an import begins, and return its id. It is the last from now on, even if it stores nothing."""
    with store.transaction():
        import_id = store.insert("insert into imports values (null, ?, ?)", [now(), json.dumps(list(sources))])
        store.set_state(_LAST, import_id)
    return import_id


def last_id(store: Store) -> int | None:
    """Return the id of the latest import that has not been undone, whether or not it stored anything."""
    found: int | None = store.state(_LAST)
    return found


def note_repeats(store: Store, import_id: int, observation_keys: Iterable[bytes]) -> None:
    """Note that an import gave these stored observations again."""
    store.execute_many(
        """insert or ignore into repeated_observations
        select id, ?1 from observations where hash = ?2 and import_id != ?1""",
        ((import_id, key) for key in observation_keys),
    )


def note_columns(store: Store, import_id: int, site_id: int, cells: Mapping[str, str]) -> None:
    """Note the cells that an import is about to set. Of several values for one, the last is kept."""
    before = columns.of_site(store, site_id)
    store.execute_many(
        "insert into imported_columns values (?, ?, ?, ?, ?) on conflict (import_id, site_id, name) "
        "do update set after = excluded.after",
        ((import_id, site_id, name, before.get(name), value) for name, value in cells.items()),
    )


def listing(store: Store) -> list[Import]:
    """List the imports that have left something in the store, the oldest first."""
    rows = store.execute(
        """select i.id, i.time, i.sources, count(o.id), count(distinct o.site_id),
            (select count(distinct site_id) from imported_columns where import_id = i.id and before is not after)
        from imports i left join observations o on o.import_id = i.id group by i.id order by i.id"""
    )
    return [Import(id_, time, json.loads(sources), *counts) for id_, time, sources, *counts in rows if any(counts)]


def withdraw(store: Store, import_id: int) -> tuple[list[int], int]:
    """Pass an import's observations to the later ones that gave them too.

    Returns the ids of those that no other gave, and the number that were passed on.
    """
    store.execute("delete from repeated_observations where import_id = ?", [import_id])
    passed_on = store.execute(
        """update observations
        set import_id = (select min(import_id) from repeated_observations where observation_id = observations.id)
        where import_id = ? and id in (select observation_id from repeated_observations)""",
        [import_id],
    ).rowcount
    if import_id == last_id(store):
        store.set_state(_LAST, max((other.id for other in listing(store) if other.id != import_id), default=0))
    return store.column("select id from observations where import_id = ?", [import_id]), passed_on


def disown_columns(store: Store, cells: Iterable[tuple[int | None, str, str]]) -> None:
    """Let no undoing take back these cells, which the user has also given in another way.

    Each is a site's id, a column and a value.
    """
    if store.value("select 1 from imported_columns limit 1"):
        store.execute_many(
            "update imported_columns set before = after where site_id = ? and name = ? and after = ?", cells
        )


def undo_columns(store: Store, import_id: int) -> set[int]:
    """Put back the cells that nothing has changed or given again since, and return their sites."""
    restored = set()
    cells = store.execute("select site_id, name, before, after from imported_columns where import_id = ?", [import_id])
    for site_id, name, before, after in cells.fetchall():
        # The next import to give the cell now follows what was there before this one.
        is_given_again = store.execute(
            """update imported_columns set before = :before where site_id = :site and name = :name and before = :after
            and import_id = (
                select min(import_id) from imported_columns
                where site_id = :site and name = :name and import_id > :id)""",
            {"id": import_id, "site": site_id, "name": name, "before": before, "after": after},
        ).rowcount
        if before != after and not is_given_again and columns.of_site(store, site_id).get(name) == after:
            columns.attach(store, site_id, {name: before})
            restored.add(site_id)
    store.execute("delete from imported_columns where import_id = ?", [import_id])
    return restored


def has_changed_anything(store: Store, import_id: int) -> bool:
    return bool(
        store.value(
            """select exists (select 1 from observations where import_id = :id)
            or exists (select 1 from imported_columns where import_id = :id and before is not after)""",
            {"id": import_id},
        )
    )


def delete_unused(store: Store) -> None:
    """Delete the records of the imports that have left nothing."""
    store.execute(
        """delete from imports where not exists (select 1 from observations where import_id = imports.id)
        and not exists (select 1 from imported_columns where import_id = imports.id)
        and id not in (select import_id from repeated_observations)"""
    )
