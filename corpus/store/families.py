"""The template families, as the last update found them."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from policytopics.corpus.store.connection import Store


def replace(store: Store, families: Iterable[Sequence[str]], version: str) -> None:
    """Store the families, each a list of sites. `version` covers all that they depend on."""
    rows = ((number, rank, site) for number, sites in enumerate(families, 1) for rank, site in enumerate(sites))
    with store.transaction():
        store.execute("delete from families")
        store.execute_many("insert into families select id, ?, ? from sites where name = ?", rows)
        store.set_state("families", version)


def stored(store: Store, version: str) -> list[list[str]] | None:
    """Return the stored families, or None if they are of another version."""
    if store.state("families") != version:
        return None
    rows = store.execute("select f.family, s.name from families f join sites s on s.id = f.site_id order by 1, f.rank")
    return [[site for _, site in members] for _, members in groupby(rows, key=lambda row: row[0])]
