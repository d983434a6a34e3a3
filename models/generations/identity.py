"""Gives topics ids that outlive updates and rebuilds, for as long as the topics keep their meaning.

A topic is held against the meaning that its id was given for, and not against its last state. So many small updates
cannot carry an id, and the name that a user gave it, to another theme.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from policytopics.corpus.arrays import Floats
from policytopics.models.terms import Vocabulary, unit

_SAME_MEANING = 0.5


@dataclass(frozen=True)
class Meaning:
    """A topic's strongest terms and their weights, from when it got its id or, later, the user's `name`."""

    weights: dict[str, float]
    name: str | None = None

    @classmethod
    def of(cls, component: Floats, terms: Vocabulary, idf: Floats | None = None) -> Self:
        """Take the terms that users are shown. With `idf`, those that are common in every topic count for less."""
        words = terms.top(component)
        columns = [terms.columns[word] for word in words]
        weights = unit(component[columns] * (1 if idf is None else idf[columns]))
        return cls(dict(zip(words, weights.astype(float).round(4).tolist(), strict=True)))

    @classmethod
    def of_ranks(cls, words: Sequence[str], name: str | None) -> Self:
        """Make a meaning from the terms alone, the strongest first, where their weights are lost."""
        weights = unit(1 / np.sqrt(np.arange(1, len(words) + 1)))
        return cls(dict(zip(words, weights.round(4).tolist(), strict=True)), name)

    def likeness(self, other: "Meaning") -> float:
        """Return the cosine of the two."""
        return sum(weight * other.weights.get(word, 0) for word, weight in self.weights.items())


def carried_over(components: Floats, old: Vocabulary, new: Vocabulary) -> Floats:
    """Return unit-length topics with their weights moved to the columns of `new`."""
    moved = np.zeros((len(components), len(new)), np.float32)
    columns = np.array([new.columns.get(name, -1) for name in old.names], dtype=np.int64)
    moved[:, columns[columns >= 0]] = unit(components)[:, columns >= 0]
    return moved


def predecessors(meanings: Sequence[Meaning], earlier: Sequence[Meaning], cosines: Floats) -> dict[int, int]:
    """Return, for each topic that continues one of the `earlier` ones, that one's row.

    Of the pairs that mean the same, those are chosen whose `cosines`, between their latest states, are highest.
    """
    from scipy.optimize import linear_sum_assignment

    likeness = np.array([[meaning.likeness(other) for other in earlier] for meaning in meanings])
    alike = likeness.reshape(cosines.shape) >= _SAME_MEANING
    rows, columns = linear_sum_assignment((1 + cosines) * alike, maximize=True)
    return {row: column for row, column in zip(rows.tolist(), columns.tolist(), strict=True) if alike[row, column]}
