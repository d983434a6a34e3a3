"""Which policy each site had in force in each period."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from policytopics.corpus.errors import InputError
from policytopics.corpus.store import Store, eligible, observations

MONTHS = {"month": 1, "quarter": 3, "year": 12}


@dataclass(frozen=True)
class Panel:
    """A site counts from its first dated eligible policy on, by the version in force at the end of each period."""

    by: str
    periods: range
    histories: dict[str, tuple[list[int], list[int]]]

    @classmethod
    def of(cls, store: Store, by: str, since: str | None = None, until: str | None = None) -> Self:
        if by not in MONTHS:
            raise InputError(f"a period is a month, a quarter or a year, not {by!r}")

        def period(time: str | None) -> int:
            assert time is not None
            return (12 * int(time[:4]) + int(time[5:7]) - 1) // MONTHS[by]

        usable, histories, last = eligible.document_ids(store), {}, 0
        for history in observations.histories(store):
            if versions := [version for version in history if version.document in usable]:
                histories[history[0].site] = [period(v.first_seen) for v in versions], [v.document for v in versions]
                last = max(last, period(versions[-1].last_seen))
        first = min((starts[0] for starts, _ in histories.values()), default=1)
        return cls(
            by, range(max(first, period(since or "0000-01")), min(last, period(until or "9999-12")) + 1), histories
        )

    @classmethod
    def finest(cls, store: Store, most_periods: int) -> Self:
        """By the shortest period of which there are no more than this many, or else by year."""
        panels = (cls.of(store, by) for by in MONTHS)
        return next(panel for panel in panels if len(panel.periods) <= most_periods or panel.by == "year")

    def name(self, period: int) -> str:
        year, month = divmod(period * MONTHS[self.by], 12)
        return {"month": f"{year}-{month + 1:02}", "quarter": f"{year}-Q{month // 3 + 1}", "year": str(year)}[self.by]

    def in_force(self, period: int) -> Iterator[tuple[str, int]]:
        for site, (starts, shown) in self.histories.items():
            if index := bisect_right(starts, period):
                yield site, shown[index - 1]

    def established(self) -> range:
        """The periods from the first in which a third of the sites have joined."""
        joined = sorted(starts[0] for starts, _ in self.histories.values() if starts[0] < self.periods.stop - 1)
        return range(max(self.periods.start, joined[len(joined) // 3]), self.periods.stop) if joined else self.periods

    def constant(self, periods: range) -> Self:
        """Only the sites that count in all of `periods`."""
        kept = {site: history for site, history in self.histories.items() if history[0][0] <= periods.start}
        return type(self)(self.by, periods, kept)
