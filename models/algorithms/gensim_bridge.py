"""Every use of gensim's internals. tests/models/test_gensim_bridge.py fails if a release changes them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gensim import matutils, utils
from gensim.models import LdaModel, LsiModel, Nmf
from gensim.models.lsimodel import Projection
from gensim.models.nmf_pgd import solve_h
from scipy import sparse

from policytopics.corpus.arrays import Floats
from policytopics.models.algorithms.lda_inference import expectation
from policytopics.models.terms import Matrix

Factors = tuple[Floats, Floats]


def decompose(matrix: Matrix, rank: int, seed: int, power_iterations: int = 1) -> Factors:
    """The term directions and singular values of one chunk. `LsiModel` itself would ignore the seed here."""
    width = matrix.shape[1]
    projection = Projection(
        width,
        rank,
        sparse.csc_matrix(matrix.T, dtype=np.float32),
        power_iters=power_iterations,
        extra_dims=20,
        dtype=np.float32,
        random_seed=seed,
    )
    return projection.u, projection.s


def _projection(factors: Factors, rank: int) -> Any:
    projection = Projection(len(factors[0]), rank)
    projection.u, projection.s = factors[0].copy(), factors[1].copy()
    return projection


def merge(first: Factors, second: Factors, rank: int) -> Factors:
    merged = _projection(first, rank)
    merged.merge(_projection(second, rank))
    return np.asarray(merged.u, np.float32), np.asarray(merged.s, np.float32)


def descend(solution: Floats, gram: Floats, cross: Floats, sweeps: int) -> None:
    """Move each column x of `solution` toward the non-negative minimum of ½ xᵀ·gram·x - xᵀ·cross, in place.

    This is the coordinate descent of gensim's `Nmf`, in a fixed order so that no random state is involved.
    """
    order, gram = np.arange(len(gram), dtype=np.int32), np.ascontiguousarray(gram, dtype=np.float64)
    cross = cross.astype(np.float64, copy=False)
    for _ in range(sweeps):
        solve_h(solution, cross, gram, order, 1.0)


class ChunkedLda(LdaModel):  # type: ignore[misc]
    """gensim's LDA with an E-step that takes a whole chunk at once, and starts from no random state."""

    def inference(self, chunk: Any, collect_sstats: bool = False) -> tuple[Floats, Floats | None]:
        if not sparse.issparse(chunk):
            chunk = matutils.corpus2csc(chunk, self.num_terms, dtype=np.float32).T
        gamma, statistics, _ = expectation(sparse.csr_matrix(chunk), self.expElogbeta.T, float(self.alpha[0]))
        return gamma, statistics.T if collect_sstats else None


def lda_model(statistics: Floats, texts: float, alpha: float, eta: float, id2word: Mapping[int, str] | None) -> Any:
    width, topics = statistics.shape
    model = ChunkedLda(
        num_topics=topics,
        id2word=id2word or utils.FakeDict(width),
        alpha=alpha,
        eta=eta,
        random_state=0,
        eval_every=None,
    )
    model.state.sstats, model.state.numdocs, model.num_updates = statistics.T.copy(), int(texts), int(texts)
    model.sync_state()
    return model


def nmf_model(topics: Floats, gram: Floats, cross: Floats, id2word: Mapping[int, str]) -> Any:
    # With `normalize`, reading a topic would rescale the model in place.
    model = Nmf(num_topics=topics.shape[1], id2word=id2word, normalize=False, random_state=0, eval_every=None)
    model._W, model.A, model.B = (np.array(array, dtype=np.float64) for array in (topics, gram, cross))
    return model


def lsi_model(factors: Factors, id2word: Mapping[int, str]) -> Any:
    model = LsiModel(num_topics=len(factors[1]), id2word=id2word, random_seed=0)
    model.projection = _projection((factors[0].astype(np.float64), factors[1].astype(np.float64)), len(factors[1]))
    return model
