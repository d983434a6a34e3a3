"""The vocabulary: the terms, words and pairs of words, that are the columns of a matrix."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from policytopics.corpus.arrays import Flags, Floats, Ints, highest, offsets_of
from policytopics.corpus.lemmas import Lemmas, WordCounts
from policytopics.models.terms.matrices import Matrix

_ABSENT = -1
# So many of the strongest terms are read for each distinct word that is wanted.
_TERMS_PER_WORD = 10
# A batch has fewer tokens than this many bits can count.
_POSITION_BITS = 28


def pair_starts(lemmas: Lemmas, usable: Flags) -> Ints:
    """Return the places where a usable token is followed by another in the same text."""
    in_one_text = lemmas.rows[:-1] == lemmas.rows[1:]
    return np.flatnonzero(usable[:-1] & usable[1:] & in_one_text)


class _Index(NamedTuple):
    """Finds columns by number. Each word of any term has a number, and a pair's key is made of its words' numbers.

    `word_columns` ends with an entry for `_ABSENT`, and the sorted `pair_keys` with one that no pair can have.
    """

    numbers: dict[str, int]
    word_columns: Ints
    pair_keys: Ints
    pair_columns: Ints


@dataclass(frozen=True)
class Vocabulary:
    """The terms in the order of their columns. A pair is two words in a row, and is written with a space."""

    names: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.names)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, ("\n".join(self.names),)

    @cached_property
    def columns(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.names)}

    @cached_property
    def word_columns(self) -> Ints:
        """The columns that are single words."""
        return np.flatnonzero([" " not in name for name in self.names])

    @cached_property
    def words(self) -> "Vocabulary":
        return Vocabulary(tuple(self.names[column] for column in self.word_columns))

    @cached_property
    def _index(self) -> _Index:
        numbers: dict[str, int] = {}
        numbered = [[numbers.setdefault(word, len(numbers)) for word in name.split(" ")] for name in self.names]
        word_columns = [self.columns.get(word, _ABSENT) for word in numbers]
        pairs = [(term[0] * len(numbers) + term[1], column) for column, term in enumerate(numbered) if len(term) == 2]
        pair_keys, pair_columns = zip(*sorted(pairs), (len(numbers) ** 2, _ABSENT), strict=True)
        return _Index(numbers, np.array([*word_columns, _ABSENT]), np.array(pair_keys), np.array(pair_columns))

    def find(self, lemmas: Lemmas) -> Lemmas:
        """Return the terms of each text, in order, a pair after its first word. The result's tokens are columns."""
        index = self._index
        word_numbers = np.array([index.numbers.get(word, _ABSENT) for word in lemmas.words], dtype=np.int64)
        tokens = word_numbers.take(lemmas.tokens)
        # For each token, the column of its word and that of the pair that starts with it.
        found = np.full((len(tokens), 2), _ABSENT, dtype=np.int32)
        found[:, 0] = index.word_columns.take(tokens)
        if len(index.pair_keys) > 1:
            starts = pair_starts(lemmas, tokens != _ABSENT)
            # A search for sorted keys stays in the processor's cache, and is worth the sorting.
            keys, starts = _sorted_together(tokens.take(starts) * len(index.numbers) + tokens.take(starts + 1), starts)
            places = np.searchsorted(index.pair_keys, keys)
            is_term = index.pair_keys[places] == keys
            found[starts, 1] = np.where(is_term, index.pair_columns[places], _ABSENT)
        columns = found.ravel()
        return Lemmas(list(self.names), columns, 2 * lemmas.offsets).keep(columns != _ABSENT)

    def count(self, lemmas: Lemmas) -> Matrix:
        terms = self.find(lemmas)
        ones = np.ones(len(terms.tokens), np.float32)
        matrix = sparse.csr_matrix((ones, terms.tokens, terms.offsets), shape=(len(lemmas), len(self)))
        matrix.sum_duplicates()
        return matrix

    def from_counts(self, counted: WordCounts) -> Matrix:
        """Return the matrix for words that have been counted already, which has no pairs."""
        distinct = counted.distinct
        word_columns = np.array([self.columns.get(word, _ABSENT) for word in distinct.words], dtype=np.int32)
        columns = word_columns[distinct.tokens]
        known = columns != _ABSENT
        offsets = offsets_of(known)[distinct.offsets]
        data = counted.uses[known].astype(np.float32)
        return sparse.csr_matrix((data, columns[known], offsets), shape=(len(distinct), len(self)))

    def top(self, weights: Floats, count: int = 10) -> list[str]:
        """Return the terms with the highest positive weights. Of equals, the earlier column comes first."""
        return [self.names[column] for column in highest(weights, count) if weights[column] > 0]

    def top_words(self, weights: Floats, count: int = 10) -> list[str]:
        """Return the first distinct words of the `top` terms. "Collect" and "collect data" do not both count."""
        terms = self.top(weights, _TERMS_PER_WORD * count)
        return list(dict.fromkeys(word for term in terms for word in term.split()))[:count]


def term_words(term: str) -> list[str]:
    """Return the words of a term, which may be a pair or one of the user's joined phrases."""
    return term.replace("_", " ").split(" ")


def _sorted_together(keys: Ints, positions: Ints) -> tuple[Ints, Ints]:
    """Sort the keys and carry their positions along. One sort of both in a number is faster than `argsort`."""
    packed = np.sort((keys << _POSITION_BITS) | positions)
    return packed >> _POSITION_BITS, packed & (2**_POSITION_BITS - 1)


@lru_cache(maxsize=4)
def _unpickled(names: str) -> Vocabulary:
    """Restore a vocabulary. A worker is sent the same one with every chunk, and builds its index once."""
    return Vocabulary(tuple(names.split("\n")) if names else ())
