"""The versions that count in figures, with the time for which each was in force. The view `v_policies` defines them."""

import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from policytopics.corpus.store.connection import Store
from policytopics.corpus.store.memo import memoized


class Span(NamedTuple):
    """A version in force, with the `days` on which it was seen, in order. An undated one has none, and no times.

    One that `is_current` has not been `replaced`.
    """

    document: int
    first_seen: str | None
    replaced: str | None
    is_current: bool
    days: tuple[str, ...]


@memoized
def by_site(store: Store) -> Mapping[str, Sequence[Span]]:
    """Return each site's spans, in order."""
    sightings = store.execute(
        "select site, version, group_concat(distinct substr(time, 1, 10)) from v_sightings group by site, version"
    )
    # Many sites are seen on the same days.
    days = {(site, version): tuple(sorted(map(sys.intern, own.split(",")))) for site, version, own in sightings}
    found = defaultdict(list)
    rows = store.execute("select site, version, document, first_seen, replaced, current from v_policies order by 1, 2")
    for site, version, document, first_seen, replaced, is_current in rows:
        found[site].append(Span(document, first_seen, replaced, bool(is_current), days.get((site, version), ())))
    return dict(found)


def totals(store: Store) -> tuple[int, str | None, str | None]:
    """How many sites have a current policy, and when any policy was first and last seen."""
    sites, first, last = store.execute(
        "select total(current), min(first_seen), max(last_seen) from v_policies"
    ).fetchone()
    return int(sites), first, last
