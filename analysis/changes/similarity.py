"""Finds the sentences of one version that are most like a sentence of the other."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from policytopics.analysis.changes.words import Words
from policytopics.corpus.arrays import Floats, Ints, compact, offsets_of
from policytopics.corpus.language import ENGLISH
from policytopics.corpus.runtime import batched

_HASHES = 2**20
_STEM_LETTERS = 6
_NEAREST = 4
_ROWS_AT_ONCE = 200
# A pair of words counts for this much of a word. It tells apart sentences that use the same words.
_PAIR_WEIGHT = 0.5


class Nearest(NamedTuple):
    """For each sentence asked about, a row of the `indices` of the most similar ones, and their `cosines`."""

    indices: Ints
    cosines: Floats


def stems(words: Words) -> list[str]:
    """Return the stems of the words that carry content. "Collect" and "collection" have one stem."""
    stop_words = ENGLISH.rules.stop_words
    return [word[:_STEM_LETTERS] if word.isalpha() else word for word in words if word not in stop_words]


def overlap(words: Words, other: Words) -> float:
    """The share of the shorter one's stems that both have."""
    first, second = set(stems(words)), set(stems(other))
    return len(first & second) / max(1, min(len(first), len(second)))


@lru_cache(maxsize=50_000)
def _terms(words: Words) -> list[int]:
    """Hash a sentence's stems to even numbers, and to odd ones its pairs of words."""
    singles = {zlib.crc32(stem.encode()) % _HASHES & ~1 for stem in stems(words)}
    pairs = {zlib.crc32(" ".join(pair).encode()) % _HASHES | 1 for pair in pairwise(("", *words, ""))}
    return sorted(singles | pairs)


def sentence_vectors(sentences: Sequence[Words]) -> sparse.csr_array:
    """A row of length 1 for each sentence, in which the terms that few of them have weigh most."""
    terms = list(map(_terms, sentences))
    offsets = offsets_of(list(map(len, terms)))
    hashes, columns = compact(np.fromiter(chain.from_iterable(terms), np.int32, offsets[-1]))
    weights = np.log(1 + (len(sentences) + 20) / (np.bincount(columns) + 2)) * np.where(hashes & 1, _PAIR_WEIGHT, 1)
    data = weights[columns].astype(np.float32)
    data /= np.repeat(np.sqrt(np.add.reduceat(data**2, offsets[:-1])), np.diff(offsets))
    return sparse.csr_array((data, columns, offsets), shape=(len(sentences), len(hashes)))


def nearest(asked: sparse.csr_array, among: sparse.csr_array) -> Nearest:
    """Find the rows that are nearest to each one asked about, the most similar first.

    Of equally similar ones, the earliest.
    """
    count = min(_NEAREST, among.shape[0])
    found = Nearest(np.zeros((asked.shape[0], count), np.int64), np.zeros((asked.shape[0], count)))
    columns = among.T.tocsr()
    for rows in batched(range(asked.shape[0]), _ROWS_AT_ONCE):
        cosines = (asked[rows] @ columns).toarray()
        places = np.arange(len(rows))
        for rank in range(count):
            best = cosines.argmax(axis=1)
            found.indices[rows, rank], found.cosines[rows, rank] = best, cosines[places, best]
            cosines[places, best] = -1
    return found
