from dataclasses import fields

import numpy as np
import pytest
from scipy import sparse

from policytopics.corpus.runtime import Workers
from policytopics.models.algorithms import Lda, Lsi, Nmf, Stream, gensim_bridge, gensim_vectors, streams
from policytopics.models.generations import load_arrays, save_arrays
from policytopics.models.terms import unit, unit_rows

ALONE, TOPICS, WIDTH = Workers(1), 5, 100


def planted(rows, seed, topics=range(TOPICS), width=WIDTH):
    """Each text draws on one block of twenty terms."""
    generator, counts = np.random.default_rng(seed), np.zeros((rows, width), np.float32)
    for row in counts:
        np.add.at(row, 20 * generator.choice(topics) + generator.geometric(0.2, 25) % 20, 1)
        row[generator.integers(WIDTH)] += 1
    return sparse.csr_matrix(counts)


def taught(kind, *batches, memory=1):
    batches = [batch if kind is Lda else unit_rows(batch) for batch in batches]
    model = Lsi.empty()
    if kind is not Lsi:
        first = Stream.of(unit_rows(batches[0]))
        model = Nmf.start(first.sample, TOPICS)
    if kind is Lda:
        model = model.learn(first, ALONE)
        model = Lda.start(Stream.of(batches[0]).sample, model.transform(first.sample), model.topics)
    for batch in batches:
        model = model.learn(Stream.of(batch), ALONE, memory=memory)
    return model


def likeness(first, second):
    return np.abs(unit(first.components[:TOPICS]) @ unit(second.components[:TOPICS]).T).max(axis=1).min()


def arrays(model):
    return [np.array(getattr(model, field.name)) for field in fields(model)]


def same(first, second):
    return all(np.array_equal(a, b) for a, b in zip(first, second, strict=True))


MODELS = pytest.mark.parametrize("kind", [Nmf, Lda, Lsi])


@pytest.mark.parametrize("kind", [Nmf, Lda])
@pytest.mark.parametrize("sample_rows", [10_000, 100])
def test_planted_topics_are_found(kind, sample_rows, monkeypatch):
    monkeypatch.setattr(streams, "SAMPLE_ROWS", sample_rows)
    blocks = taught(kind, planted(600, 0)).components.reshape(TOPICS, TOPICS, 20).sum(axis=2)
    assert sorted(blocks.argmax(axis=1)) == list(range(TOPICS))
    assert (blocks.max(axis=1) / blocks.sum(axis=1)).min() > 0.85


@pytest.mark.parametrize("kind", [Nmf, Lda])
def test_incremental_equals_batch(kind):
    batches = [planted(200, seed) for seed in range(6)]
    assert likeness(taught(kind, *batches), taught(kind, sparse.vstack(batches, format="csr"))) > 0.995


def test_incremental_lsi_has_the_true_singular_values_and_keeps_its_signs():
    batches = [planted(200, seed, topics=[0, 0, 0, 0, 1, 1, 2]) for seed in range(6)]
    exact = np.linalg.svd(unit_rows(sparse.vstack(batches, format="csr")).toarray(), compute_uv=False)
    model = taught(Lsi, *batches)
    assert model.singular_values[:10] == pytest.approx(exact[:10], rel=0.01)
    assert (np.diag(model.directions.T @ taught(Lsi, *batches[:5]).directions)[:3] > 0.95).all()


@MODELS
def test_a_tiny_batch_weighs_little(kind):
    before = taught(kind, planted(1000, 0, topics=[0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4]))
    odd = sparse.csr_matrix(np.random.default_rng(0).poisson(0.3, (3, WIDTH)).astype(np.float32))
    assert likeness(before, before.learn(Stream.of(odd if kind is Lda else unit_rows(odd)), ALONE)) > 0.999


@MODELS
def test_a_new_term_gains_weight_and_decay_favours_it(kind):
    later = planted(200, 1, topics=[0], width=WIDTH + 1).tolil()
    later[:, WIDTH] = 3
    weights = [
        np.abs(unit(taught(kind, planted(1000, 0), later.tocsr(), memory=m).components[:TOPICS])[:, WIDTH]).max()
        for m in (1, 0.1)
    ]
    assert 0.1 < weights[0] < weights[1]


@MODELS
def test_repeatable_unchanged_by_reading_and_equal_after_saving(kind, tmp_path):
    counts = planted(300, 0)
    model = taught(kind, counts)
    before, first = arrays(model), model.transform(counts)
    handed = gensim_bridge.to_gensim(model, dict(enumerate(map(str, range(WIDTH)))))
    assert [word for word, _ in handed.show_topic(1, 1)] == [str(np.abs(model.components[1]).argmax())]
    assert handed[gensim_vectors(counts)[0]]
    save_arrays(tmp_path / "model.npz", model)
    assert same(before, arrays(model))
    assert same(before, arrays(taught(kind, counts)))
    assert same(before, arrays(load_arrays(tmp_path / "model.npz", kind)))
    assert np.array_equal(first, model.transform(counts))
