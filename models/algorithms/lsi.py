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
_EXTRA_DIRECTIONS = 20
# As in gensim, the last directions are dropped if they hold less than this share of the squared length.
_NEGLIGIBLE = 1e-6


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
        rotation, squares = _principal_axes(scaled)
        values = np.sqrt(squares)
        directions = (scaled @ rotation / values).astype(np.float32)
        model = type(self)(directions, values.astype(np.float32), self.texts, energy * scale)
        return model.signed_like(self.directions)

    def transform(self, matrix: Matrix) -> Floats:
        return np.asarray(matrix @ self.directions)

    def signed_like(self, earlier: Floats) -> Self:
        """Return the same model, each direction pointing the way of the nearest of some `earlier` directions."""
        return replace(self, directions=self.directions * _signs(self.directions, earlier))


def decompose_chunk(chunk: Matrix, rank: int, seed: int) -> tuple[Floats, Floats]:
    """Return a chunk's term directions and singular values, by the steps and random numbers of gensim's `Projection`.

    That ends with the SVD of a matrix with a column for each text. The eigenvectors of a small one give the same in a
    third of the time.
    """
    chunk = chunk.astype(np.float32, copy=False)
    mixtures = np.random.RandomState(seed).normal(size=(chunk.shape[0], rank + _EXTRA_DIRECTIONS)).astype(np.float32)
    basis = _orthonormal(chunk.T @ mixtures)
    basis = _orthonormal(chunk.T @ (chunk @ basis))
    rotation, squares = _principal_axes((chunk @ basis).astype(np.float64))
    left_over = 1 - np.cumsum(squares) / squares.sum()
    kept = min(rank, 1 + np.count_nonzero(left_over > _NEGLIGIBLE))
    return basis @ rotation[:, :kept].astype(np.float32), np.sqrt(squares[:kept]).astype(np.float32)


def _orthonormal(columns: Floats) -> Any:
    from scipy.linalg import qr

    return qr(columns, mode="economic", overwrite_a=True, check_finite=False)[0]


def _principal_axes(matrix: Floats) -> tuple[Floats, Floats]:
    """Return a tall matrix's right singular vectors and its squared singular values, the largest first."""
    squares, rotation = np.linalg.eigh(matrix.T @ matrix)
    return rotation[:, ::-1], np.maximum(squares[::-1], 1e-12)


def _decomposed(rank: int, seed: int, chunk: Matrix) -> tuple[tuple[Floats, Floats], Any]:
    return decompose_chunk(chunk, rank, seed), np.bincount(chunk.indices, chunk.data**2, chunk.shape[1])


def _signs(directions: Floats, earlier: Floats) -> Floats:
    """Choose each direction's arbitrary sign: its predecessor's, or else that which makes the heavier end positive."""
    leaning = (directions * directions * directions).sum(axis=0)
    if earlier.shape[1]:
        cosines = earlier.T @ directions
        nearest = cosines[np.abs(cosines).argmax(axis=0), np.arange(directions.shape[1])]
        leaning = np.where(np.abs(nearest) > 0.3, nearest, leaning)
    return np.where(leaning < 0, -1, 1).astype(np.float32)
