"""The geometry of the trend charts."""

from collections.abc import Sequence
from dataclasses import dataclass

from policytopics.analysis.history import Point
from policytopics.explorer.rendering import figure, percent


@dataclass(frozen=True)
class Chart:
    """One series in a box of 200 by 60. Shares start at zero, and a measure's range is its own."""

    points: Sequence[Point]

    @property
    def is_share(self) -> bool:
        return self.points[0].count is not None

    @property
    def range(self) -> tuple[float, float]:
        values = [point.value for point in self.points]
        return (0, 1) if self.is_share else (min(values) * 0.95, max(values) * 1.05 or 1)

    @property
    def dots(self) -> list[tuple[float, float, Point]]:
        (low, high), step = self.range, 192 / max(1, len(self.points) - 1)
        return [
            (round(4 + index * step, 1), round(56 - 52 * (point.value - low) / (high - low), 1), point)
            for index, point in enumerate(self.points)
        ]

    def label(self, point: Point) -> str:
        return percent(point.value) if self.is_share else figure(point.value, 0 if point.value >= 100 else 2)
