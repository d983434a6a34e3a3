"""Fits topics again on samples of the sites. What most of those fits find is where NMF starts, and what is stable."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from policytopics.corpus.arrays import Floats, Ints
from policytopics.corpus.runtime import Workers
from policytopics.models.algorithms import Nmf, Stream
from policytopics.models.terms import Matrix, unit

# Among many topics, luck evens out and a fit is slow, so all trials together have at most this many.
_TRIALS, _TRIED_TOPICS = 10, 300
# A trial reads whole sites, up to this many texts and this share of them.
_TRIAL_TEXTS, _TRIAL_SHARE = 8000, 0.8
# It leaves out the terms that less than this share of its texts have, which saves most of its time.
_TRIAL_TERM_SHARE = 0.0015
# Trials' topics are the same if their mean cosine is at least this.
_SAME_TOPIC = 0.6
# Below this many texts, a trial takes less time than it would to send it to a worker.
_TEXTS_FOR_WORKERS = 3000


def site_samples(
    sites: Ints, count: int, seed: int, most: int = _TRIAL_TEXTS, share: float = _TRIAL_SHARE
) -> Iterator[Ints]:
    """Yield `count` random choices of rows, each with the texts of some of the `sites`."""
    generator, size = np.random.default_rng(seed), min(most, int(np.ceil(share * len(sites))))
    for _ in range(count):
        places = generator.permutation(sites.max() + 1)[sites]
        yield np.sort(np.argsort(places, kind="stable")[:size])


def workers_for(texts: Matrix, workers: Workers) -> Workers:
    """Return the workers, or this process alone if the texts are few."""
    return workers if texts.shape[0] >= _TEXTS_FOR_WORKERS else Workers(1)


def on_common_terms(fit: Callable[[Matrix, Ints], Floats], texts: Matrix) -> Floats:
    """Return the topics that `fit` finds in the texts without their rarest terms, as rows over all of the terms."""
    columns = np.flatnonzero(texts.getnnz(axis=0) >= _TRIAL_TERM_SHARE * texts.shape[0])
    fitted = fit(texts[:, columns], columns)
    topics = np.zeros((len(fitted), texts.shape[1]), np.float32)
    topics[:, columns] = fitted
    return topics


def trial(count: int, seed: int, texts: Matrix) -> Floats:
    """Return the topics of one quick NMF, as rows."""
    return on_common_terms(
        lambda common, _: Nmf.start(common, count, seed=seed).learn(Stream.of(common), Workers(1)).components, texts
    )


def trials(texts: Matrix, sites: Ints, count: int, seed: int, workers: Workers) -> list[Floats]:
    """Return the topics of several quick NMFs, each of other sites."""
    samples = site_samples(sites, max(1, min(_TRIALS, _TRIED_TOPICS // count)), seed)
    return list(workers_for(texts, workers).map(partial(trial, count, seed), (texts[rows] for rows in samples)))


def consensus(fits: Sequence[Floats]) -> Nmf:
    """Return a model that has learnt nothing, with the topics that most of the fits found.

    NMF ends in a local optimum near its start. This start changes little with the text, and so the topics do too.
    """
    from scipy.cluster.hierarchy import fcluster, linkage

    pooled, count = np.vstack(fits), len(fits[0])
    distances = np.maximum(1 - pooled @ pooled.T, 0)[np.triu_indices(len(pooled), 1)]
    tree = linkage(distances.astype(float), "average")
    groups = fcluster(tree, 1 - _SAME_TOPIC, "distance")
    if groups.max() < count:
        groups = fcluster(tree, count, "maxclust")
    _, firsts, sizes = np.unique(groups, return_index=True, return_counts=True)
    # A fit's first topics are its weightiest, and so they win a tie.
    ranks = np.bincount(groups, np.tile(np.arange(count), len(fits)))[groups[firsts]] / sizes
    chosen = firsts[np.lexsort((ranks, -sizes))[:count]]
    topics = np.array([*(pooled[groups == groups[first]].sum(axis=0) for first in chosen), *fits[0]])[:count]
    return Nmf.starting_at(unit(topics).T)


def fitted_nmf(texts: Matrix, sites: Ints, count: int, seed: int, workers: Workers) -> Nmf:
    """Fit NMF to texts in memory, from the `consensus` of its trials."""
    return consensus(trials(texts, sites, count, seed, workers)).learn(Stream.of(texts), workers)


def agreement(topics: Floats, fits: Sequence[Floats]) -> Floats:
    """Return each topic's mean cosine with its partner in each of the fits. Partners are matched one to one."""
    from scipy.optimize import linear_sum_assignment

    totals = np.zeros(len(topics))
    for fit in fits:
        cosines = np.abs(unit(topics) @ unit(fit).T)
        rows, columns = linear_sum_assignment(cosines, maximize=True)
        totals[rows] += cosines[rows, columns]
    return np.minimum(totals / len(fits), 1)
