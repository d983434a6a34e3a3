"""How typical a policy's wording is, whatever its length."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np

from policytopics.corpus.arrays import Floats, Ints
from policytopics.corpus.lemmas import Lemmas
from policytopics.models.generations import FittedModels
from policytopics.models.terms import can_be_terms

WARNING_PERCENTILE = 5
_FAMILIAR_DIRECTIONS = 60


def segment_scores(models: FittedModels, bodies: Lemmas) -> tuple[Floats, Floats]:
    """How typical each segment is of policies, and how familiar. Both are less for each unknown word.

    The first is its cosine with the segments' first direction. The second is its cosine with the space of the leading
    directions: a passage on security is far from the first, and familiar all the same.
    """
    counts = models.terms.words.count(bodies)
    projected = models.word_sums.log_entropy(counts) @ models.segment_lsi.directions[:, :_FAMILIAR_DIRECTIONS]
    words = np.bincount(bodies.rows, can_be_terms(bodies.words)[bodies.tokens], len(bodies))
    known = np.sqrt(np.asarray(counts.sum(axis=1))[:, 0] / np.maximum(words, 1))
    return projected[:, 0] * known, np.linalg.norm(projected, axis=1) * known


def policy_typicality(by_segment: Floats, owners: Ints, words: Floats, policies: int) -> Floats:
    """The mean over each policy's segments, by their `words` of prose. Unlike the paper's sum, it does not grow."""
    means: Floats = np.bincount(owners, by_segment * words, policies) / np.maximum(
        np.bincount(owners, words, policies), 1
    )
    return means


def quantiles_of(values: Sequence[float] | Floats) -> list[float]:
    return [round(float(value), 5) for value in np.percentile(values, range(101))] if len(values) else []


def percentile(value: float, table: Sequence[float]) -> float:
    """Where `value` stands among the corpus's `quantiles`. Among equals it stands in the middle."""
    value = round(value, 5)
    low, high = bisect_left(table, value), bisect_right(table, value)
    if low < high:
        return (low + high - 1) / 2
    if low in (0, len(table)):
        return 100.0 if low else 0.0
    return round(low - 1 + (value - table[low - 1]) / (table[low] - table[low - 1]), 1)
