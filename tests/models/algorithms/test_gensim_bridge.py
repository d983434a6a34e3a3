"""These fail if gensim changes the internals that the bridge uses."""

import numpy as np
import pytest
from gensim.models import LdaModel
from scipy.optimize import nnls
from scipy.special import digamma

from policytopics.models.algorithms import Lda, Nmf, gensim_bridge, gensim_vectors, lda, lda_inference
from policytopics.models.terms import unit_rows
from tests.models.algorithms.test_algorithms import WIDTH, planted, taught

NAMES = dict(enumerate(map(str, range(WIDTH))))


def test_descent_solves_non_negative_least_squares():
    generator = np.random.default_rng(0)
    basis, target, solution = generator.random((30, 4)), generator.normal(0.3, 1, 30), np.zeros((4, 1))
    gensim_bridge.descend(solution, basis.T @ basis, (basis.T @ target)[:, None], 500)
    assert solution[:, 0] == pytest.approx(nnls(basis, target)[0], abs=1e-6)


def test_projections_merge_and_follow_their_seed():
    matrix = planted(200, 0)
    halves = [gensim_bridge.decompose(part, WIDTH, 0) for part in (matrix[:100], matrix[100:])]
    exact = np.linalg.svd(matrix.toarray(), compute_uv=False)
    assert gensim_bridge.merge(*halves, 8)[1] == pytest.approx(exact[:8], rel=1e-3)
    assert np.array_equal(*(gensim_bridge.decompose(matrix, 5, 7)[0] for _ in range(2)))


def test_our_lda_inference_is_gensims():
    counts, model = planted(50, 1), taught(Lda, planted(400, 0))
    stock = gensim_bridge.to_gensim(model, NAMES)
    gamma, statistics = stock.inference(gensim_vectors(counts), collect_sstats=True)
    assert type(stock) is LdaModel
    assert model.transform(counts) == pytest.approx(gamma / gamma.sum(axis=1, keepdims=True), abs=0.005)
    assert lda._chunk_counts(model.counts, counts) == pytest.approx(statistics.T, abs=0.1, rel=0.02)


def test_exp_digamma():
    values = np.geomspace(0.05, 1e6, 500, dtype=np.float32)
    assert lda_inference.exp_digamma(values) == pytest.approx(np.exp(digamma(values.astype(float))), rel=1e-3)


def test_gensims_nmf_gives_our_weights():
    matrix = unit_rows(planted(300, 0))
    model = taught(Nmf, matrix)
    theirs = dict(gensim_bridge.to_gensim(model, NAMES).get_document_topics(gensim_vectors(matrix)[0], 0))
    assert [theirs.get(topic, 0) for topic in range(5)] == pytest.approx(
        model.transform(matrix[0])[0].tolist(), abs=0.01
    )
