"""A series has a value for each policy, and a point sums it up over the sites of one period."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from policytopics.analysis.statistics import mean_interval, median_interval, rounded, share_interval
from policytopics.analysis.trends.panel import InForce, Period
from policytopics.corpus.arrays import Flags, Floats, Ints
from policytopics.models.summary import Topic

MEASURE = "measure"
# A topic's mean share of a policy.
PREVALENCE = "prevalence"


class Estimate(NamedTuple):
    """A share, a prevalence or a median, between the ends of its interval."""

    low: float | None
    value: float
    high: float | None


@dataclass(frozen=True)
class Point:
    """One share or measure, for one period and one group of sites.

    :ivar kind: `measure`, `phrase`, `practice`, `category`, `topic`, `theme`, or `prevalence` for a topic's mean
        share of a policy.
    :ivar name: Which one it is. A trend of one practice has a name for each stance, such as `sells (yes)`.
    :ivar period: Such as `2025` or `2025-Q3`.
    :ivar group: The sites' value in the column of `group_by`.
    :ivar sites: The number of sites that count.
    :ivar count: For a share, the number of those that have it.
    :ivar value: The share or the prevalence, from 0 to 1, or a measure's mean.
    :ivar low, high: Its 95% interval, or None if the sites are too few.
    :ivar carried: The number of sites whose policy was not seen in the period.
    :ivar median, median_low, median_high: For a measure, the median with its 95% interval.
    :ivar lower_quartile, upper_quartile: For a measure, the quartiles.
    """

    kind: str
    name: str
    period: str
    group: str | None
    sites: int
    count: int | None
    value: float
    low: float | None
    high: float | None
    carried: int
    median: float | None = None
    median_low: float | None = None
    median_high: float | None = None
    lower_quartile: float | None = None
    upper_quartile: float | None = None

    @property
    def estimate(self) -> Estimate:
        """The figure that charts show: the `value`, or a measure's median."""
        if self.median is None:
            return Estimate(self.low, self.value, self.high)
        return Estimate(self.median_low, self.median, self.median_high)


@dataclass(frozen=True)
class Series:
    """A value for each document that is known: whether it has something, or a measure of it.

    `by_document` has NaN for the others, and its last place is for all ids beyond those that are known.
    `own_key` is its `key` where the name will not do.
    """

    kind: str
    name: str
    by_document: Floats
    topic: Topic | None = None
    own_key: str | None = None

    @classmethod
    def from_values(cls, kind: str, name: str, documents: Ints, values: Floats | Flags) -> Self:
        precision = {MEASURE: np.float64, PREVALENCE: np.float32}.get(kind, np.float16)
        by_document = np.full(documents.max(initial=0) + 2, np.nan, precision)
        by_document[documents] = values
        return cls(kind, name, by_document)

    @property
    def key(self) -> str:
        """What tells it from the others of its kind. A topic goes by its id, which lasts when it is renamed."""
        return str(self.topic.id) if self.topic else self.own_key or self.name

    @property
    def is_count(self) -> bool:
        """Whether a document has it or not, so that a point counts sites."""
        return self.kind not in (MEASURE, PREVALENCE)

    @property
    def is_empty(self) -> bool:
        return bool(np.isnan(self.by_document).all())

    def of(self, documents: Ints) -> Floats:
        """Return each document's value, or NaN where it is not known."""
        return self.by_document.take(documents, mode="clip").astype(float)


class Sample(NamedTuple):
    """Some sites in one period: for each, its policy's document, and whether that was carried forward."""

    period: str
    group: str | None
    documents: Ints
    carried: Flags

    @classmethod
    def of(cls, period: Period, group: str | None, policies: InForce, rows: Ints) -> Self:
        """Make a sample of those sites in these `rows` that count."""
        counting = rows[policies.documents[rows] > 0]
        return cls(period.name, group, policies.documents[counting], policies.carried[counting])

    @classmethod
    def current(cls, documents: Sequence[int] | Ints, period: str = "current") -> Self:
        """Make a sample of these documents, none of which is carried forward."""
        return cls(period, None, np.asarray(documents, np.int64), np.zeros(len(documents), bool))

    def only(self, kept: Flags) -> "Sample":
        return Sample(self.period, self.group, self.documents[kept], self.carried[kept])

    def point(self, series: Series) -> Point | None:
        """Sum a series up over the sample, or return None if it knows none of the documents."""
        values = series.of(self.documents)
        is_known = ~np.isnan(values)
        values, carried = values[is_known], int(self.carried[is_known].sum())
        if not len(values):
            return None
        labels = (series.kind, series.name, self.period, self.group, len(values))
        if series.is_count:
            count = int(values.sum())
            low, high = map(rounded_or_none, share_interval(count, len(values)))
            return Point(*labels, count, rounded(count / len(values)), low, high, carried)
        if series.kind == PREVALENCE:
            low, high = (end and rounded(np.clip(end, 0, 1)) for end in mean_interval(values))
            return Point(*labels, None, rounded(values.mean()), low, high, carried)
        low, high, median_low, median_high = map(rounded_or_none, (*mean_interval(values), *median_interval(values)))
        lower, median, upper = map(rounded_or_none, np.quantile(values, [0.25, 0.5, 0.75]))
        mean = rounded(values.mean())
        return Point(*labels, None, mean, low, high, carried, median, median_low, median_high, lower, upper)


def rounded_or_none(value: float | None) -> float | None:
    return None if value is None else rounded(value)
