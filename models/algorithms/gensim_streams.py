"""Streams in the forms that gensim takes: lists of terms, and lists of (term id, weight)."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Generic, TypeVar

from policytopics.models.terms import Matrix

Item = TypeVar("Item")
Vector = list[tuple[int, float]]


@dataclass(frozen=True)
class Reiterable(Generic[Item]):
    """It has a length, and each pass calls `chunks` again, so that only one chunk is in memory."""

    chunks: Callable[[], Iterable[Iterable[Item]]]
    rows: int

    def __len__(self) -> int:
        return self.rows

    def __iter__(self) -> Iterator[Item]:
        for chunk in self.chunks():
            yield from chunk


def gensim_vectors(matrix: Matrix) -> list[Vector]:
    matrix = matrix.sorted_indices()
    entries = list(zip(matrix.indices.tolist(), matrix.data.tolist(), strict=True))
    return [entries[start:end] for start, end in pairwise(matrix.indptr)]
