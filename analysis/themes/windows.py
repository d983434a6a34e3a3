"""Divides the corpus into what came before a date or a generation, and what has come since."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby
from typing import Self

from policytopics.corpus.document import digest
from policytopics.corpus.store import Store, Version, eligible, observations

_DEFAULT_SPAN = timedelta(days=365)


@dataclass(frozen=True)
class Window:
    """Each site's policies in order, `before` and `since`. A site with none is left out of either.

    `date` is None where the corpus is divided at a generation.
    """

    label: str
    date: str | None
    before: Mapping[str, list[Version]]
    since: Mapping[str, list[Version]]

    @classmethod
    def at_date(cls, store: Store, start: str) -> Self:
        """Divide the corpus at a date. Undated text counts as earlier."""
        return cls(start[:10], start, *_divided(store, lambda version, _: (version.first_seen or "") >= start))

    @classmethod
    def at_generation(cls, store: Store, generation: int, learnt_up_to: int) -> Self:
        return cls(f"generation {generation}", None, *_divided(store, lambda _, position: position > learnt_up_to))

    def checksum(self) -> str:
        """Return a hash. Two windows that have the same give the same themes."""
        sides = (
            [(site, version.document) for site, own in side.items() for version in own]
            for side in (self.before, self.since)
        )
        return digest(*(repr(side).encode() for side in sides)).hex()


def default_start(store: Store) -> str | None:
    """A year before the newest policy, but only after the day by which a third of the sites had joined.

    It is None if no policy is that new, or if the last one to be admitted has no date.
    """
    positions = eligible.counted(store)
    versions = [version for version in observations.all_versions(store) if version.document in positions]
    if not versions or max(versions, key=lambda version: positions[version.document]).first_seen is None:
        return None
    days = [(version.site, date.fromisoformat(version.first_seen[:10])) for version in versions if version.first_seen]
    joined = sorted(dict(reversed(days)).values())
    established, newest = joined[(len(joined) - 1) // 3], max(day for _, day in days)
    if newest == established:
        return None
    return (newest - min(_DEFAULT_SPAN, newest - established - timedelta(days=1))).isoformat()


def _divided(
    store: Store, is_new: Callable[[Version, int], bool]
) -> tuple[dict[str, list[Version]], dict[str, list[Version]]]:
    """Divide each site's versions into earlier and new ones.

    `is_new` is given a version and its document's position in the admissions.
    """
    positions = eligible.counted(store)
    before: dict[str, list[Version]] = {}
    since: dict[str, list[Version]] = {}
    for site, versions in groupby(observations.all_versions(store), key=lambda version: version.site):
        for version in versions:
            if version.document in positions:
                side = since if is_new(version, positions[version.document]) else before
                side.setdefault(site, []).append(version)
    return before, since
