"""Every use of gensim's internals, and the making of its stock objects from our arrays.

tests/models/algorithms/test_gensim_bridge.py fails if a release of gensim changes what is used here.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gensim import matutils, models
from gensim.corpora import Dictionary
from gensim.models.lsimodel import Projection
from gensim.models.nmf_pgd import solve_h
from scipy import sparse

from policytopics.corpus.arrays import Floats
from policytopics.models.algorithms import Lda, Lsi, Nmf, TopicModel
from policytopics.models.algorithms.lda import ALPHA, ETA
from policytopics.models.terms import Matrix, TermSums, Vocabulary

Factors = tuple[Floats, Floats]


def decompose(matrix: Matrix, rank: int, seed: int, power_iterations: int = 1) -> Factors:
    """Return a matrix's term directions and singular values. `LsiModel` itself would ignore the seed here."""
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
    """Make a `Dictionary` whose ids are the vocabulary's columns, with the frequencies in the texts learnt."""
    made = Dictionary()
    made.token2id, made.id2token = dict(terms.columns), dict(enumerate(terms.names))
    made.dfs = dict(enumerate(sums.having.astype(int).tolist()))
    made.cfs = dict(enumerate(sums.total.astype(int).tolist()))
    made.num_docs, made.num_nnz, made.num_pos = int(sums.texts), sum(made.dfs.values()), sum(made.cfs.values())
    return made


def expected_term_weights(posterior: Floats) -> Floats:
    """Return exp(E[log β]) as `LdaModel` computes it, with a row for each term in the argument and in the result."""
    weights: Floats = np.exp(matutils.dirichlet_expectation(np.ascontiguousarray(posterior.T))).T
    return weights


def to_gensim(ours: TopicModel, id2word: Mapping[int, str], order: Sequence[int] = ()) -> Any:
    """Return a copy of a model as gensim's own class, in which the topics with the rows in `order` come first."""
    rows = list(dict.fromkeys([*order, *range(len(ours.components))]))
    shared = {"num_topics": len(rows), "id2word": id2word}
    if isinstance(ours, Lda):
        model = models.LdaModel(**shared, alpha=ALPHA, eta=ETA, random_state=0, eval_every=None)
        model.state.sstats = ours.counts[:, rows].T.copy()
        model.state.numdocs = model.num_updates = int(ours.texts)
        model.sync_state()
    elif isinstance(ours, Nmf):
        # With `normalize`, reading a topic would rescale the model in place.
        model = models.Nmf(**shared, normalize=False, random_state=0, eval_every=None)
        arrays = ours.topics[:, rows], ours.gram[np.ix_(rows, rows)], ours.cross[:, rows]
        model._W, model.A, model.B = (np.array(array, np.float64, order="C") for array in arrays)
    else:
        assert isinstance(ours, Lsi)
        model = models.LsiModel(**shared, random_seed=0)
        factors = ours.directions[:, rows].astype(np.float64), ours.singular_values[rows].astype(np.float64)
        model.projection, model.docs_processed = _projection(factors, len(rows)), int(ours.texts)
    return model
