"""The difference between two samples, with its 95% interval and a two-sided test. A share's sample has 0s and 1s."""

import math
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from policytopics.analysis.statistics.estimates import Z, mean_interval, share_interval
from policytopics.corpus.arrays import Floats

# Measures are stored to three decimals. Rounding their differences lets equal ones tie, as a rank test needs.
_DECIMALS = 6


class TestedDifference(NamedTuple):
    """The second sample's share or mean, less the first one's."""

    value: float
    low: float | None
    high: float | None
    test: str
    p_value: float


def paired_shares(before: Floats, after: Floats) -> TestedDifference:
    """McNemar's exact test, and the interval of Agresti and Min (2005), which adds half a site to each cell."""
    from scipy import stats

    gained, lost, size = int((after > before).sum()), int((after < before).sum()), len(before) + 2
    p_value = stats.binomtest(gained, gained + lost).pvalue if gained + lost else 1
    centre = (gained - lost) / size
    margin = Z * math.sqrt(gained + lost + 1 - size * centre**2) / size
    low, high = max(-1.0, centre - margin), min(1.0, centre + margin)
    value = (gained - lost) / len(before)
    return TestedDifference(value, min(low, value), max(high, value), "McNemar", float(p_value))


def paired_measures(before: Floats, after: Floats) -> TestedDifference:
    """Wilcoxon's signed-rank test, which leaves out the unchanged sites, and the t interval of the mean change."""
    from scipy import stats

    changes = np.round(after - before, _DECIMALS)
    p_value = stats.wilcoxon(changes).pvalue if changes.any() else 1
    low, high = mean_interval(changes)
    return TestedDifference(float(changes.mean()), low, high, "Wilcoxon", float(p_value))


def paired_means(before: Floats, after: Floats) -> TestedDifference:
    """The paired t test, and the t interval of the mean change."""
    from scipy import stats

    changes = np.round(after - before, _DECIMALS)
    p_value = stats.ttest_1samp(changes, 0).pvalue if np.ptp(changes) else 1
    low, high = mean_interval(changes)
    return TestedDifference(float(changes.mean()), low, high, "paired t", float(p_value))


def separate_shares(first: Floats, second: Floats) -> TestedDifference:
    """Fisher's exact test, and Newcombe's (1998) interval, which combines the two shares' own."""
    from scipy import stats

    table = [[int(sample.sum()), len(sample) - int(sample.sum())] for sample in (first, second)]
    (first_below, first_above), (second_below, second_above) = _margins(first), _margins(second)
    value = float(second.mean() - first.mean())
    low, high = value - math.hypot(second_below, first_above), value + math.hypot(second_above, first_below)
    return TestedDifference(value, low, high, "Fisher", float(stats.fisher_exact(table).pvalue))


def _margins(sample: Floats) -> tuple[float, float]:
    """How far a share's interval reaches below it and above it."""
    share, (low, high) = float(sample.mean()), share_interval(int(sample.sum()), len(sample))
    return share - low, high - share


def separate_means(first: Floats, second: Floats) -> TestedDifference:
    """Welch's test and interval for the difference of the means."""
    from scipy import stats

    value = float(second.mean() - first.mean())
    if min(len(first), len(second)) < 2 or not (np.ptp(first) or np.ptp(second)):
        return TestedDifference(value, None, None, "Welch", 1)
    # SciPy warns of lost precision where one sample is constant, although its variance of 0 is exact.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        result = stats.ttest_ind(second, first, equal_var=False)
    low, high = map(float, result.confidence_interval())
    return TestedDifference(value, low, high, "Welch", float(result.pvalue))


def separate_measures(first: Floats, second: Floats) -> TestedDifference:
    """The Mann-Whitney test, and Welch's interval for the difference of the means."""
    from scipy import stats

    is_constant = np.ptp(np.concatenate((first, second))) == 0
    p_value = 1 if is_constant else stats.mannwhitneyu(first, second).pvalue
    return separate_means(first, second)._replace(test="Mann-Whitney", p_value=float(p_value))


def false_discovery_rates(p_values: Sequence[float]) -> list[float]:
    """The q-values of Benjamini and Hochberg (1995)."""
    from scipy import stats

    return list(map(float, stats.false_discovery_control(p_values))) if p_values else []
