"""Decides which site a row, a file or an archived page belongs to, where it gives no name of its own.

It takes the shortest name that is not another operator's: the host's or the file's, and otherwise one with its
location. As versions of one site, two operators' policies would be changes that never happened.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import PurePath
from typing import Self

from policytopics.corpus.characters import tidy
from policytopics.corpus.site_names import (
    fitted_name,
    is_url,
    location_of,
    owner_words,
    parse_address,
    site_key,
    site_name,
    split_address,
)
from policytopics.corpus.sources.problems import Problem
from policytopics.corpus.store import ListedSite, Observation, Store, documents, observations, site_lists, sites
from policytopics.corpus.store.observations import Sighting

# Two addresses that have different policies within this time of each other are two documents, and not a move.
_SIDE_BY_SIDE = timedelta(days=30)
_FOLDER = "folder:"


@dataclass(frozen=True)
class Origin:
    """The `names` that a text's site may have, the shortest first, and its `location` on a host or among folders."""

    names: tuple[str, ...]
    location: str | None = None

    @classmethod
    def of_url(cls, url: str) -> Self:
        host, url = parse_address(url)
        location = location_of(url)
        return cls((host, fitted_name(host + location)) if location else (host,), location)

    @classmethod
    def of_name(cls, name: str) -> Self:
        """Make the origin for a name that the user gave. It stands, unless it is only the address of a policy."""
        site = site_name(name)
        _, location = split_address(site) or ("", "")
        if location and (is_url(name) or not owner_words(location)):
            return cls.of_url(name)
        return cls((site,))

    @classmethod
    def of_file(cls, name: str, folder: PurePath) -> Self:
        """Make the origin of a file whose name within a folder, less its suffix, is `name`."""
        site = site_name(name)
        if split_address(site) and owner_words(site):
            return cls((site,))
        folders = [tidy(part) for part in folder.parts if owner_words(part)]
        longer = (fitted_name("/".join([*folders[-depth:], site])) for depth in range(1, len(folders) + 1))
        return cls((site, *longer), _FOLDER + "/".join(folders))

    @property
    def is_file(self) -> bool:
        return (self.location or "").startswith(_FOLDER)


def placed(store: Store, seen: Observation, origin: Origin, import_id: int) -> Observation:
    """Return the observation under the name of its site."""
    is_told_by_url = seen.url and location_of(seen.url) == origin.location
    name = _name_for(store, seen, origin, import_id) if len(origin.names) > 1 else origin.names[0]
    return replace(seen, site=name, origin=None if is_told_by_url else origin.location)


def _name_for(store: Store, seen: Observation, origin: Origin, import_id: int) -> str:
    if sites.id_of(store, origin.names[-1]):
        return origin.names[-1]
    earlier = {name: _sightings(store, name, origin) for name in origin.names[:-1]}
    for name, sightings in earlier.items():
        if any(one.location == origin.location for one in sightings):
            return name
    for name, sightings in earlier.items():
        if not sightings or any(one.document_hash == seen.document.hash for one in sightings):
            return name
        if origin.is_file:
            # A file such as `acme.md` says whose it is, so a later one is its next version, wherever it lies.
            if owner_words(name) and all(one.import_id != import_id for one in sightings):
                return name
        elif _has_moved(store, seen, str(origin.location), sightings):
            return name
    return origin.names[-1]


def _sightings(store: Store, name: str, origin: Origin) -> list[Sighting]:
    """Return those of a site that came from the same kind of place, a folder or an address."""
    found = observations.located_sightings(store, name)
    return [one for one in found if one.location.startswith(_FOLDER) == origin.is_file]


def _has_moved(store: Store, seen: Observation, location: str, sightings: Sequence[Sighting]) -> bool:
    """Whether a text at a new location follows on from a site's others, and does not stand beside them."""
    if not _has_same_owner(location, (one.location for one in sightings)):
        return False
    if seen.time is None:
        return all(one.time for one in sightings)
    time = datetime.fromisoformat(seen.time)
    near = [one for one in sightings if one.time and abs(datetime.fromisoformat(one.time) - time) <= _SIDE_BY_SIDE]
    if not near:
        return True
    days = sorted(str(one.time)[:10] for one in near)
    overlaps = days[0] <= seen.time[:10] <= days[-1]
    return not overlaps and seen.document.keeps_most_of(documents.load(store, near[-1].document))


def _has_same_owner(location: str, others: Iterable[str]) -> bool:
    return owner_words(location) in map(owner_words, set(others))


class ListNamer:
    """Names the rows of one site list, and joins those of one site. Each chunk must be stored before the next."""

    def __init__(self, store: Store, source: str) -> None:
        self._store, self._source = store, source
        self._earlier_keys: set[str] = set()

    def named(self, rows: Iterable[ListedSite]) -> Iterator[ListedSite | Problem]:
        """Yield each site of a chunk once."""
        chosen: dict[str, ListedSite] = {}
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
        """A host's name goes to the row that had it before, or else to its home page, or else to the first."""
        location = _location(row)
        if not location:
            return 1
        stored = site_lists.stored(self._store, row.name)
        return 0 if stored and _location(stored) == location else 2

    def _from_earlier_chunk(self, name: str) -> ListedSite | None:
        return site_lists.stored(self._store, name) if site_key(name) in self._earlier_keys else None

    def _names(self, row: ListedSite) -> list[str]:
        """Return the names that the row may take, the best first."""
        if row.address is None or not _location(row):
            return [row.name]
        own_name = Origin.of_url(row.policy_url or row.home_url).names[-1]
        if sites.id_of(self._store, own_name):
            return [own_name]
        location, known = location_of(row.address), self._known_locations(row.name)
        is_anothers = owner_words(location) and known and not _has_same_owner(location, known)
        return [own_name] if is_anothers else [row.name, own_name]

    def _known_locations(self, name: str) -> list[str]:
        """Return where a list has said that a site's policy is or, failing any list, where imports found it."""
        if stored := site_lists.stored(self._store, name):
            return list(filter(None, [_location(stored), location_of(stored.home_url)]))
        return [one.location for one in observations.located_sightings(self._store, name)]


def _location(row: ListedSite) -> str:
    return location_of(row.policy_url or row.home_url)


def _is_one_site(first: ListedSite, second: ListedSite) -> bool:
    """Whether two rows that would have one name mean one policy."""
    if first.policy_url and second.policy_url:
        return (first.host, _location(first)) == (second.host, _location(second))
    return _has_same_owner(
        location_of(first.address or first.home_url), [location_of(second.address or second.home_url)]
    )


def _joined(first: ListedSite, second: ListedSite) -> ListedSite:
    """Of two rows for one site, that with a policy's address wins."""
    winner = second if second.policy_url and not first.policy_url else first
    return replace(winner, columns={**second.columns, **first.columns})
