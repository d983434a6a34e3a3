"""Every trend that the explorer charts, with the sites and the policies behind each point."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from policytopics.analysis.trends import (
    MEASURE,
    Panel,
    PhraseTrend,
    Point,
    Series,
    having_series,
    moving_phrases,
    trend_points,
)
from policytopics.corpus.arrays import Flags, Ints
from policytopics.corpus.store import Store, search
from policytopics.explorer.charts import Chart
from policytopics.explorer.wording import definitions, figure, percent, practice_title
from policytopics.operations.figures import requested_series
from policytopics.operations.trends import TrendRequest, trend_panels
from policytopics.storage import Folder

# A period with a smaller share of the sites than this swings by chance, and would set a chart's scale.
_STEADY_SHARE = 0.2


@dataclass(frozen=True)
class Trend:
    """`name` tells it from the others of its `kind`."""

    kind: str
    name: str
    title: str
    points: list[Point]
    same_sites: list[Point]
    series: Series

    @cached_property
    def chart(self) -> Chart:
        """From the first period that has enough sites."""
        most = max(point.sites for point in self.points)
        first = next(index for index, point in enumerate(self.points) if point.sites >= _STEADY_SHARE * most)
        shown = self.points[first:] if self.points[first + 1 :] else self.points
        periods = {point.period for point in shown}
        return Chart(shown, [point for point in self.same_sites if point.period in periods])

    def label(self, value: float | None) -> str:
        if self.kind != MEASURE:
            return percent(value)
        return figure(value, definitions()["terms"][self.name]["digits"])


@dataclass(frozen=True)
class TrendBook:
    """The matrices have a row for each of the `sites` and a column for each of the `periods`.

    `documents` has the policy in force, or 0 where the site does not count. The `same` sites count throughout.
    """

    by: str
    periods: list[str]
    method: str
    sites: list[str]
    documents: Ints
    carried: Flags
    same: Set[str]
    trends: Mapping[tuple[str, str], Trend]
    rising: list[PhraseTrend]
    fading: list[PhraseTrend]

    @classmethod
    def of(cls, folder: Folder, store: Store, more: Mapping[tuple[str, str], Iterable[int]]) -> Self | None:
        """By the shortest period that gives a readable chart, or None until the corpus spans more than one.

        It has the series of `trends`, and `more`: for each kind and name, the documents that have it.
        """
        request = TrendRequest(by=None)
        by, panel, same, method = trend_panels(folder, store, request)
        if len(panel.periods) < 2:
            return None
        ids = panel.documents()
        rising, fading = moving_phrases(store, folder.language(store), same)
        phrases = [one.written for one in (*rising, *fading)]
        having: dict[tuple[str, str], Iterable[int]] = {
            **more,
            **{("phrase", phrase): search.documents_with(store, phrase) for phrase in phrases},
        }
        series = requested_series(folder, store, request, ids)
        series += [having_series(kind, name, ids, documents) for (kind, name), documents in having.items()]
        trends = {(trend.kind, trend.name): trend for trend in _trends(series, panel, same) if trend.points}
        names = list(panel.histories)
        rows = sorted(range(len(names)), key=lambda row: names[row].lower())
        documents, carried = (
            np.column_stack(own)[rows] for own in zip(*map(panel.in_force, panel.periods), strict=True)
        )
        sites, periods = [names[row] for row in rows], [period.name for period in panel.periods]
        return cls(by, periods, method, sites, documents, carried, same.histories.keys(), trends, rising, fading)

    def flags(self, by_document: Flags) -> Flags:
        """For each site and period, the flag of the document in force. The last is for all ids beyond it."""
        return by_document.take(self.documents, mode="clip")


def _trends(series: Sequence[Series], panel: Panel, same: Panel) -> list[Trend]:
    trends = {(one.kind, one.name): Trend(one.kind, *_naming(one), [], [], one) for one in series}
    for point in trend_points(panel, series, None):
        trends[point.kind, point.name].points.append(point)
    for point in trend_points(same, series, None):
        trends[point.kind, point.name].same_sites.append(point)
    return list(trends.values())


def _naming(series: Series) -> tuple[str, str]:
    """Its name and its title. A topic goes by its id, which lasts when it is renamed."""
    if series.kind == "topic":
        id_, _, title = series.name.partition(". ")
        return id_, title
    if series.kind == MEASURE:
        return series.name, definitions()["terms"][series.name]["name"]
    return series.name, practice_title(series.name) if series.kind == "practice" else series.name
