"""TF-IDF and log-entropy weights from running sums, so that they can be updated."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from policytopics.corpus.arrays import Floats
from policytopics.models.terms.matrices import Matrix, padded, unit_rows, with_data


@dataclass(frozen=True)
class TermSums:
    """Over all texts: how many they are and, for each term, the texts that have it, Σ tf and Σ tf·ln tf."""

    texts: float
    having: Floats
    total: Floats
    total_log: Floats

    @classmethod
    def empty(cls) -> "TermSums":
        return cls(0, *np.zeros((3, 0)))

    @classmethod
    def of(cls, counts: Matrix) -> "TermSums":
        def by_term(values: Floats) -> Any:
            return np.bincount(counts.indices, values, counts.shape[1])

        uses = counts.data.astype(np.float64)
        return cls(counts.shape[0], by_term(np.ones_like(uses)), by_term(uses), by_term(uses * np.log(uses)))

    def __add__(self, other: "TermSums") -> "TermSums":
        width = max(len(self.total), len(other.total))
        pairs = zip(self._columns(), other._columns(), strict=True)
        return TermSums(self.texts + other.texts, *(padded(a, width) + padded(b, width) for a, b in pairs))

    def _columns(self) -> tuple[Floats, Floats, Floats]:
        return self.having, self.total, self.total_log

    def select(self, columns: Any) -> "TermSums":
        return TermSums(self.texts, *(column[columns] for column in self._columns()))

    def grown(self, width: int) -> "TermSums":
        return self + TermSums(0, *np.zeros((3, width)))

    @cached_property
    def idf(self) -> Floats:
        """Each term's inverse document frequency, smoothed as in scikit-learn."""
        weights: Floats = (np.log((1 + self.texts) / (1 + self.having)) + 1).astype(np.float32)
        return weights

    @cached_property
    def entropy(self) -> Floats:
        """Each term's entropy weight, as in gensim's `LogEntropyModel`: 1 + Σ p·ln p / ln(N + 1)."""
        total = np.maximum(self.total, 1)
        weights: Floats = 1 + (self.total_log / total - np.log(total)) / np.log(max(self.texts, 1) + 1)
        return weights.astype(np.float32)

    def tfidf(self, counts: Matrix) -> Matrix:
        return unit_rows(with_data(counts, counts.data * self.idf[counts.indices]))

    def unscaled_log_entropy(self, counts: Matrix) -> Matrix:
        return with_data(counts, np.log1p(counts.data) * self.entropy[counts.indices])

    def log_entropy(self, counts: Matrix) -> Matrix:
        return unit_rows(self.unscaled_log_entropy(counts))
