from dataclasses import fields

import numpy as np
import pytest
from scipy import sparse

from policytopics.corpus.runtime import Workers
from policytopics.models.algorithms import Nmf, Stream, Subtopics
from policytopics.models.generations import load_arrays, save_arrays
from policytopics.models.terms import unit_rows

ALONE = Workers(1)


def texts(rows, seed, topics=(0, 1), width=100):
    """A topic has ten terms of its own and four subtopics of ten each. Returns each text's subtopic too."""
    generator, counts, truth = np.random.default_rng(seed), np.zeros((rows, width), np.float32), []
    for row in counts:
        topic, subtopic = generator.choice(topics), generator.integers(4)
        np.add.at(row, 50 * topic + generator.integers(10, size=25), 1)
        np.add.at(row, 50 * topic + 10 + 10 * subtopic + generator.integers(10, size=8), 1)
        truth.append(4 * topic + subtopic)
    return unit_rows(sparse.csr_matrix(counts)), np.array(truth)


def taught(*batches, sites=None):
    topics, subtopics = Nmf.start(batches[0], 2), Subtopics.none(2)
    for batch in map(Stream.of, batches):
        before, topics = topics, topics.learn(batch, ALONE)
        corpus = batch, np.arange(batch.rows) if sites is None else sites
        subtopics = subtopics.learn(before, topics, batch, lambda corpus=corpus: corpus, memory=1, seed=0)
    return topics, subtopics


def heaviest(models, matrix):
    return models[1].heaviest(matrix, models[0].transform(matrix))[0]


def purity(found, truth):
    return sum(np.bincount(truth[found == row]).max() for row in set(found)) / len(truth)


def test_planted_subtopics_are_found_under_their_topics():
    (matrix, _), (unseen, truth) = texts(600, 0), texts(200, 1)
    models = taught(matrix)
    found = heaviest(models, unseen)
    assert purity(found, truth) > 0.95
    assert purity(models[1].parents[found], truth // 4) == 1


def test_batches_weigh_by_their_size_and_keep_the_order():
    (matrix, _), (unseen, _) = texts(600, 0), texts(200, 1)
    first, both = taught(matrix[:500]), taught(matrix[:500], matrix[500:])
    assert (heaviest(first, unseen) == heaviest(both, unseen)).mean() > 0.9
    assert both[1].grams.sum() / first[1].grams.sum() == pytest.approx(1.2, abs=0.03)


def test_what_one_site_alone_writes_is_no_subtopic():
    matrix, truth = texts(600, 0)
    is_own = truth == 0
    found = heaviest(taught(matrix, sites=np.where(is_own, 600, np.arange(600))), matrix)
    largest_share = max(is_own[found == row].mean() for row in set(found))
    of_many_sites = heaviest(taught(matrix), matrix)
    assert largest_share < 0.6 < 0.95 < max(is_own[of_many_sites == row].mean() for row in set(of_many_sites))


def test_new_terms_are_learnt():
    wider = texts(300, 1, width=101)[0].tolil()
    wider[:, 100] = 0.3
    assert taught(texts(300, 0)[0], wider.tocsr())[1].components(101)[:, 100].min() > 0


def test_a_topic_with_too_few_texts_has_none_until_it_has_more():
    topics, subtopics = taught(texts(6, 0)[0])
    assert (subtopics.counts.tolist(), subtopics.components(100).shape) == ([0, 0], (0, 100))
    assert set(heaviest((topics, subtopics), texts(5, 1)[0])) == {-1}
    assert min(taught(texts(6, 0)[0], texts(200, 1)[0])[1].counts) >= 2


def test_saved_then_loaded(tmp_path):
    subtopics = taught(texts(100, 0)[0])[1]
    save_arrays(tmp_path / "saved.npz", subtopics)
    loaded = load_arrays(tmp_path / "saved.npz", Subtopics)
    assert all(np.array_equal(getattr(loaded, one.name), getattr(subtopics, one.name)) for one in fields(Subtopics))
