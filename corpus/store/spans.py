"""The versions that count in figures, with the time for which each was in force. The view `v_policies` defines them."""

from collections import defaultdict
from typing import NamedTuple

from policytopics.corpus.store.connection import Store


class Span(NamedTuple):
    """An undated version has no times. One that `is_current` has not been `replaced`."""

    document: int
    first_seen: str | None
    last_seen: str | None
    replaced: str | None
    is_current: bool


def by_site(store: Store) -> dict[str, list[Span]]:
    """Each site's, in order."""
    found = defaultdict(list)
    rows = store.execute(
        "select site, document, first_seen, last_seen, replaced, current from v_policies order by site, version"
    )
    for site, document, first_seen, last_seen, replaced, is_current in rows:
        found[site].append(Span(document, first_seen, last_seen, replaced, bool(is_current)))
    return dict(found)


def totals(store: Store) -> tuple[int, str | None, str | None]:
    """How many sites have a current policy, and when any policy was first and last seen."""
    sites, first, last = store.execute(
        "select total(current), min(first_seen), max(last_seen) from v_policies"
    ).fetchone()
    return int(sites), first, last
