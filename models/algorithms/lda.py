"""LDA by streaming variational Bayes (Broderick et al. 2013).

The model keeps each term's expected count in each topic, summed over all text. A batch adds its own counts, so its
influence is in proportion to its size, and no step size is needed.
"""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from policytopics.corpus.arrays import Floats
from policytopics.corpus.runtime import Workers
from policytopics.models.algorithms.base import TopicModel
from policytopics.models.algorithms.lda_inference import exp_digamma, expectation
from policytopics.models.algorithms.streams import Stream
from policytopics.models.terms import Matrix, padded, with_data

ALPHA = 0.1
ETA = 0.1
_MAX_PASSES = 30
_CONVERGED = 1.5e-3


@dataclass(frozen=True)
class Lda(TopicModel):
    """An LDA's expected `counts`, with a row for each term. While `texts` is 0 they are only a starting point."""

    counts: Floats
    texts: float

    @classmethod
    def start(cls, sample: Matrix, weights: Floats, topics: Floats) -> Self:
        """Return a model that has learnt nothing, started from a non-negative factorisation of the sample.

        Each count is shared among the topics as the factorisation shares it. From a random start, LDA needs tens
        of passes to find what this has at once.
        """
        smooth = topics + np.float32(0.01) * topics.mean(axis=0)
        return cls(expectation(sample, smooth, ALPHA, weights * np.float32(20) + np.float32(ALPHA), 1)[1], 0)

    @property
    def components(self) -> Floats:
        shares: Floats = (self.counts + ETA) / (self.counts + ETA).sum(axis=0)
        return shares.T

    def learn(self, stream: Stream, workers: Workers, *, memory: float = 1, seed: int = 0) -> Self:
        sample, scale = stream.sample, np.float32(stream.scale)
        counts = padded(self.counts, sample.shape[1])
        past = counts * np.float32(memory if self.texts else 0)
        counts, gamma, fit = _opened(counts), None, 0.0
        for number in range(_MAX_PASSES):
            gamma, batch, likelihood = expectation(sample, _term_weights(counts), ALPHA, gamma, 3 if number else 6)
            counts = past + scale * batch
            if abs(likelihood - fit) <= _CONVERGED * abs(likelihood):
                break
            fit = likelihood
        if stream.is_sampled:
            counts = sum(workers.map(partial(_chunk_counts, _opened(counts)), stream.chunks()), past)
        return type(self)(counts, self.texts * memory + stream.rows)

    def transform(self, matrix: Matrix) -> Floats:
        gamma = expectation(matrix, _term_weights(self.counts), ALPHA)[0]
        shares: Floats = gamma / gamma.sum(axis=1, keepdims=True)
        return shares

    def perplexity(self, matrix: Matrix) -> float:
        """Measure by document completion: half of each text's terms give its topics, and the rest is predicted."""
        held_out = np.random.default_rng(0).random(matrix.nnz) < 0.5
        shares = self.transform(with_data(matrix, matrix.data * ~held_out))
        rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))[held_out]
        chances = np.einsum("ij,ij->i", shares[rows], self.components.T[matrix.indices[held_out]])
        counts = matrix.data[held_out]
        return float(np.exp(-(counts * np.log(chances)).sum() / max(counts.sum(), 1)))


def _opened(counts: Floats) -> Floats:
    """Make each term without a count equally at home in every topic. At zero it might never gain weight."""
    shares = counts.sum(axis=0) / counts.sum() * counts.shape[1]
    return np.where(counts.any(axis=1, keepdims=True), counts, shares)


def _term_weights(counts: Floats) -> Floats:
    posterior = counts + np.float32(ETA)
    weights: Floats = exp_digamma(posterior) / exp_digamma(posterior.sum(axis=0))
    return weights


def _chunk_counts(counts: Floats, chunk: Matrix) -> Floats:
    """Return each term's expected count in each topic, over one chunk."""
    from policytopics.models.algorithms import gensim_bridge

    return expectation(chunk, gensim_bridge.expected_term_weights(counts + np.float32(ETA)), ALPHA)[1]
