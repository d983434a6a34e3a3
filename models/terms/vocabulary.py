"""Terms, the columns of every matrix: words and pairs of words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from scipy import sparse

from policytopics.corpus.arrays import Flags, Ints, offsets_of
from policytopics.corpus.lemmas import Lemmas
from policytopics.corpus.wordlists import words
from policytopics.models.terms.matrices import Matrix


def without_stop_words(lemmas: Lemmas) -> Lemmas:
    stop_words = words("corpus.language", "en", "stop_words")
    return lemmas.keep(np.array([word not in stop_words for word in lemmas.words], dtype=bool)[lemmas.tokens])


def can_be_terms(lemma_words: Sequence[str]) -> Flags:
    """Not marks, addresses or single characters. The only numbers are those that can be a child's age."""
    stop_words = words("corpus.language", "en", "stop_words")
    return np.array(
        [
            (len(word) > 1 and word[0].isalpha() and word not in stop_words) or word in ("13", "16", "18")
            for word in lemma_words
        ],
        dtype=bool,
    )


def pair_starts(lemmas: Lemmas, usable: Flags) -> Ints:
    """Where a usable token is followed by another in the same text."""
    return np.flatnonzero(usable[:-1] & usable[1:] & (lemmas.rows[:-1] == lemmas.rows[1:]))


@dataclass(frozen=True)
class Vocabulary:
    """A pair is written with a space. Unless stop words are kept, a pair skips them: "share information"."""

    names: tuple[str, ...]
    keep_stop_words: bool = False

    def __len__(self) -> int:
        return len(self.names)

    def __reduce__(self) -> tuple[Any, ...]:
        return _terms, ("\n".join(self.names), self.keep_stop_words)

    @cached_property
    def columns(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.names)}

    @cached_property
    def word_columns(self) -> Ints:
        """The columns that are single words."""
        return np.flatnonzero([" " not in name for name in self.names])

    @cached_property
    def words(self) -> "Vocabulary":
        return Vocabulary(tuple(self.names[column] for column in self.word_columns), self.keep_stop_words)

    @cached_property
    def _index(self) -> tuple[dict[str, int], Ints, Ints, Ints]:
        """A number for each word in any term, each such word's column, and the sorted pairs with their columns."""
        numbers: dict[str, int] = {}
        parts = [[numbers.setdefault(word, len(numbers)) for word in name.split(" ")] for name in self.names]
        single = np.array([*(self.columns.get(word, -1) for word in numbers), -1], dtype=np.int32)
        pairs = sorted((part[0] * len(numbers) + part[1], column) for column, part in enumerate(parts) if part[1:])
        keys, columns = np.array([*pairs, (len(numbers) ** 2, -1)], dtype=np.int64).T
        return numbers, single, keys.copy(), columns.astype(np.int32)

    def count(self, lemmas: Lemmas) -> Matrix:
        lemmas = lemmas if self.keep_stop_words else without_stop_words(lemmas)
        numbers, single, pair_keys, pair_columns = self._index
        tokens = np.array([numbers.get(word, -1) for word in lemmas.words], dtype=np.int64)[lemmas.tokens]
        found = np.full((len(tokens), 2), -1, dtype=np.int32)
        found[:, 0] = single[tokens]
        if len(pair_keys) > 1:
            starts = pair_starts(lemmas, tokens >= 0)
            keys = tokens[starts] * len(numbers) + tokens[starts + 1]
            # A search for sorted keys stays in the processor's cache, and is worth the sorting.
            packed = np.sort(keys << 28 | starts)
            keys, starts = packed >> 28, packed & (1 << 28) - 1
            places = np.searchsorted(pair_keys, keys)
            found[starts, 1] = np.where(pair_keys[places] == keys, pair_columns[places], -1)
        known = found.ravel() >= 0
        offsets = offsets_of(known)[2 * lemmas.offsets]
        matrix = sparse.csr_matrix(
            (np.ones(offsets[-1], np.float32), found.ravel()[known], offsets), shape=(len(lemmas), len(self))
        )
        matrix.sum_duplicates()
        return matrix

    def from_counts(self, distinct: Lemmas, counts: Ints) -> Matrix:
        """The matrix for lemmas that have been counted already, which has no pairs."""
        columns = np.array([self.columns.get(word, -1) for word in distinct.words], dtype=np.int32)[distinct.tokens]
        known = columns >= 0
        return sparse.csr_matrix(
            (counts[known].astype(np.float32), columns[known], offsets_of(known)[distinct.offsets]),
            shape=(len(distinct), len(self)),
        )

    def top(self, weights: Any, count: int = 10) -> list[str]:
        """The terms with the highest positive weights."""
        strong = np.flatnonzero(weights >= np.partition(weights, -min(count, len(weights)))[-min(count, len(weights))])
        best = strong[np.argsort(-weights[strong], kind="stable")[:count]]
        return [self.names[column] for column in best if weights[column] > 0]


@lru_cache(maxsize=4)
def _terms(names: str, keep_stop_words: bool) -> Vocabulary:
    """A worker is sent the same terms with every chunk, and builds their index once."""
    return Vocabulary(tuple(names.split("\n")) if names else (), keep_stop_words)
