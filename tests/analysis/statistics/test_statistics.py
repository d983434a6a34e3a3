"""Intervals and tests, held to SciPy's and to their promised coverage."""

import numpy as np
import pytest
from scipy import stats

from policytopics.analysis import statistics

TRIALS = 2000


@pytest.mark.parametrize(("count", "total"), [(0, 1), (1, 1), (0, 40), (3, 7), (141, 293), (20_000, 20_000)])
def test_a_shares_interval_is_wilsons(count, total):
    expected = stats.binomtest(count, total).proportion_ci(method="wilson")
    assert statistics.share_interval(count, total) == pytest.approx(tuple(expected), abs=1e-9)


def test_the_intervals_of_means_and_medians_at_every_size():
    generator = np.random.default_rng(0)
    for size in [*range(2, 300), 20_000]:
        values = generator.lognormal(8, 0.8, size)
        assert statistics.mean_interval(values) == pytest.approx(
            tuple(stats.ttest_1samp(values, 0).confidence_interval())
        )
        expected = stats.quantile_test(values).confidence_interval()
        assert statistics.median_interval(values) == tuple(None if np.isnan(end) else end for end in expected)
    assert statistics.mean_interval(np.ones(1)) == statistics.median_interval(np.ones(5)) == (None, None)


def test_differences_of_measures():
    generator = np.random.default_rng(0)
    first = generator.integers(500, 9000, 80).astype(float)
    second = first + generator.integers(-300, 900, 80) * (generator.random(80) < 0.6)
    paired = statistics.paired_measures(first, second)
    assert paired.p_value == pytest.approx(stats.wilcoxon(second, first).pvalue)
    assert (paired.low, paired.high) == pytest.approx(tuple(stats.ttest_rel(second, first).confidence_interval()))
    apart, welch = (
        statistics.separate_measures(first, second[:30]),
        stats.ttest_ind(second[:30], first, equal_var=False),
    )
    assert apart.p_value == pytest.approx(stats.mannwhitneyu(first, second[:30]).pvalue)
    assert (apart.low, apart.high) == pytest.approx(tuple(welch.confidence_interval()))


def test_differences_of_shares():
    before, after = np.repeat([[0.0, 0, 1, 1], [0, 1, 0, 1]], [30, 9, 2, 20], axis=1)
    paired = statistics.paired_shares(before, after)
    assert (paired.value, paired.p_value) == pytest.approx((7 / 61, 2 * stats.binom.cdf(2, 11, 0.5)))
    apart = statistics.separate_shares(np.repeat([1.0, 0], [48, 32]), np.repeat([1.0, 0], [56, 14]))
    assert apart.p_value == pytest.approx(stats.fisher_exact([[48, 32], [56, 14]]).pvalue)
    # The first of Newcombe's own examples, 56/70 less 48/80.
    assert (apart.value, apart.low, apart.high) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)


@pytest.mark.parametrize("name", ["paired_shares", "paired_measures", "separate_shares", "separate_measures"])
@pytest.mark.parametrize("size", [1, 12])
def test_samples_that_are_all_alike_do_not_differ(name, size):
    found = getattr(statistics, name)(np.ones(size), np.ones(size))
    assert (found.value, found.p_value) == (0, 1)


def coverage(interval_of, truth):
    generator = np.random.default_rng(0)
    return np.mean([low <= truth <= high for low, high in (interval_of(generator) for _ in range(TRIALS))])


def shares(generator, share, size=150):
    return (generator.random(size) < share).astype(float)


def lengths(generator, size=150):
    """About as skewed as the lengths of real policies."""
    return generator.lognormal(8, 0.8, size)


def flips(generator):
    before = shares(generator, 0.3)
    return statistics.paired_shares(before, np.where(generator.random(150) < 0.2, 1 - before, before))[1:3]


def growth(generator):
    before = lengths(generator)
    return statistics.paired_measures(before, before + shares(generator, 0.6) * generator.normal(500, 900, 150))[1:3]


MEAN_LENGTH = np.exp(8 + 0.8**2 / 2)
SIMULATIONS = {
    "rare share": (lambda g: statistics.share_interval(int(shares(g, 0.05).sum()), 150), 0.05),
    "common share": (lambda g: statistics.share_interval(int(shares(g, 0.6).sum()), 150), 0.6),
    "mean": (lambda g: statistics.mean_interval(lengths(g)), MEAN_LENGTH),
    "median": (lambda g: statistics.median_interval(lengths(g)), np.exp(8)),
    "paired shares": (flips, 0.2 * (0.7 - 0.3)),
    "paired measures": (growth, 300),
    "separate shares": (lambda g: statistics.separate_shares(shares(g, 0.2), shares(g, 0.3, 60))[1:3], 0.1),
    "separate measures": (lambda g: statistics.separate_measures(lengths(g), 2 * lengths(g))[1:3], MEAN_LENGTH),
}


@pytest.mark.parametrize("name", SIMULATIONS)
def test_an_interval_covers_the_truth_about_95_times_in_100(name):
    assert 0.93 <= coverage(*SIMULATIONS[name]) <= 0.972
