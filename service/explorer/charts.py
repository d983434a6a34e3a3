"""A trend as the pages show it, and the geometry of its chart."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from policytopics.analysis.trends import MEASURE, PREVALENCE, Point, Series
from policytopics.explorer.wording import definitions, figure, fine_percent, percent, practice_title
from policytopics.operations.trends import TrendBook

_MOST_STEPS, _MOST_PERIOD_LABELS = 5, 5
# A period with a smaller share of the sites than this swings by chance, and would set a chart's scale.
_STEADY_SHARE = 0.2


def axis_title(kind: str) -> str:
    """Say what a chart of this kind of series shows."""
    return {MEASURE: "Median of the sites", PREVALENCE: "Mean share of a policy"}.get(kind, "Share of sites")


def labelled_places(count: int, most: int) -> range:
    """Choose evenly among this many periods those that are written under an axis. The last always is."""
    step = math.ceil(count / most)
    return range((count - 1) % step, count, step)


@dataclass(frozen=True)
class Chart:
    """A line for all sites' `points`, and one for the `same_sites` throughout. A share's axis starts at 0."""

    points: Sequence[Point]
    same_sites: Sequence[Point]

    width, height = 400, 220
    left, right, top, bottom = 52, 372, 24, 190

    @property
    def is_share(self) -> bool:
        return self.points[0].kind != MEASURE

    @property
    def axis_title(self) -> str:
        return axis_title(self.points[0].kind)

    @cached_property
    def ticks(self) -> list[float]:
        """Round values that span all that is drawn."""
        from matplotlib.ticker import MaxNLocator

        values = [value for point in (*self.points, *self.same_sites) for value in point.estimate if value is not None]
        low, high = 0 if self.is_share else min(values), max(values)
        ticks = MaxNLocator(_MOST_STEPS, steps=[1, 2, 5, 10]).tick_values(low, high if high > low else low + 1)
        return [round(float(tick), 6) for tick in ticks]

    def tick_label(self, value: float) -> str:
        return f"{100 * value:g}%" if self.is_share else f"{value:,g}"

    @property
    def labelled_points(self) -> Sequence[Point]:
        return [self.points[place] for place in labelled_places(len(self.points), _MOST_PERIOD_LABELS)]

    def x(self, point: Point) -> float:
        return self._x_by_period[point.period]

    @cached_property
    def _x_by_period(self) -> dict[str, float]:
        step = (self.right - self.left - 8) / max(1, len(self.points) - 1)
        return {point.period: round(self.left + 8 + step * index, 1) for index, point in enumerate(self.points)}

    def y(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.bottom - (self.bottom - self.top) * share, 1)

    def line(self, points: Sequence[Point]) -> str:
        return self._path((point, point.estimate.value) for point in points)

    @property
    def band(self) -> str:
        """The outline of the intervals."""
        lows = ((point, point.estimate.low) for point in self.points)
        highs = ((point, point.estimate.high) for point in reversed(self.points))
        return self._path((*lows, *highs))

    def _path(self, corners: Iterable[tuple[Point, float | None]]) -> str:
        return " ".join(f"{self.x(point)},{self.y(value)}" for point, value in corners if value is not None)


@dataclass(frozen=True)
class Trend:
    """One series, with its points for all sites and for the same throughout."""

    series: Series
    points: list[Point]
    same_sites: list[Point]

    @property
    def title(self) -> str:
        series = self.series
        if series.topic:
            return series.topic.name
        if series.kind == MEASURE:
            return str(definitions()["terms"][series.name]["name"])
        return practice_title(series.name) if series.kind == "practice" else series.name

    @cached_property
    def chart(self) -> Chart:
        """The chart, from the first period that has enough sites."""
        most = max(point.sites for point in self.points)
        first = next(index for index, point in enumerate(self.points) if point.sites >= _STEADY_SHARE * most)
        shown = self.points[first:] if self.points[first + 1 :] else self.points
        periods = {point.period for point in shown}
        return Chart(shown, [point for point in self.same_sites if point.period in periods])

    def label(self, value: float | None) -> str:
        if self.series.kind != MEASURE:
            return percent(value) if self.series.is_count else fine_percent(value)
        return figure(value, definitions()["terms"][self.series.name]["digits"])


def charted_trends(book: TrendBook) -> dict[tuple[str, str], Trend]:
    """Return each trend that has any point, by its series' kind and key."""
    found, trends = book.trends(), {(series.kind, series.name): Trend(series, [], []) for series in book.series}
    for point in found.points:
        trends[point.kind, point.name].points.append(point)
    for point in found.same_sites:
        trends[point.kind, point.name].same_sites.append(point)
    return {(trend.series.kind, trend.series.key): trend for trend in trends.values() if trend.points}
