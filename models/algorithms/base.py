"""What the three models have in common."""

from abc import ABC, abstractmethod
from typing import Self

from policytopics.corpus.arrays import Floats
from policytopics.corpus.runtime import Workers
from policytopics.models.algorithms.streams import Stream
from policytopics.models.terms import Matrix, Vocabulary


class TopicModel(ABC):
    """A frozen dataclass of arrays, which `storage` saves and loads. Learning returns a new model."""

    @property
    @abstractmethod
    def components(self) -> Floats:
        """A row for each topic and a column for each term."""

    @abstractmethod
    def learn(self, stream: Stream, workers: Workers, *, memory: float = 1, seed: int = 0) -> Self:
        """Return the model after more text, which may have more terms. What it knew is weighted by `memory`."""

    @abstractmethod
    def transform(self, matrix: Matrix) -> Floats:
        """Return a row of topic weights for each text."""

    def top_terms(self, terms: Vocabulary, count: int = 10) -> list[list[str]]:
        return [terms.top(weights, count) for weights in self.components]
