"""Which sites are due for a crawl, and the outcome of each attempt."""

import json
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.store import lapses, sites
from policytopics.corpus.store.confirmations import SIGHTINGS
from policytopics.corpus.store.connection import Store, id_list

# After this many answers of "not modified" in a row, a policy is fetched in full.
_MOST_NOT_MODIFIED = 3


@dataclass(frozen=True)
class LastFetch:
    """Where a site's policy was last found, and what lets its server answer "not modified"."""

    observation: int
    url: str
    etag: str | None
    last_modified: str | None


@dataclass(frozen=True)
class DueSite:
    id: int
    name: str
    home_url: str
    policy_url: str | None = None
    last_fetch: LastFetch | None = None


@dataclass(frozen=True)
class Schedule:
    """A site is due if never attempted, or last attempted before the time for its kind of outcome.

    Its server is not believed about "not modified" with `force`, or if its last full answer came before `stale_before`.
    """

    settled_before: str
    transient_before: str
    retry: Sequence[str]
    force: bool
    stale_before: str


def listed_count(store: Store) -> int:
    return int(store.value("select count(*) from sites where host is not null"))


def due_groups(store: Store, schedule: Schedule) -> list[list[int]]:
    """The due sites in groups by host, those that have waited longest first."""
    rows = store.execute(
        """select json_group_array(s.id) from sites s left join outcomes o on o.id = s.outcome_id
        where s.host is not null and not s.paused and (
            o.id is null or :force or o.outcome in (select value from json_each(:retry))
            or o.time <= iif(o.transient, :soon, :late))
        group by s.host order by min(coalesce(o.id, 0)), min(s.id)""",
        {
            "force": schedule.force,
            "retry": json.dumps(list(schedule.retry)),
            "soon": schedule.transient_before,
            "late": schedule.settled_before,
        },
    )
    return [json.loads(ids) for (ids,) in rows]


def only_retries(store: Store, ids: Iterable[int]) -> bool:
    """Whether each of these sites failed at its last attempt, and some other did not."""
    last = dict(store.execute("select s.id, o.outcome = 'found' from sites s join outcomes o on o.id = s.outcome_id"))
    return any(last.values()) and all(last.get(id_) == 0 for id_ in ids)


def due_sites(store: Store, ids: Sequence[int], schedule: Schedule) -> list[DueSite]:
    """Return what the crawler needs to know of these sites. One that is to be fetched in full has no validators."""
    may_ask = "not :force and s.fetched > :stale and s.not_modified < :most"
    rows = store.execute(
        f"""select s.id, s.name, s.home_url, s.given_policy_url, o.id, o.url,
            iif({may_ask}, o.etag, null), iif({may_ask}, o.last_modified, null)
        from json_each(:ids) j cross join sites s on s.id = j.value
        left join observations o on o.id = (
            select id from observations where site_id = s.id and url like 'http%' and +document_id = (
                select document_id from versions where site_id = s.id and number = {sites.last_version("s.id")})
            order by time desc, id desc limit 1)""",
        {"ids": id_list(ids), "force": schedule.force, "stale": schedule.stale_before, "most": _MOST_NOT_MODIFIED},
    )
    return [DueSite(row[0], row[1], row[2], row[3], LastFetch(*row[4:]) if row[4] else None) for row in rows]


def words_held_back(store: Store, site_id: int) -> int | None:
    """The length of the page last seen on a site, if it was rejected although it may be a policy."""
    words: int | None = store.value(
        """select iif(o.rejected and d.is_policy is not 0, d.words, null)
        from observations o join documents d on d.id = o.document_id
        where o.site_id = ? order by o.time desc, o.id desc limit 1""",
        [site_id],
    )
    return words


def record_outcome(
    store: Store,
    site_id: int,
    time: str,
    outcome: Outcome,
    url: str | None,
    detail: str,
    is_transient: bool,
    confirmed: int | None = None,
) -> Outcome:
    """Record an attempt, and any observation that it `confirmed`.

    A rejected page that the user has overruled counts as found.
    """
    if outcome is not Outcome.FOUND and store.value(
        """select d.overruled from observations o join documents d on d.id = o.document_id
        where o.site_id = ? and (o.time = ? or o.id = ?) and o.rejected""",
        [site_id, time, confirmed],
    ):
        outcome, detail, is_transient = Outcome.FOUND, "overruled", False
    recorded = store.execute(
        "insert into outcomes values (null, ?, ?, ?, ?, ?, ?, ?)",
        [site_id, time, outcome, url, detail, is_transient, confirmed],
    )
    store.execute("update sites set outcome_id = ? where id = ?", [recorded.lastrowid, site_id])
    lapses.renew(store, site_id, last_only=True)
    return outcome


def note_full_fetch(store: Store, site_id: int, time: str) -> None:
    store.execute("update sites set fetched = ?, not_modified = 0 where id = ?", [time, site_id])


def note_not_modified(store: Store, site_id: int) -> None:
    store.execute("update sites set not_modified = not_modified + 1 where id = ?", [site_id])


def host_waits(store: Store) -> dict[str, float]:
    """Return the hosts that have asked to be left alone, each until a time in seconds since the epoch."""
    return dict(store.execute("select host, until from host_waits where until > ?", [time.time()]))


def add_host_waits(store: Store, waits: Mapping[str, float]) -> None:
    store.execute_many("insert or replace into host_waits values (?, ?)", waits.items())


def accept_rejected(store: Store, site_id: int) -> None:
    """Count the site's last attempt as found, if it ended in a rejected page."""
    store.execute(
        f"""update outcomes set outcome = :found, detail = 'overruled', transient = 0
        where id = (select outcome_id from sites where id = :site)
        and time in (select time from {SIGHTINGS} where rejected)""",
        {"found": Outcome.FOUND, "site": site_id},
    )
    lapses.renew(store, site_id)
