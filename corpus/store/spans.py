"""The versions that count in figures, with the time for which each was in force. The view `v_policies` defines them."""

import sys
from collections import defaultdict
from typing import NamedTuple

from policytopics.corpus.store.connection import Store


class Span(NamedTuple):
    """`days` are those on which it was seen, in order. An undated version has none, and no times.

    One that `is_current` has not been `replaced`.
    """

    document: int
    first_seen: str | None
    replaced: str | None
    is_current: bool
    days: tuple[str, ...]


def by_site(store: Store) -> dict[str, list[Span]]:
    """Each site's, in order."""
    found = defaultdict(list)
    rows = store.execute(
        """select site, document, first_seen, replaced, current,
            (select group_concat(distinct substr(time, 1, 10)) from v_sightings
                where site = p.site and version = p.version)
        from v_policies p order by site, version"""
    )
    for site, document, first_seen, replaced, is_current, days in rows:
        # Many sites are seen on the same days.
        ordered = tuple(sorted(map(sys.intern, days.split(",")))) if days else ()
        found[site].append(Span(document, first_seen, replaced, bool(is_current), ordered))
    return dict(found)


def totals(store: Store) -> tuple[int, str | None, str | None]:
    """How many sites have a current policy, and when any policy was first and last seen."""
    sites, first, last = store.execute(
        "select total(current), min(first_seen), max(last_seen) from v_policies"
    ).fetchone()
    return int(sites), first, last
