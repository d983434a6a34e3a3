"""The geometry of the topics' map: a circle for each topic, with near topics side by side.

The circles stand on a grid, so that no name covers another however many topics there are.
"""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from policytopics.analysis.categories import Alignment
from policytopics.corpus.arrays import Floats, Ints
from policytopics.models.summary import Topic

_MOST_COLUMNS, _CELL_WIDTH, _CELL_HEIGHT = 6, 170, 150
_LARGEST_RADIUS, _LEAST_RADIUS = 36, 5
_LONGEST_LINK = 1.2 * _CELL_WIDTH
_LINE_CHARACTERS, _LINES = 19, 3
# The style sheet has this many colours for categories.
_COLOURS = 12
# Arranging stops at a local optimum, so it is tried again: as often as this many topics in all allow.
_ARRANGED_TOPICS = 500
_NO_GAIN = 1e-9


class Circle(NamedTuple):
    """A topic's place. `lines` are its name, and `colour` is the number of its `category`, if it matches one."""

    topic: Topic
    x: float
    y: float
    radius: float
    lines: list[str]
    category: str | None
    colour: int | None


@dataclass(frozen=True)
class TopicMap:
    """The `circles`, and `links` between neighbours of which one is nearer to the other than to any."""

    width: int
    height: int
    circles: list[Circle]
    links: list[tuple[Circle, Circle]]

    @classmethod
    def of(cls, topics: Sequence[Topic], nearness: Floats, alignment: Alignment | None) -> Self:
        """Lay out the topics. `nearness` has a row and a column for each."""
        columns = min(_MOST_COLUMNS, math.ceil(math.sqrt(1.5 * len(topics))))
        rows, places = np.divmod(np.arange(len(topics)), columns)
        # Every second row is shifted by half a cell, which gives a circle six neighbours.
        cells = np.column_stack(
            [(places + 0.5 + rows % 2 / 2) * _CELL_WIDTH, rows * _CELL_HEIGHT + _LARGEST_RADIUS + 6]
        )
        nearness = nearness * (1 - np.eye(len(topics)))
        largest, categories = max(topic.weight for topic in topics) or 1, _categories(alignment)
        circles = [
            Circle(
                topic,
                x,
                y,
                round(max(_LEAST_RADIUS, _LARGEST_RADIUS * math.sqrt(topic.weight / largest)), 1),
                textwrap.wrap(topic.name, _LINE_CHARACTERS, max_lines=_LINES, placeholder=" …"),
                *categories.get(topic.id, (None, None)),
            )
            for topic, (x, y) in zip(topics, cells[_arrangement(nearness, cells)].tolist(), strict=True)
        ]
        pairs = {tuple(sorted((row, int(own.argmax())))) for row, own in enumerate(nearness) if own.any()}
        ends = ((circles[first], circles[second]) for first, second in sorted(pairs))
        # A longer line would cross other topics' names.
        links = [(one, other) for one, other in ends if math.hypot(one.x - other.x, one.y - other.y) < _LONGEST_LINK]
        return cls(int((columns + 0.5) * _CELL_WIDTH), int(rows[-1] + 1) * _CELL_HEIGHT, circles, links)


def _arrangement(nearness: Floats, cells: Floats) -> Ints:
    """Return each topic's cell, such that the distances between topics, weighted by their nearness, add up to least."""
    distances, generator = np.linalg.norm(cells[:, None] - cells, axis=2), np.random.default_rng(0)
    # With the square, a topic's few near ones count for more than its many distant ones.
    weights = nearness**2
    starts = (generator.permutation(len(cells)) for _ in range(max(1, _ARRANGED_TOPICS // len(cells))))
    tries = (_after_swaps(order, weights, distances) for order in starts)
    return min(tries, key=lambda order: float((weights * distances[np.ix_(order, order)]).sum()))


def _after_swaps(order: Ints, weights: Floats, distances: Floats) -> Ints:
    """Swap the two topics that shorten the weighted distances most, until no swap does.

    SciPy's `quadratic_assignment` does the same far more slowly, and its quick method leaves near topics apart.
    """
    while True:
        apart = distances[np.ix_(order, order)]
        # The cost of each topic in each one's cell.
        costs = weights @ apart
        moves = costs - np.diag(costs)[:, None] + weights * apart
        changes = moves + moves.T
        pair = list(np.unravel_index(changes.argmin(), changes.shape))
        if changes.min() > -_NO_GAIN:
            return order
        order[pair] = order[pair[::-1]]


def _categories(alignment: Alignment | None) -> dict[int, tuple[str, int]]:
    """Return the category that each topic matches best, with its colour."""
    matches = (
        (match.cosine, match.topic, mapping.category, number % _COLOURS)
        for number, mapping in enumerate(alignment.mappings if alignment else ())
        for match in mapping.topics
    )
    return {topic: (category, colour) for _, topic, category, colour in sorted(matches)}
