"""Measures each topic's stability: how nearly it is found again by a fresh fit on some of the sites."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from policytopics.corpus.arrays import Floats, Ints
from policytopics.corpus.lemmas import SegmentSample, WordCounts
from policytopics.corpus.runtime import Workers
from policytopics.models.algorithms import Lda, Nmf, Stream
from policytopics.models.generations.generation import FittedModels
from policytopics.models.generations.refits import agreement, on_common_terms, site_samples, trial, workers_for
from policytopics.models.terms import Matrix

# A refit of many topics is slow, so beyond this number there are half as many.
_REFITS, _MANY_TOPICS = 4, 75
# A refit reads at most this many texts and this share of them. With more, it would agree just by having read the same.
_REFIT_TEXTS, _REFIT_SHARE = 5000, 0.5
# Fewer sites than this give no samples worth the name.
STABILITY_SITES = 10


def topic_stability(
    models: FittedModels, sample: SegmentSample, policies: WordCounts, seed: int, workers: Workers
) -> dict[str, Floats]:
    """Return the topics' `agreement` with each model's refits. LSI reads the `policies`, the others the `sample`."""
    from policytopics.models.algorithms import gensim_bridge

    counted, count = models.weighting.count(models.terms, sample.bodies, sample.headings), len(models.nmf.components)
    chunks = _samples(counted, sample.sites, count, seed)
    refit = partial(
        _refitted,
        models.subset("segment_sums", "weighting"),
        count,
        models.guided.guides,
        len(models.guided.components),
        seed,
    )
    fits = dict(
        zip(("nmf", "lda", "guided"), zip(*workers_for(counted, workers).map(refit, chunks), strict=True), strict=True)
    )
    whole = models.weighted("lsi", models.terms.words.from_counts(policies))
    some_policies = _samples(whole, np.arange(whole.shape[0]), count, seed)
    fits["lsi"] = tuple(gensim_bridge.decompose(some, count, seed)[0].T for some in some_policies)
    sizes = {"lsi": count, "guided": len(models.guided.components)}
    # LDA's topics all have the common terms, by which any two would seem alike.
    emphasis = {"lda": models.segment_sums.idf**2}
    return {
        name: agreement(
            models.components(name, sizes.get(name, count)) * emphasis.get(name, 1),
            [fit * emphasis.get(name, 1) for fit in found],
        )
        for name, found in fits.items()
    }


def nmf_stability(model: Nmf, texts: Matrix, sites: Ints, seed: int, workers: Workers) -> Floats:
    """Return the stability of an NMF that has learnt these texts."""
    count = len(model.components)
    fits = workers_for(texts, workers).map(partial(trial, count, seed), _samples(texts, sites, count, seed))
    return agreement(model.components, list(fits))


def _samples(texts: Matrix, sites: Ints, topics: int, seed: int) -> Iterator[Matrix]:
    refits = _REFITS if topics <= _MANY_TOPICS else _REFITS // 2
    # With the seed itself, they would be the samples that NMF started from.
    return (texts[rows] for rows in site_samples(sites, refits, seed + 1, _REFIT_TEXTS, _REFIT_SHARE))


def _refitted(
    models: FittedModels, count: int, guides: Floats, guided_count: int, seed: int, counted: Matrix
) -> tuple[Floats, Floats, Floats]:
    """Fit NMF, LDA and the guided topics from nothing, and return their topics as rows."""
    counts = counted[:, : len(models.segment_sums.having)]
    texts, alone = models.weighted("nmf", counts), Workers(1)
    free = trial(count, seed, models.weighting.training_vectors(models.segment_sums, counted))

    def lda(common: Matrix, columns: Ints) -> Floats:
        start = Lda.start(common, Nmf.starting_at(free.T).transform(texts), free.T[columns])
        return start.learn(Stream.of(common), alone).components

    def guided(common: Matrix, columns: Ints) -> Floats:
        start = Nmf.guided_by(guides[columns], free.T[columns], guided_count)
        return start.learn(Stream.of(common), alone).components

    return free, on_common_terms(lda, counts), on_common_terms(guided, texts) if guides.size else free
