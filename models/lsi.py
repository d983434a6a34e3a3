"""LSI: gensim's incremental SVD (Řehůřek 2011). Each chunk is decomposed on its own, and the results merge."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from policytopics.corpus.lemmas import Floats
from policytopics.corpus.workers import Workers
from policytopics.models.base import TopicModel
from policytopics.models.streams import Stream
from policytopics.models.terms import Matrix
from policytopics.models.weights import padded

RANK = 200


@dataclass(frozen=True)
class Lsi(TopicModel):
    """`directions` is U, with a row for each term."""

    directions: Floats
    singular_values: Floats
    texts: float

    @classmethod
    def empty(cls) -> Self:
        return cls(np.zeros((0, 0), np.float32), np.zeros(0, np.float32), 0)

    @property
    def components(self) -> Floats:
        return self.directions.T

    def learn(self, stream: Stream, workers: Workers, *, memory: float = 1, seed: int = 0) -> Self:
        from policytopics.models import gensim_bridge

        texts = self.texts + stream.rows
        # At full rank nothing is latent, so a small corpus keeps half as many directions as it has texts.
        rank = int(min(RANK, max(2, texts // 2), stream.sample.shape[1]))
        before = padded(self.directions, stream.sample.shape[1])
        factors = (before, self.singular_values * np.float32(np.sqrt(memory)))
        for part in workers.map(partial(gensim_bridge.decompose, rank=rank, seed=seed), stream.chunks()):
            factors = gensim_bridge.merge(factors, part, rank) if len(factors[1]) else part
        return type(self)(np.ascontiguousarray(factors[0] * _signs(factors[0], before)), factors[1], texts)

    def transform(self, matrix: Matrix) -> Floats:
        return np.asarray(matrix @ self.directions)

    def to_gensim(self, id2word: Mapping[int, str]) -> Any:
        from policytopics.models import gensim_bridge

        return gensim_bridge.lsi_model((self.directions, self.singular_values), id2word)

    def signed_like(self, earlier: Floats) -> Self:
        """The same model, each direction pointing the way of the nearest of some `earlier` directions."""
        return type(self)(self.directions * _signs(self.directions, earlier), self.singular_values, self.texts)


def _signs(directions: Floats, earlier: Floats) -> Floats:
    """A direction's sign is arbitrary. It follows its predecessor's, or else makes the heavier end positive."""
    leaning = (directions * directions * directions).sum(axis=0)
    if earlier.shape[1]:
        cosines = earlier.T @ directions
        nearest = cosines[np.abs(cosines).argmax(axis=0), np.arange(directions.shape[1])]
        leaning = np.where(np.abs(nearest) > 0.3, nearest, leaning)
    return np.where(leaning < 0, -1, 1).astype(np.float32)
