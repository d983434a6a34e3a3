"""Ends a policy's time in force when it has been looked for again and again, and not found.

A miss is a crawl that failed, or a sighting of a notice in the policy's place.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.store import sites
from policytopics.corpus.store.confirmations import SIGHTINGS
from policytopics.corpus.store.connection import Store

LAPSE_DAYS, LAPSE_MISSES = 60, 3


class Miss(NamedTuple):
    time: str
    outcome: str


def lapse_time(last_seen: str | None, misses: Iterable[Miss]) -> str | None:
    """Return when a policy lapsed, if it did, from the misses that followed its last sighting.

    That is once they have gone on for `LAPSE_DAYS`. It is as soon as the third miss if the policy has not been seen
    for that long, or if three have found the domain parked.
    """
    first, parked = None, 0
    for count, miss in enumerate(misses, 1):
        first = first or miss.time
        parked += miss.outcome == Outcome.PARKED
        missing_since = last_seen if last_seen and count >= LAPSE_MISSES else first
        missing_for = datetime.fromisoformat(miss.time) - datetime.fromisoformat(missing_since)
        if missing_for >= timedelta(days=LAPSE_DAYS) or parked >= LAPSE_MISSES:
            return miss.time
    return None


def renew(store: Store, site_id: int, *, last_only: bool = False) -> None:
    """Work out when each of a site's policies lapsed, or only its last, and which document is current."""
    rows = store.execute(
        f"""select number, document_id, first_seen, last_seen, lapsed from versions
        where site_id = ?1 and number >= iif(?2, {sites.last_version("?1")}, 0) and not stands_in
        order by number desc""",
        [site_id, last_only],
    )
    current, replaced = None, None
    for place, (number, document, first_seen, last_seen, stored) in enumerate(rows.fetchall()):
        lapsed = None
        # An undated version is in force only while it is the last.
        if last_seen or place == 0:
            seen = last_seen or _import_time(store, site_id, document)
            lapsed = lapse_time(seen, _misses(store, site_id, seen, replaced))
        if lapsed != stored:
            store.execute("update versions set lapsed = ? where site_id = ? and number = ?", [lapsed, site_id, number])
            store.set_state("lapse edits", edit_count(store) + 1)
        if place == 0 and lapsed is None:
            current = document
        replaced = first_seen
    store.execute("update sites set document_id = ?1 where id = ?2 and document_id is not ?1", [current, site_id])


def _import_time(store: Store, site_id: int, document_id: int) -> str | None:
    time: str | None = store.value(
        """select max(i.time) from observations o join imports i on i.id = o.import_id
        where o.site_id = ? and +o.document_id = ?""",
        [site_id, document_id],
    )
    return time


def _misses(store: Store, site_id: int, after: str | None, before: str | None) -> Iterable[Miss]:
    """Return the misses from a policy's last sighting to the next policy. Any page in between only stands in."""
    rows = store.execute(
        f"""select time, outcome from outcomes
        where site_id = :site and outcome != 'found' and time >= :after and time < :before
        union all
        select time, '' from {SIGHTINGS} where not rejected and time > :after and time < :before
        order by time""",
        {"site": site_id, "after": after or "", "before": before or "never"},
    )
    return map(Miss._make, rows)


def renew_all(store: Store) -> None:
    """Work out the lapses of every site that has had a miss."""
    missed = "select site_id from outcomes where outcome != 'found' union select site_id from versions where stands_in"
    for site_id in store.column(missed):
        renew(store, site_id)


def edit_count(store: Store) -> int:
    """Return a number that grows whenever a policy lapses or is found again."""
    return int(store.state("lapse edits") or 0)
