"""Which sites count in each period, and by which policy.

A site counts if the text that it had in force at the period's end is a policy in the workspace's language.
"""

from collections import defaultdict
from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from itertools import compress
from typing import NamedTuple, Self

import numpy as np

from policytopics.analysis.trends.timeline import Timeline, day_number
from policytopics.corpus.arrays import Flags, Ints
from policytopics.corpus.errors import InputError
from policytopics.corpus.store import Span, Store, spans

MONTHS = {"month": 1, "quarter": 3, "year": 12}
NO_GROUP = "(none)"


class Period(NamedTuple):
    """The time from the day `start` until just before the day `end`.

    Without an end it is the present, undated policies too.
    """

    name: str
    start: str
    end: str | None


class InForce(NamedTuple):
    """For each of a panel's sites in one period: its policy's document, or 0 if the site does not count.

    A policy is `carried` if it was seen only before the period.
    """

    documents: Ints
    carried: Flags


def days_after(day: str, days: int) -> str:
    return (date.fromisoformat(day[:10]) + timedelta(days=days)).isoformat()


def day_after(bound: str) -> str:
    """Return the day after the end of a year, a month or a day.

    A month's bound is its 31st, whether or not it has one.
    """
    first_of_month = f"{bound[:7]}-01"
    return min(days_after(first_of_month, int(bound[8:10])), f"{days_after(first_of_month, 31)[:7]}-01")


def calendar_periods(by: str, first: str, last: str) -> list[Period]:
    """The months, quarters or years from that of one time to that of another."""
    if by not in MONTHS:
        raise InputError(f"a period is a month, a quarter or a year, not {by!r}")
    first_number, last_number = ((12 * int(time[:4]) + int(time[5:7]) - 1) // MONTHS[by] for time in (first, last))
    return [_period(by, number) for number in range(first_number, last_number + 1)]


def _period(by: str, number: int) -> Period:
    (year, month), (end_year, end_month) = (divmod(end * MONTHS[by], 12) for end in (number, number + 1))
    name = {"month": f"{year}-{month + 1:02}", "quarter": f"{year}-Q{month // 3 + 1}", "year": str(year)}[by]
    return Period(name, f"{year:04}-{month + 1:02}-01", f"{end_year:04}-{end_month + 1:02}-01")


@dataclass(frozen=True)
class Panel:
    """The sites that count in some periods.

    A policy that was last seen before a period began is carried forward into it: by `carry_days` at most, if set.
    """

    periods: Sequence[Period]
    histories: Mapping[str, Sequence[Span]]
    carry_days: int | None = None

    @classmethod
    def of(cls, store: Store, carry_days: int | None = None) -> Self:
        """Return the store's panel, which has no periods yet."""
        return cls((), spans.by_site(store), carry_days)

    @cached_property
    def _timeline(self) -> Timeline:
        return Timeline.of(list(self.histories.values()))

    def by(self, unit: str, since: str | None = None, until: str | None = None) -> Self:
        """Return the panel with the months, quarters or years in which there are policies.

        The last ends early if `until` does.
        """
        first, last = self._timeline.bounds()
        periods = calendar_periods(unit, max(first, since or first), min(last, until or last))
        if periods and until and until < str(periods[-1].end):
            periods[-1] = periods[-1]._replace(end=day_after(until))
        return replace(self, periods=periods)

    def finest_unit(self, most_periods: int) -> str:
        """The shortest of which there are no more than this many, or else the year."""
        return next(unit for unit in MONTHS if unit == "year" or len(self.by(unit).periods) <= most_periods)

    def without(self, sites: Collection[str]) -> Self:
        return replace(self, histories={site: own for site, own in self.histories.items() if site not in sites})

    def only_documents(self, ids: Container[int]) -> Self:
        """Return the panel in which a site counts only while it has one of these documents."""
        kept = {site: [span for span in own if span.document in ids] for site, own in self.histories.items()}
        return replace(self, histories={site: own for site, own in kept.items() if own})

    def in_force(self, period: Period) -> InForce:
        timeline, start = self._timeline, day_number(period.start)
        spans = timeline.in_force(period.end)
        last_seen = timeline.last_seen(spans, period.end)
        counts = spans >= 0 if self.carry_days is None else (spans >= 0) & (last_seen >= start - self.carry_days)
        return InForce(timeline.documents[spans] * counts, counts & (last_seen > 0) & (last_seen < start))

    def documents(self) -> list[int]:
        """Return the documents that are in force in any period."""
        ids = np.unique([self.in_force(period).documents for period in self.periods]).astype(np.int64)
        return list(filter(None, ids.tolist()))

    def rows_by_group(self, groups: Mapping[str, str] | None) -> dict[str | None, Ints]:
        """The places of each group's sites, in the order of the groups' names. Without groups, all are in None."""
        rows = defaultdict(list)
        for row, site in enumerate(self.histories):
            rows[None if groups is None else groups.get(site, NO_GROUP)].append(row)
        return {group: np.array(rows[group]) for group in sorted(rows, key=str)}

    def established(self) -> Sequence[Period]:
        """The periods from the first in which a third of the sites have joined, of those that join before the last."""
        firsts = (next((span.first_seen for span in own if span.first_seen), None) for own in self.histories.values())
        joined = sorted(first for first in firsts if first and self.periods and first < self.periods[-1].start)
        return [period for period in self.periods if not joined or joined[len(joined) // 3] < str(period.end)]

    def same_sites(self, periods: Sequence[Period]) -> Self:
        """Return the panel over these periods, with only the sites that count in all of them."""
        counts = np.ones(len(self.histories), bool)
        for period in periods:
            counts &= self.in_force(period).documents > 0
        return replace(self, periods=periods, histories=dict(compress(self.histories.items(), counts.tolist())))
