"""The geometry of a trend's chart."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from policytopics.analysis.trends import MEASURE, Point

_MOST_STEPS, _MOST_PERIOD_LABELS = 5, 5


class Estimate(NamedTuple):
    """A share or a median, between the ends of its interval."""

    low: float | None
    value: float
    high: float | None


@dataclass(frozen=True)
class Chart:
    """`points` are of all sites, and `same_sites` of those that count throughout. A share's axis starts at 0."""

    points: Sequence[Point]
    same_sites: Sequence[Point]

    width, height = 400, 220
    left, right, top, bottom = 52, 372, 24, 190

    @property
    def is_share(self) -> bool:
        return self.points[0].kind != MEASURE

    @staticmethod
    def estimate(point: Point) -> Estimate:
        if point.median is None:
            return Estimate(point.low, point.value, point.high)
        return Estimate(point.median_low, point.median, point.median_high)

    @cached_property
    def ticks(self) -> list[float]:
        """Round values that span all that is drawn."""
        estimates = map(self.estimate, (*self.points, *self.same_sites))
        values = [value for estimate in estimates for value in estimate if value is not None]
        low, high = 0 if self.is_share else min(values), max(values)
        rough = (high - low or high or 1) / _MOST_STEPS
        power = 10 ** math.floor(math.log10(abs(rough)))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        first = math.floor(low / step)
        last = max(first + 1, math.ceil(round(high / step, 6)))
        return [round(step * number, 6) for number in range(first, last + 1)]

    def tick_label(self, value: float) -> str:
        return f"{100 * value:g}%" if self.is_share else f"{value:,g}"

    @property
    def labelled_points(self) -> Sequence[Point]:
        """Those whose period is written under the axis. The last always is."""
        step = math.ceil(len(self.points) / _MOST_PERIOD_LABELS)
        return self.points[(len(self.points) - 1) % step :: step]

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
        return self._path((point, self.estimate(point).value) for point in points)

    @property
    def band(self) -> str:
        """The outline of the intervals."""
        lows = ((point, self.estimate(point).low) for point in self.points)
        highs = ((point, self.estimate(point).high) for point in reversed(self.points))
        return self._path((*lows, *highs))

    def _path(self, corners: Iterable[tuple[Point, float | None]]) -> str:
        return " ".join(f"{self.x(point)},{self.y(value)}" for point, value in corners if value is not None)
