"""LSI: gensim's incremental SVD (Řehůřek 2011). Each chunk is decomposed on its own, and the results merge."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from policytopics.corpus.arrays import Floats
from policytopics.corpus.runtime import Workers
from policytopics.models.algorithms.base import TopicModel
from policytopics.models.algorithms.streams import Stream
from policytopics.models.terms import Matrix, padded

RANK = 200


@dataclass(frozen=True)
class Lsi(TopicModel):
    """A truncated SVD. `directions` is U, with a row for each term, and `energy` each term's sum of squares."""

    directions: Floats
    singular_values: Floats
    texts: float
    energy: Floats

    @classmethod
    def empty(cls) -> Self:
        return cls(np.zeros((0, 0), np.float32), np.zeros(0, np.float32), 0, np.zeros(0))

    @property
    def components(self) -> Floats:
        return self.directions.T

    def learn(self, stream: Stream, workers: Workers, *, memory: float = 1, seed: int = 0) -> Self:
        from policytopics.models.algorithms import gensim_bridge

        texts = self.texts + stream.rows
        # At full rank nothing is latent, so a small corpus keeps half as many directions as it has texts.
        rank = int(min(RANK, max(2, texts // 2), stream.sample.shape[1]))
        before = padded(self.directions, stream.sample.shape[1])
        factors = (before, self.singular_values * np.float32(np.sqrt(memory)))
        energy = padded(self.energy, len(before)) * memory
        for part, squares in workers.map(partial(_decomposed, rank, seed), stream.chunks()):
            energy = energy + squares
            factors = gensim_bridge.merge(factors, part, rank) if len(factors[1]) else part
        return type(self)(np.ascontiguousarray(factors[0] * _signs(factors[0], before)), factors[1], texts, energy)

    def reweighted(self, ratios: Floats) -> Self:
        """Return the model as if each term had always had its weight times its ratio, in texts of unit length.

        Entropy weights shift as a corpus grows, and text learnt under the early ones would distort the directions.
        """
        energy = self.energy * ratios**2
        scale = self.energy.sum() / energy.sum()
        scaled = self.directions * (ratios * np.sqrt(scale))[:, None] * self.singular_values
        # The scaled directions are no longer orthogonal. Their SVD follows from the eigenvectors of a small matrix.
        squares, rotation = np.linalg.eigh(scaled.T @ scaled)
        squares, rotation = squares[::-1], rotation[:, ::-1]
        values = np.sqrt(np.maximum(squares, 1e-12))
        directions = (scaled @ rotation / values).astype(np.float32)
        model = type(self)(directions, values.astype(np.float32), self.texts, energy * scale)
        return model.signed_like(self.directions)

    def transform(self, matrix: Matrix) -> Floats:
        return np.asarray(matrix @ self.directions)

    def signed_like(self, earlier: Floats) -> Self:
        """Return the same model, each direction pointing the way of the nearest of some `earlier` directions."""
        return replace(self, directions=self.directions * _signs(self.directions, earlier))


def _decomposed(rank: int, seed: int, chunk: Matrix) -> tuple[tuple[Floats, Floats], Any]:
    from policytopics.models.algorithms import gensim_bridge

    return gensim_bridge.decompose(chunk, rank, seed), np.bincount(chunk.indices, chunk.data**2, chunk.shape[1])


def _signs(directions: Floats, earlier: Floats) -> Floats:
    """Choose each direction's arbitrary sign: its predecessor's, or else that which makes the heavier end positive."""
    leaning = (directions * directions * directions).sum(axis=0)
    if earlier.shape[1]:
        cosines = earlier.T @ directions
        nearest = cosines[np.abs(cosines).argmax(axis=0), np.arange(directions.shape[1])]
        leaning = np.where(np.abs(nearest) > 0.3, nearest, leaning)
    return np.where(leaning < 0, -1, 1).astype(np.float32)
