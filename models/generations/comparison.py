"""Compares numbers of topics, to help a user choose one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from policytopics.corpus.lemmas import SegmentSample
from policytopics.corpus.runtime import Workers
from policytopics.models.generations import quality
from policytopics.models.generations.generation import FittedModels
from policytopics.models.generations.refits import fitted_nmf
from policytopics.models.generations.stability import nmf_stability
from policytopics.models.generations.training import check_size

NEARLY_AS_STABLE = 0.05


@dataclass(frozen=True)
class Comparison:
    """How NMF does with one number of topics.

    :ivar topics: That number.
    :ivar coherence, diversity: As in `GenerationInfo`.
    :ivar explained_variance: The share that it explains of segments which it did not learn from.
    :ivar stability: The mean of its topics' stability, as in `Topic`.
    :ivar chosen: Whether this is the number that is recommended.
    """

    topics: int
    coherence: float
    diversity: float
    explained_variance: float
    stability: float
    chosen: bool = False


def compare_topic_counts(
    models: FittedModels, sample: SegmentSample, topic_counts: Sequence[int], seed: int, workers: Workers
) -> list[Comparison]:
    """Fit NMF with each number of topics on a sample of the corpus, and keep none of them."""
    counts, held_out = models.terms.count(sample.bodies), np.arange(len(sample.sites)) % 5 == 4
    texts, sites = models.training_vectors(sample)[~held_out], sample.sites[~held_out]
    check_size(max(topic_counts), len(sites), len(models.terms))
    comparisons = []
    for count in topic_counts:
        model = fitted_nmf(texts, sites, count, seed, workers)
        words = model.top_terms(models.terms)
        comparison = Comparison(
            topics=count,
            coherence=round(quality.coherence(words, models.terms, counts), 4),
            diversity=round(quality.diversity(words), 4),
            explained_variance=round(model.explained_variance(models.weighted("nmf", counts[held_out])), 4),
            stability=round(float(nmf_stability(model, texts, sites, seed, workers).mean()), 4),
        )
        comparisons.append(comparison)
    best = _recommended(comparisons)
    return [replace(row, chosen=row is best) for row in comparisons]


def _recommended(comparisons: Sequence[Comparison]) -> Comparison:
    """Return the one with the most topics, of those that are nearly as stable as any."""
    least = max(row.stability for row in comparisons) - NEARLY_AS_STABLE
    return max((row for row in comparisons if row.stability >= least), key=lambda row: row.topics)
