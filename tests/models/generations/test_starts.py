from policytopics.models.algorithms import Nmf
from policytopics.models.generations import starts
from policytopics.models.terms import Vocabulary, unit_rows
from tests.models.algorithms.test_algorithms import TOPICS, WIDTH, planted

TERMS = Vocabulary(tuple(f"term{number}" for number in range(WIDTH)))


def blocks_found(model):
    return {int(row.argmax()) // 20 for row in model.components}


def test_a_poor_first_fit_gives_way_to_a_more_coherent_one(monkeypatch):
    sample, real = unit_rows(planted(400, 0)), starts._trial
    muddled = Nmf.starting_at(real(sample, TOPICS, 0).topics.mean(axis=1, keepdims=True).repeat(TOPICS, axis=1))
    monkeypatch.setattr(starts, "_trial", lambda *given: muddled if given[2] == 0 else real(*given))
    assert len(blocks_found(muddled)) == 1
    assert len(blocks_found(starts.best_start(sample, TERMS, TOPICS, 0))) == TOPICS


def test_trials_on_parts_of_a_large_sample_cover_every_term_and_have_learnt_nothing(monkeypatch):
    monkeypatch.setattr(starts, "_TRIAL_TEXTS", 150)
    model = starts.best_start(unit_rows(planted(400, 0)), TERMS, TOPICS, 2**32 - 1)
    assert (model.topics.shape, len(blocks_found(model)), model.gram.any()) == ((WIDTH, TOPICS), TOPICS, False)
