"""Many sites' histories as arrays, so that a question about a day is answered for all of them at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Self

import numpy as np

from policytopics.corpus.arrays import Flags, Ints
from policytopics.corpus.store import Span

# Days are numbered from 1, and all come before this.
_NEVER = date.max.toordinal() + 1


@cache
def day_number(day: str) -> int:
    return date.fromisoformat(day).toordinal()


def _day_of(time: str | None) -> int:
    return day_number(time[:10]) if time else _NEVER


@dataclass(frozen=True)
class Timeline:
    """The sites' spans.

    The first five arrays have an entry for each span, site by site. `owners` are the places of their sites.

    `sightings` has one sorted number for each span and day on which it was seen.
    """

    owners: Ints
    documents: Ints
    first_seen: Ints
    replaced: Ints
    is_current: Flags
    sightings: Ints
    site_count: int

    @classmethod
    def of(cls, histories: Sequence[Sequence[Span]]) -> Self:
        spans = [span for history in histories for span in history]
        sightings = (index * _NEVER + day_number(day) for index, span in enumerate(spans) for day in span.days)
        return cls(
            np.repeat(np.arange(len(histories)), list(map(len, histories))),
            np.array([span.document for span in spans], np.int64),
            np.array([_day_of(span.first_seen) for span in spans], np.int64),
            np.array([_day_of(span.replaced) for span in spans], np.int64),
            np.array([span.is_current for span in spans], bool),
            np.fromiter(sightings, np.int64),
            len(histories),
        )

    def bounds(self) -> tuple[str, str]:
        """The first and the last day on which a dated span was seen or replaced. Without any, the first is later."""
        days = np.concatenate((self.sightings % _NEVER, self.replaced[self.first_seen < _NEVER]))
        days = days[days < _NEVER]
        first, last = days.min(initial=_NEVER - 1), days.max(initial=1)
        return date.fromordinal(int(first)).isoformat(), date.fromordinal(int(last)).isoformat()

    def in_force(self, end: str | None) -> Ints:
        """Return each site's span that holds just before the day `end`, or else at present. It is -1 if none does."""
        holds = (self.first_seen < day_number(end)) & (self.replaced >= day_number(end)) if end else self.is_current
        spans = np.full(self.site_count, -1)
        spans[self.owners[holds]] = np.flatnonzero(holds)
        return spans

    def last_seen(self, spans: Ints, end: str | None) -> Ints:
        """The last day before `end` on which each was seen, or 0. That it turned up again later does not count."""
        earlier = np.searchsorted(self.sightings, spans * _NEVER + _day_of(end))
        latest = np.concatenate(([-1], self.sightings))[earlier]
        days: Ints = np.maximum(latest - spans * _NEVER, 0) * (spans >= 0)
        return days
