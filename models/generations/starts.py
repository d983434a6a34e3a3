"""Chooses where NMF starts. It ends in a local optimum near its start, and some optima read better than others."""

import numpy as np

from policytopics.corpus.runtime import Workers
from policytopics.models.algorithms import Nmf, Stream
from policytopics.models.generations import quality
from policytopics.models.terms import Matrix, Vocabulary

# Among many topics, luck evens out and a trial is slow, so all trials together have at most this many.
_TRIALS, _TRIED_TOPICS = 6, 300
_TRIAL_TEXTS = 5000
_JUDGED_TEXTS = 12_000
# A trial on part of the sample leaves out the terms that fewer of its texts have, which saves most of its time.
_TRIAL_TERM_TEXTS = 12
# Coherences this close are a tie, which the first fit wins.
_TIE = 0.005


def best_start(sample: Matrix, terms: Vocabulary, count: int, seed: int) -> Nmf:
    """Return a model that has learnt nothing, with the topics of the most coherent of a few quick fits."""
    texts = sample[:: sample.shape[0] // _JUDGED_TEXTS + 1]
    trials = max(1, min(_TRIALS, _TRIED_TOPICS // count))
    first, *rivals = (_trial(sample, count, (seed + number) % 2**32) for number in range(trials))
    if sample.shape[0] <= _TRIAL_TEXTS:
        # These fits are final. Narrow topics are coherent and leave text unexplained, so a rival must explain as much.
        least_explained = first.explained_variance(texts)
        rivals = [trial for trial in rivals if trial.explained_variance(texts) >= least_explained]

    def merit(trial: Nmf) -> float:
        return quality.coherence(trial.top_terms(terms), terms, texts) + _TIE * (trial is first)

    return max([first, *rivals], key=merit)


def _trial(sample: Matrix, count: int, seed: int) -> Nmf:
    texts, width = sample.shape
    columns = np.arange(width)
    if texts > _TRIAL_TEXTS:
        sample = sample[np.random.default_rng(seed).choice(texts, _TRIAL_TEXTS, replace=False)]
        columns = np.flatnonzero(np.bincount(sample.indices) >= _TRIAL_TERM_TEXTS)
        sample = sample[:, columns]
    fitted = Nmf.start(sample, count, seed=seed).learn(Stream.of(sample), Workers(1))
    topics = np.zeros((width, count), np.float32)
    topics[columns] = fitted.topics
    return Nmf.starting_at(topics)
