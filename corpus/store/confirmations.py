"""A crawl that sees a site's latest page again stores no observation. Its outcome confirms the one that there is."""

from collections.abc import Iterable
from typing import NamedTuple

from policytopics.corpus.document import digest
from policytopics.corpus.store.connection import Store, id_list

# Each time at which the `:site` was seen with some text. `outcome_id` is set where an attempt only confirmed it.
SIGHTINGS = """(
    select time, id as observation_id, null as outcome_id, document_id, url, rejected
    from observations where site_id = :site
    union all
    select c.time, o.id, c.id, o.document_id, o.url, o.rejected
    from outcomes c cross join observations o on o.id = c.observation_id
    where c.site_id = :site and c.observation_id is not null)"""


class Confirmable(NamedTuple):
    """An observation, and what a page must have in common with it."""

    id: int
    url: str | None
    document_hash: bytes
    rejected: bool


def confirmable(store: Store, site_id: int, time: str) -> Confirmable | None:
    """The site's latest observation, if a crawl made it before this time. An imported one may yet be undone."""
    row = store.execute(
        """select o.id, o.url, d.hash, o.rejected, o.import_id is null and o.time <= ?
        from observations o join documents d on d.id = o.document_id
        where o.site_id = ? order by o.time desc, o.id desc limit 1""",
        [time, site_id],
    ).fetchone()
    return Confirmable(row[0], row[1], row[2], bool(row[3])) if row and row[4] else None


def confirm(store: Store, observation_id: int, time: str) -> None:
    """Lengthen the observation's version. The caller stores the outcome."""
    store.execute(
        """update versions set last_seen = max(last_seen, :time) where (site_id, number) = (
            select v.site_id, v.number from observations o join versions v on v.site_id = o.site_id
            where o.id = :id and +v.document_id = o.document_id and o.time between v.first_seen and v.last_seen
            order by v.number desc limit 1)""",
        {"id": observation_id, "time": time},
    )


def renew_validators(store: Store, observation_id: int, etag: str | None, last_modified: str | None) -> None:
    """Store what lets the server answer "not modified", which may change although the text does not."""
    sql = "update observations set etag = ?, last_modified = ? where id = ?"
    store.execute(sql, [etag, last_modified, observation_id])


def copy_observation(store: Store, observation_id: int, time: str) -> int:
    """Store an observation of the same pages at another time, and return its id."""
    earlier = store.value("select hash from observations where id = ?", [observation_id])
    own_hash = digest(earlier, time.encode())
    copy = store.insert(
        """insert or ignore into observations select null, ?, site_id, url, ?, rejected, etag, last_modified,
        document_id, extractor, null, origin, chosen_for from observations where id = ?""",
        [own_hash, time, observation_id],
    )
    if copy:
        share_pages(store, observation_id, copy)
    return int(store.value("select id from observations where hash = ?", [own_hash]))


def share_pages(store: Store, earlier: int, later: int) -> None:
    store.execute(
        """insert into observation_pages
        select ?, position, page_id, url from observation_pages where observation_id = ?""",
        [later, earlier],
    )


def promote(store: Store, outcome_id: int) -> None:
    """Turn a confirmation into an observation, which the later ones then confirm."""
    sql = "select site_id, time, observation_id from outcomes where id = ?"
    site_id, time, earlier = store.execute(sql, [outcome_id]).fetchone()
    store.execute(
        """update outcomes set observation_id = iif(id = ?, null, ?)
        where site_id = ? and time >= ? and +observation_id = ? and observation_id is not null""",
        [outcome_id, copy_observation(store, earlier, time), site_id, time, earlier],
    )


def withdraw(store: Store, observation_ids: Iterable[int]) -> list[str]:
    """Let no outcome confirm these observations any more, and return the times of those that did."""
    confirming = "from outcomes where observation_id in (select value from json_each(?))"
    given = [id_list(observation_ids)]
    times = store.column(f"select time {confirming}", given)
    store.execute(f"update outcomes set observation_id = null where id in (select id {confirming})", given)
    return times
