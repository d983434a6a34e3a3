"""Decides which site a row, a file or an archived page belongs to, where it gives no name of its own.

It takes the shortest name that is not another operator's: the host's or the file's, and otherwise one with its
location. As versions of one site, two operators' policies would be changes that never happened.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import PurePath
from typing import Self

from policytopics.corpus.characters import tidy
from policytopics.corpus.site_names import (
    fitted_name,
    host_and_location,
    is_url,
    location_of,
    owner_words,
    site_name,
    split_address,
    without_dates,
)
from policytopics.corpus.store import Observation, Store, documents, observations, sites
from policytopics.corpus.store.observations import Sighting

# Two addresses that have different policies within this time of each other are two documents, and not a move.
_SIDE_BY_SIDE = timedelta(days=30)
_FOLDER = "folder:"
_SETTLED_ORIGINS = 10_000


@dataclass(frozen=True)
class Origin:
    """The `names` that a text's site may have, the shortest first, and its `location` on a host or among folders."""

    names: tuple[str, ...]
    location: str | None = None

    @classmethod
    def of_url(cls, url: str) -> Self:
        host, location = host_and_location(url)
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
        if split_address(site) and _says_whose(site):
            return cls((site,))
        folders = list(filter(None, (without_dates(tidy(part)) for part in folder.parts)))
        longer = (fitted_name("/".join([*folders[-depth:], site])) for depth in range(1, len(folders) + 1))
        return cls((site, *longer), _FOLDER + "/".join(folders))

    @property
    def is_file(self) -> bool:
        return (self.location or "").startswith(_FOLDER)


class Placer:
    """Gives the observations of one import the names of their sites."""

    def __init__(self, store: Store, import_id: int) -> None:
        self._store, self._import_id = store, import_id
        # The site of each recent origin, where it does not depend on the text.
        self._settled: dict[Origin, str] = {}

    def needs_store(self, origin: Origin) -> bool:
        """Whether the answer depends on the sites' observations, which must then all be stored."""
        return len(origin.names) > 1 and origin not in self._settled

    def placed(self, seen: Observation, origin: Origin) -> Observation:
        name = self._name(seen, origin) if self.needs_store(origin) else self._settled.get(origin, origin.names[0])
        is_told_by_url = seen.url and location_of(seen.url) == origin.location
        return replace(seen, site=name, origin=None if is_told_by_url else origin.location)

    def _name(self, seen: Observation, origin: Origin) -> str:
        *shorter, longest = origin.names
        if sites.id_of(self._store, longest):
            return self._settle(origin, longest)
        earlier = {name: self._sightings(name, origin) for name in shorter}
        for name, sightings in earlier.items():
            if _is_its_location(str(origin.location), sightings):
                return self._settle(origin, name)
        for name, sightings in earlier.items():
            if not sightings or self._continues(name, seen, origin, sightings):
                return name
        return self._settle(origin, longest)

    def _settle(self, origin: Origin, name: str) -> str:
        if len(self._settled) >= _SETTLED_ORIGINS:
            self._settled.clear()
        self._settled[origin] = name
        return name

    def _sightings(self, name: str, origin: Origin) -> list[Sighting]:
        """Return those of a site that came from the same kind of place, a folder or an address."""
        found = observations.located_sightings(self._store, name)
        return [sighting for sighting in found if sighting.location.startswith(_FOLDER) == origin.is_file]

    def _continues(self, name: str, seen: Observation, origin: Origin, sightings: Sequence[Sighting]) -> bool:
        """Whether a text from a new location follows on from a site's others, and does not stand beside them."""
        is_later_import = all(sighting.import_id != self._import_id for sighting in sightings)
        if origin.is_file:
            return is_later_import and _says_whose(name)
        owner = owner_words(str(origin.location))
        other_owners = {owner_words(sighting.location) for sighting in sightings}
        is_same_owner = owner in other_owners
        if owner and any(other_owners) and not is_same_owner:
            return False
        if any(sighting.document_hash == seen.document.hash for sighting in sightings):
            return True
        if any(sighting.location == origin.location for sighting in sightings):
            # It showed the site's text beside the site's own address, and now has a text of its own.
            return False
        dated = [sighting for sighting in sightings if sighting.time]
        if seen.time and dated:
            return self._has_moved(seen, dated, is_same_owner=is_same_owner)
        are_all_undated = not (seen.time or dated)
        return is_same_owner and (is_later_import or not are_all_undated)

    def _has_moved(self, seen: Observation, dated: Sequence[Sighting], *, is_same_owner: bool) -> bool:
        """Whether the dates and the texts are those of one policy that has moved."""
        time = datetime.fromisoformat(str(seen.time))

        def distance(other: Sighting) -> timedelta:
            return abs(datetime.fromisoformat(str(other.time)) - time)

        near_days = [str(sighting.time)[:10] for sighting in dated if distance(sighting) <= _SIDE_BY_SIDE]
        if is_same_owner and not near_days:
            return True
        if near_days and (not is_same_owner or near_days[0] <= time.date().isoformat() <= near_days[-1]):
            return False
        return seen.document.keeps_most_of(documents.load(self._store, min(dated, key=distance).document))


def _says_whose(file_name: str) -> bool:
    """Whether a file's name names its site, as `acme` and `bt` do, and `privacy` and `privacy.fr` do not."""
    words = owner_words(file_name)
    return any(len(word) > 2 or word.isdigit() for word in words) or (bool(words) and file_name.isalnum())


def _is_its_location(location: str, sightings: Sequence[Sighting]) -> bool:
    """Whether a site began at a location or has moved there. One that has only shown the same text is not its own."""
    here = [sighting for sighting in sightings if sighting.location == location]
    if not here or sightings[0].location == location:
        return bool(here)
    arrival = (here[0].time or "")[:10]
    elsewhere = (sighting for sighting in sightings if owner_words(sighting.location) != owner_words(location))
    return all((sighting.time or "")[:10] < arrival for sighting in elsewhere)
