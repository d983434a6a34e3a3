"""Every use of gensim's internals, and the making of its stock objects from our arrays.

tests/models/algorithms/test_gensim_bridge.py fails if a release of gensim changes what is used here.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gensim import matutils
from gensim.corpora import Dictionary
from gensim.models import LdaModel, LsiModel, Nmf
from gensim.models.lsimodel import Projection
from gensim.models.nmf_pgd import solve_h
from scipy import sparse

from policytopics.corpus.arrays import Floats
from policytopics.models.terms import Matrix, TermSums, Vocabulary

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


def gensim_dictionary(terms: Vocabulary, sums: TermSums) -> Dictionary:
    """A `Dictionary` whose ids are the vocabulary's columns, with the frequencies of the texts that were learnt."""
    made = Dictionary()
    made.token2id, made.id2token = dict(terms.columns), dict(enumerate(terms.names))
    made.dfs = dict(enumerate(sums.having.astype(int).tolist()))
    made.cfs = dict(enumerate(sums.total.astype(int).tolist()))
    made.num_docs, made.num_nnz, made.num_pos = int(sums.texts), sum(made.dfs.values()), sum(made.cfs.values())
    return made


def expected_term_weights(posterior: Floats) -> Floats:
    """exp(E[log β]) as `LdaModel` computes it, with a row for each term in the argument and in the result."""
    weights: Floats = np.exp(matutils.dirichlet_expectation(np.ascontiguousarray(posterior.T))).T
    return weights


def lda_model(counts: Floats, texts: float, alpha: float, eta: float, id2word: Mapping[int, str]) -> LdaModel:
    model = LdaModel(num_topics=counts.shape[1], id2word=id2word, alpha=alpha, eta=eta, random_state=0, eval_every=None)
    model.state.sstats, model.state.numdocs, model.num_updates = counts.T.copy(), int(texts), int(texts)
    model.sync_state()
    return model


def nmf_model(topics: Floats, gram: Floats, cross: Floats, id2word: Mapping[int, str]) -> Nmf:
    # With `normalize`, reading a topic would rescale the model in place.
    model = Nmf(num_topics=topics.shape[1], id2word=id2word, normalize=False, random_state=0, eval_every=None)
    model._W, model.A, model.B = (np.array(array, np.float64, order="C") for array in (topics, gram, cross))
    return model


def lsi_model(factors: Factors, texts: float, id2word: Mapping[int, str]) -> LsiModel:
    model = LsiModel(num_topics=len(factors[1]), id2word=id2word, random_seed=0)
    model.projection = _projection((factors[0].astype(np.float64), factors[1].astype(np.float64)), len(factors[1]))
    model.docs_processed = int(texts)
    return model
