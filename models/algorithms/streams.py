"""Re-iterable corpora, in sparse chunks or in gensim's form. Memory holds one chunk and a sample of bounded size."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
from scipy import sparse

from policytopics.models.terms import Matrix

SAMPLE_ROWS = 30_000
_CHUNK_ENTRIES = 1_000_000
Item = TypeVar("Item")
Vector = list[tuple[int, float]]


@dataclass(frozen=True)
class Stream:
    """A corpus of `rows` texts in sparse chunks. `sample` is an even sample of them, or all where they are few."""

    chunks: Callable[[], Iterable[Matrix]]
    rows: int
    sample: Matrix

    @classmethod
    def of(cls, matrix: Matrix) -> "Stream":
        """Stream a matrix that is already in memory."""
        rows, step = matrix.shape[0], max(1, matrix.shape[0] * _CHUNK_ENTRIES // max(1, matrix.nnz))
        chosen = _sampled(0, rows, rows)
        return cls(lambda: (matrix[start : start + step] for start in range(0, rows, step)), rows, matrix[chosen])

    @classmethod
    def spooled(cls, matrices: Iterable[Matrix], expected_rows: int, width: int, folder: Path) -> "Stream":
        """Write the matrices to `folder` once, without their empty rows, so that further passes are cheap."""
        folder.mkdir(parents=True)
        files: list[Path] = []
        samples, rows = [sparse.csr_matrix((0, width), dtype=np.float32)], 0
        for chunk in _regrouped(matrices):
            files.append(folder / f"{len(files)}.npz")
            sparse.save_npz(files[-1], chunk, compressed=False)
            samples.append(chunk[_sampled(rows, rows + chunk.shape[0], expected_rows)])
            rows += chunk.shape[0]
        return cls(lambda: map(sparse.load_npz, files), rows, sparse.vstack(samples, format="csr"))

    @property
    def is_sampled(self) -> bool:
        return bool(self.sample.shape[0] < self.rows)

    @property
    def scale(self) -> float:
        """How many texts each of the sample's stands for."""
        return float(self.rows / self.sample.shape[0])

    def map(self, weigh: Callable[[Matrix], Matrix]) -> "Stream":
        return replace(self, chunks=lambda: map(weigh, self.chunks()), sample=weigh(self.sample))


def _sampled(start: int, end: int, total: int) -> list[int]:
    """List the rows from `start` to `end`, counted from `start`, that are in an even sample of `total` rows."""
    sampled_before = np.arange(start, end + 1) * min(SAMPLE_ROWS, total) // max(1, total)
    return list(np.flatnonzero(np.diff(sampled_before)).tolist())


def _regrouped(matrices: Iterable[Matrix]) -> Iterator[Matrix]:
    held: list[Matrix] = []
    for matrix in matrices:
        if matrix.nnz:
            held.append(matrix[np.diff(matrix.indptr) > 0])
        if sum(part.nnz for part in held) >= _CHUNK_ENTRIES:
            yield sparse.vstack(held, format="csr")
            held = []
    if held:
        yield sparse.vstack(held, format="csr")


@dataclass(frozen=True)
class Reiterable(Generic[Item]):
    """A gensim corpus with a length. Each pass calls `chunks` again, so that only one chunk is in memory."""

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
