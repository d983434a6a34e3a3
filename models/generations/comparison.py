"""Compares numbers of topics, to help a user choose one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from policytopics.corpus.lemmas import Lemmas
from policytopics.corpus.runtime import Workers
from policytopics.models.algorithms import Stream
from policytopics.models.generations import quality
from policytopics.models.generations.generation import FittedModels
from policytopics.models.generations.starts import best_start
from policytopics.models.generations.training import check_size


@dataclass(frozen=True)
class Comparison:
    """How NMF does with one number of topics.

    :ivar topics: That number.
    :ivar coherence, diversity: As in `GenerationInfo`.
    :ivar explained_variance: The share that it explains of segments which it did not learn from.
    """

    topics: int
    coherence: float
    diversity: float
    explained_variance: float


def compare_topic_counts(
    models: FittedModels, sample: Lemmas, topic_counts: Sequence[int], seed: int
) -> list[Comparison]:
    """Fit NMF with each number of topics on a sample of the corpus, and keep none of them."""
    counts = models.terms.count(sample)
    matrix, held_out = models.segment_sums.tfidf(counts), np.arange(counts.shape[0]) % 5 == 4
    stream = Stream.of(matrix[~held_out])
    check_size(max(topic_counts), stream.rows, len(models.terms))
    comparisons = []
    for count in topic_counts:
        model = best_start(stream.sample, models.terms, count, seed).learn(stream, Workers(1))
        words = model.top_terms(models.terms)
        coherence = quality.coherence(words, models.terms, counts)
        variance = model.explained_variance(matrix[held_out])
        comparisons.append(
            Comparison(count, round(coherence, 4), round(quality.diversity(words), 4), round(variance, 4))
        )
    return comparisons
