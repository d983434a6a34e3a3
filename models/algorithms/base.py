"""What the three models have in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Self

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
        """The model after more text, which may have more terms. What it learnt before is weighted by `memory`."""

    @abstractmethod
    def transform(self, matrix: Matrix) -> Floats:
        """A row of topic weights for each text."""

    @abstractmethod
    def to_gensim(self, id2word: Mapping[int, str], order: Sequence[int]) -> Any:
        """A copy as gensim's own class, in which the topics with these rows come first, in this order."""

    def _rows_starting_with(self, order: Sequence[int]) -> list[int]:
        return list(dict.fromkeys([*order, *range(len(self.components))]))

    def top_terms(self, terms: Vocabulary, count: int = 10) -> list[list[str]]:
        return [terms.top(weights, count) for weights in self.components]
