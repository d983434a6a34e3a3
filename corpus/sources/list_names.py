"""Names the sites of a site list by the rule of `identity`, before any of their texts is known."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from policytopics.corpus.site_names import location_of, owner_words, site_key
from policytopics.corpus.sources.identity import Origin
from policytopics.corpus.sources.problems import Problem
from policytopics.corpus.store import ListedSite, Store, observations, site_lists, sites


class ListNamer:
    """Names the rows of one site list, and joins those of one site. Each chunk must be stored before the next."""

    def __init__(self, store: Store, source: str, path: Path | None) -> None:
        self._store, self._source, self._path = store, source, path
        self._earlier_keys: set[str] = set()
        # The hosts that are known to have several operators' policies.
        self._shared_hosts = sites.shared_hosts(store)

    def named(self, rows: Sequence[ListedSite]) -> Iterator[ListedSite | Problem]:
        """Yield each site of a chunk once."""
        chosen: dict[str, ListedSite] = {}
        self._shared_hosts.update(
            row.name for row in rows if row.address and _location(row) and _is_an_operators(row.address)
        )
        for row in sorted(rows, key=self._turn):
            for name in self._names(row):
                rival = chosen.get(site_key(name)) or self._from_earlier_chunk(name)
                if rival is None or _is_one_site(rival, row):
                    own = row if name == row.name else replace(row, name=name)
                    chosen[site_key(name)] = _joined(rival, own) if rival else own
                    break
            else:
                cause = f"{row.name} is listed already with another address; give each its own name in a `site` column"
                yield Problem(self._source, row.row, cause)
        self._earlier_keys.update(chosen)
        yield from chosen.values()

    def _turn(self, row: ListedSite) -> int:
        """Return a row's rank for its host's name: the row that had it before, then the home page, then the others."""
        location = _location(row)
        if not location:
            return 1
        stored = site_lists.stored(self._store, row.name)
        return 0 if stored and _location(stored) == location else 2

    def _from_earlier_chunk(self, name: str) -> ListedSite | None:
        return site_lists.stored(self._store, name) if site_key(name) in self._earlier_keys else None

    def _names(self, row: ListedSite) -> list[str]:
        """Return the names that the row may take, the best first."""
        if row.address is None:
            return [row.name]
        if not _location(row):
            return [] if row.name in self._shared_hosts and self._is_taken_by_an_operator(row.name) else [row.name]
        own_name = Origin.of_url(row.policy_url or row.home_url).names[-1]
        if sites.id_of(self._store, own_name):
            return [own_name]
        return [own_name] if self._is_anothers(row) else [row.name, own_name]

    def _is_taken_by_an_operator(self, host: str) -> bool:
        """Whether a list has given the host's name to one of the policies on it, which its home page must not join."""
        stored = site_lists.stored(self._store, host)
        return stored is not None and _is_an_operators(stored.policy_url or stored.home_url)

    def _is_anothers(self, row: ListedSite) -> bool:
        """Whether the site that has the host's name is known to be another operator's than the row's."""
        if stored := site_lists.stored(self._store, row.name):
            known = list(filter(None, [_location(stored)]))
        else:
            known = [sighting.location for sighting in observations.located_sightings(self._store, row.name)]
        if not known or _has_same_owner(_location(row), known):
            return False
        if stored and site_lists.is_only_on_other_lists(self._store, row.name, self._path):
            return True
        # The user may have corrected the address, unless the row's and the site's both say whose they are.
        location = location_of(str(row.address))
        if stored and _has_same_owner(location, [location_of(stored.home_url)]):
            return False
        return bool(owner_words(location)) and any(map(owner_words, known))


def _location(row: ListedSite) -> str:
    url = row.policy_url or row.home_url
    # Nearly every row of a long list is a bare home page.
    return "" if url.endswith("/") and url.count("/") == 3 else location_of(url)


def _is_an_operators(url: str) -> bool:
    return bool(owner_words(location_of(url)))


def _is_one_site(first: ListedSite, second: ListedSite) -> bool:
    """Whether two rows that would have one name mean one policy."""
    if first.policy_url and second.policy_url:
        return (first.host, _location(first)) == (second.host, _location(second))
    return _has_same_owner(
        location_of(first.address or first.home_url), [location_of(second.address or second.home_url)]
    )


def _joined(first: ListedSite, second: ListedSite) -> ListedSite:
    """Join two rows for one site. That with a policy's address wins."""
    winner = second if second.policy_url and not first.policy_url else first
    return replace(winner, columns={**second.columns, **first.columns})


def _has_same_owner(location: str, others: Iterable[str]) -> bool:
    return owner_words(location) in map(owner_words, others)
