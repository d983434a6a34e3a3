import numpy as np
import pytest

from policytopics.corpus.runtime import Workers
from policytopics.models.generations import refits
from policytopics.models.terms import unit, unit_rows
from tests.models.algorithms.test_algorithms import TOPICS, WIDTH, planted

SITES = np.arange(400) // 4


def blocks_found(components):
    return {int(row.argmax()) // 20 for row in components}


def test_a_sample_has_whole_sites_and_differs_from_the_next():
    first, second = refits.site_samples(SITES, 2, seed=0)
    assert set(np.bincount(SITES[first])) == {0, 4}
    assert len(first) == len(second) == 320 > len(np.intersect1d(first, second))


def test_one_poor_trial_is_outvoted():
    fits = refits.trials(unit_rows(planted(400, 0)), SITES, TOPICS, 2**32 - 1, Workers(1))
    muddled = unit(fits[0].mean(axis=0, keepdims=True).repeat(TOPICS, axis=0))
    start = refits.consensus([muddled, *fits])
    assert (len(blocks_found(muddled)), len(blocks_found(start.components))) == (1, TOPICS)
    assert (start.topics.shape, start.gram.any()) == ((WIDTH, TOPICS), False)


def test_a_topic_agrees_as_often_as_it_is_found_again_in_any_order():
    first, second, third, other = np.eye(4)
    fits = [np.array([second, first, third]), np.array([other, second, first])]
    assert refits.agreement(np.array([first, second, third]), fits) == pytest.approx([1, 1, 0.5])


def test_two_topics_cannot_share_one_partner():
    assert sorted(refits.agreement(np.array([[1.0, 0], [1.0, 0]]), [np.eye(2)])) == pytest.approx([0, 1])
