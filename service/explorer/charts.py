"""The geometry of the trend charts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from policytopics.analysis.history import Point
from policytopics.explorer.rendering import figure, percent


@dataclass(frozen=True)
class Chart:
    """One series in a box of 200 by 60: a share from 0 to 1, or a measure's median in a range of its own.

    `points` are of all sites, and `same_sites` of those that count throughout.
    """

    points: Sequence[Point]
    same_sites: Sequence[Point]

    @property
    def is_share(self) -> bool:
        return self.points[0].count is not None

    def estimate(self, point: Point) -> tuple[float | None, float, float | None]:
        """The share or the median, between the ends of its interval."""
        if point.median is None:
            return point.low, point.value, point.high
        return point.median_low, point.median, point.median_high

    @cached_property
    def _range(self) -> tuple[float, float]:
        points = (*self.points, *self.same_sites)
        values = [value for point in points for value in self.estimate(point) if value is not None]
        margin = 0.05 * (max(map(abs, values)) or 1)
        return (0, 1) if self.is_share else (min(values) - margin, max(values) + margin)

    def place(self, point: Point, value: float | None = None) -> tuple[float, float]:
        """Where a point stands or, with a `value`, where that does in the point's period."""
        index = [own.period for own in self.points].index(point.period)
        value, (low, high) = self.estimate(point)[1] if value is None else value, self._range
        return round(4 + 192 * index / max(1, len(self.points) - 1), 1), round(
            56 - 52 * (value - low) / (high - low), 1
        )

    def line(self, points: Sequence[Point]) -> str:
        return _path(map(self.place, points))

    @property
    def band(self) -> str:
        """The outline of the intervals."""
        lows = [self.place(point, self.estimate(point)[0]) for point in self.points]
        highs = [self.place(point, self.estimate(point)[2]) for point in self.points]
        return _path([*lows, *reversed(highs)])

    def number(self, value: float | None) -> str:
        return percent(value) if self.is_share else figure(value, 0 if self.points[-1].value >= 100 else 2)

    def label(self, point: Point) -> str:
        return self.number(self.estimate(point)[1])

    def interval(self, point: Point) -> str:
        low, _, high = self.estimate(point)
        return "too few sites" if low is None else f"{self.number(low)}–{self.number(high)}"


def _path(places: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{x},{y}" for x, y in places)
