"""Online NMF (Mairal et al. 2010; Zhao and Tan 2016) on gensim's solver, with sums that outlive an update.

All that the model keeps of the text is two sums over the texts' topic weights h and term vectors v: Σ h·hᵀ and
Σ v·hᵀ. The topics are the best fit to those sums, so a batch's influence is in proportion to its size.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from policytopics.corpus.arrays import Floats
from policytopics.corpus.runtime import Workers
from policytopics.models.algorithms.base import TopicModel
from policytopics.models.algorithms.streams import Stream
from policytopics.models.terms import Matrix, padded, unit

_MAX_PASSES = 100
_CONVERGED = 2e-4
_FULL_PASSES = 2
_BLOCK_TEXTS = 6000
_GROUP_TOPICS = 32
# How hard a guide pulls its topic, relative to the text.
_PULL = 4.0


@dataclass(frozen=True)
class Nmf(TopicModel):
    """An NMF, whose `topics` are unit columns. The first topics are each pulled toward a column of `guides`."""

    topics: Floats
    gram: Floats
    cross: Floats
    guides: Floats

    @classmethod
    def start(cls, sample: Matrix, count: int, *, seed: int = 0) -> Self:
        """Return a model that has learnt nothing, with topics from NNDSVD (Boutsidis and Gallopoulos 2008)."""
        from policytopics.models.algorithms import gensim_bridge

        directions, _ = gensim_bridge.decompose(sample, count, seed, power_iterations=2)
        weights = sample @ directions

        def strength(sign: int) -> Floats:
            """Return how much of each direction is left when only its entries of this sign are kept."""
            term_part = np.linalg.norm(np.maximum(sign * directions, 0), axis=0)
            text_part = np.linalg.norm(np.maximum(sign * weights, 0), axis=0)
            product: Floats = term_part * text_part
            return product

        stronger_signs = np.where(strength(1) >= strength(-1), 1, -1)
        free = unit(np.maximum(directions * stronger_signs, 0), axis=0)
        # Texts can span fewer directions than there are topics.
        spare = np.random.default_rng(seed).random((sample.shape[1], count - free.shape[1]))
        return cls.starting_at(np.hstack([free, unit(spare, axis=0)]))

    @classmethod
    def guided_by(cls, guides: Floats, free: Floats, count: int) -> Self:
        """Return a model that has learnt nothing, with the guides and the `free` topics that are least like them."""
        guides = unit(guides, axis=0)
        overlap = (guides.T @ free).max(axis=0, initial=0)
        kept = np.sort(np.argsort(overlap, kind="stable")[: count - guides.shape[1]])
        return cls.starting_at(np.hstack([guides, free[:, kept]]), guided=guides.shape[1])

    @classmethod
    def starting_at(cls, topics: Floats, guided: int = 0) -> Self:
        """Return a model that has learnt nothing, with these topics. The first `guided` are their own guides."""
        topics, count = topics.astype(np.float32), topics.shape[1]
        return cls(topics, np.zeros((count, count)), np.zeros_like(topics), topics[:, :guided])

    @property
    def components(self) -> Floats:
        return self.topics.T

    def nearness(self) -> Floats:
        """Return the cosine of each two topics' weights over all texts learnt. It is high if they share texts."""
        lengths = np.sqrt(np.maximum(np.diag(self.gram), 1e-12))
        cosines: Floats = self.gram / np.outer(lengths, lengths)
        return cosines

    def learn(self, stream: Stream, workers: Workers, *, memory: float = 1, seed: int = 0) -> Self:
        width, sample = stream.sample.shape[1], stream.sample
        past = type(self)(
            padded(self.topics, width),
            self.gram * memory,
            padded(self.cross, width) * memory,
            padded(self.guides, width),
        )
        # Passes to convergence are made over the sample, which stands for the whole batch.
        model, scale, fit = past, stream.scale, 0.0
        weights = np.zeros((self.topics.shape[1], sample.shape[0]), np.float32)
        for number in range(_MAX_PASSES):
            explained = _fit_weights(sample, model.topics, weights, sweeps=1 if number else 4)
            gram, cross = _sums(sample, weights)
            model = past._refitted(model.topics, scale * gram, scale * cross)
            if abs(explained - fit) <= _CONVERGED * explained:
                break
            fit = explained
        for _ in range(_FULL_PASSES if stream.is_sampled else 0):
            gram, cross = np.zeros_like(past.gram), np.zeros_like(past.cross)
            for part in workers.map(partial(_chunk_sums, model.topics), stream.chunks()):
                gram, cross = gram + part[0], cross + part[1]
            model = past._refitted(model.topics, gram, cross)
        return model

    def _refitted(self, topics: Floats, batch_gram: Floats, batch_cross: Floats) -> Self:
        from policytopics.models.algorithms.gensim_bridge import descend

        gram, cross = self.gram + batch_gram, self.cross + batch_cross
        guided = self.guides.shape[1]
        # Every topic is also held faintly to where it is, so that one which no text uses stays put.
        pull = np.full(len(gram), 1e-6)
        pull[:guided] += _PULL * np.diag(gram)[:guided]
        anchors = np.hstack([self.guides, topics[:, guided:]]) if guided else topics
        solution = np.ascontiguousarray(topics.T, dtype=np.float64)
        for group in _groups(solution, gram + np.diag(pull), (cross + anchors * pull.astype(np.float32)).T):
            descend(*group, 1)
        solved = np.ascontiguousarray(solution.T, dtype=np.float32)
        lengths = np.sqrt(np.einsum("ij,ij->j", solved, solved))
        solved /= np.maximum(lengths, 1e-12)
        solved[:, lengths == 0] = topics[:, lengths == 0]
        return replace(self, topics=solved, gram=gram, cross=cross)

    def transform(self, matrix: Matrix) -> Floats:
        return _weights(matrix, self.topics)[0].T.astype(np.float32)

    def explained_variance(self, matrix: Matrix) -> float:
        """Return the share of the matrix's squared length that the topics reconstruct."""
        return _weights(matrix, self.topics)[1] / max(float(np.square(matrix.data, dtype=np.float64).sum()), 1e-12)


def _fit_weights(matrix: Matrix, topics: Floats, weights: Floats, sweeps: int) -> float:
    """Improve `weights`, which has a column for each text, and return the squared length that they explain.

    The steps are those of gensim's solver, which takes one text at a time; here each is taken for all at once.
    """
    gram = topics.T @ topics + np.float32(1e-9) * np.eye(topics.shape[1], dtype=np.float32)
    cross = np.ascontiguousarray((matrix @ topics).T, dtype=np.float32)
    for start in range(0, weights.shape[1], _BLOCK_TEXTS):
        block, target = weights[:, start : start + _BLOCK_TEXTS], cross[:, start : start + _BLOCK_TEXTS]
        for _ in range(sweeps):
            for own, own_gram, rest in _groups(block, gram, target):
                for topic in range(len(own)):
                    step = (rest[topic] - own_gram[topic] @ own) / own_gram[topic, topic]
                    np.maximum(own[topic] + step, 0, out=own[topic])
    # For a text v with reconstruction r, |v|² - |v - r|² = 2 v·r - |r|².
    products = float(np.einsum("ij,ij->i", weights, cross).sum())
    reconstructed = float((gram * (weights @ weights.T)).sum())
    return 2 * products - reconstructed


def _groups(solution: Floats, gram: Floats, target: Floats) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Yield one sweep towards `gram @ solution = target`, as the same problem for each group of rows in turn.

    The caller improves a group's rows in place. What the others explain is taken off in one product, which is far
    quicker than a product for each row when topics are many.
    """
    for start in range(0, len(gram), _GROUP_TOPICS):
        rows = slice(start, start + _GROUP_TOPICS)
        others = gram[rows].copy()
        others[:, rows] = 0
        rest = target[rows] - others @ solution if others.any() else target[rows]
        yield solution[rows], np.ascontiguousarray(gram[rows, rows]), rest


def _weights(matrix: Matrix, topics: Floats, sweeps: int = 10) -> tuple[Floats, float]:
    weights = np.zeros((topics.shape[1], matrix.shape[0]), np.float32)
    return weights, _fit_weights(matrix, topics, weights, sweeps)


def _sums(matrix: Matrix, weights: Floats) -> tuple[Floats, Floats]:
    return weights @ weights.T, matrix.T @ np.ascontiguousarray(weights.T, dtype=np.float32)


def _chunk_sums(topics: Floats, chunk: Matrix) -> tuple[Floats, Floats]:
    return _sums(chunk, _weights(chunk, topics, sweeps=6)[0])
