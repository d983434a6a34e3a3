"""Small operations on the sparse matrices and dense vectors that the models share."""

from typing import Any

import numpy as np
from scipy import sparse

from policytopics.corpus.arrays import Floats

# A SciPy CSR matrix with a row for each text and a column for each term.
Matrix = Any


def padded(array: Floats, length: int, value: float = 0) -> Floats:
    """Return `array` with rows added for new terms."""
    return np.pad(array, [(0, length - len(array))] + [(0, 0)] * (array.ndim - 1), constant_values=value)


def with_data(matrix: Matrix, data: Floats) -> Matrix:
    return sparse.csr_matrix((data.astype(np.float32, copy=False), matrix.indices, matrix.indptr), matrix.shape)


def row_sums(matrix: Matrix, data: Floats) -> Floats:
    sums: Floats = with_data(matrix, data) @ np.ones(matrix.shape[1], np.float32)
    return sums


def unit_rows(matrix: Matrix) -> Matrix:
    lengths = np.sqrt(np.maximum(row_sums(matrix, matrix.data**2), 1e-12)).astype(np.float32)
    return with_data(matrix, matrix.data / np.repeat(lengths, np.diff(matrix.indptr)))


def unit(vectors: Floats, axis: int = -1) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=axis, keepdims=True), 1e-12)
    return scaled
