"""The documents' stances on practices."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from policytopics.corpus.store.connection import Store
from policytopics.corpus.store.eligible import ELIGIBLE, HAS_PROSE

# A practice, a stance, and the values and the evidence as JSON.
StanceRow = tuple[str, str, str, str]


class ReadVersion(NamedTuple):
    """A version of a site's policy that has been read for practices."""

    site: str
    number: int
    first_seen: str | None
    url: str | None
    is_current: bool
    document: int


def add(store: Store, rows: Iterable[tuple[int, str, str, str, str]]) -> None:
    """Store stances. Each row is a document and then a `StanceRow`."""
    store.insert_many("practices", rows)


def read_versions(store: Store, position: int, site_id: int | None = None) -> list[ReadVersion]:
    """List, by site, the eligible versions with prose whose documents were admitted up to this position."""
    of_site = "" if site_id is None else "s.id = :site and"
    rows = store.execute(
        f"""select s.name, v.number, v.first_seen, v.url,
            v.number is (select max(number) from versions where site_id = s.id and document_id = s.document_id), d.id
        from sites s cross join versions v on v.site_id = s.id cross join documents d on d.id = v.document_id
        cross join admissions a on a.document_id = d.id
        where {of_site} a.position <= :position and {ELIGIBLE} and {HAS_PROSE}
        order by s.name, v.number""",
        {"position": position, "site": site_id},
    )
    return [ReadVersion(*row[:4], bool(row[4]), row[5]) for row in rows]  # type: ignore[call-arg]


def of_document(store: Store, document_id: int) -> Iterator[StanceRow]:
    sql = "select practice, stance, stated_values, evidence from practices where document_id = ?"
    return store.execute(sql, [document_id])


def documents_by_stance(store: Store) -> Iterator[tuple[str, str, list[int]]]:
    """Each practice and stance, with the documents that take it."""
    rows = store.execute("select practice, stance, json_group_array(document_id) from practices group by 1, 2")
    return ((practice, stance, json.loads(ids)) for practice, stance, ids in rows)
