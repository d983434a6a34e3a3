"""How typical a policy's wording is, whatever its length."""

from collections.abc import Sequence

import numpy as np

from policytopics.corpus.lemmas import Floats, Ints, Lemmas
from policytopics.models.generation import Parts
from policytopics.models.terms import can_be_terms

WARNING_PERCENTILE = 5


def segment_typicality(parts: Parts, bodies: Lemmas) -> Floats:
    """Each segment's cosine with the segments' first direction, less for each word that the corpus does not know."""
    counts = parts.terms.words.count(bodies)
    cosines = parts.word_sums.log_entropy(counts) @ parts.segment_lsi.directions[:, 0]
    words = np.bincount(bodies.rows, can_be_terms(bodies.words)[bodies.tokens], len(bodies))
    typicality: Floats = cosines * np.sqrt(np.asarray(counts.sum(axis=1))[:, 0] / np.maximum(words, 1))
    return typicality


def policy_typicality(by_segment: Floats, owners: Ints, words: Floats, policies: int) -> Floats:
    """The mean over each policy's segments, by their `words` of prose. Unlike the paper's sum, it does not grow."""
    means: Floats = np.bincount(owners, by_segment * words, policies) / np.maximum(
        np.bincount(owners, words, policies), 1
    )
    return means


def quantiles(values: Sequence[float] | Floats) -> list[float]:
    return [round(float(value), 5) for value in np.percentile(values, range(101))] if len(values) else []


def percentile(value: float, table: Sequence[float]) -> float:
    """Where `value` stands among the corpus's `quantiles`. Among equals it stands in the middle."""
    points, first, ties = np.unique(table, return_index=True, return_counts=True)
    return round(float(np.interp(round(value, 5), points, first + (ties - 1) / 2, left=0, right=100)), 1)
