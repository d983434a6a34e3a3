"""Intervals and tests for figures about sites. It knows numbers only.

Start at `estimates`, for one sample. `differences` compares two, paired or apart.
"""

from policytopics.analysis.statistics.differences import (
    TestedDifference,
    false_discovery_rates,
    paired_means,
    paired_measures,
    paired_shares,
    separate_means,
    separate_measures,
    separate_shares,
)
from policytopics.analysis.statistics.estimates import mean_interval, median_interval, rounded, share_interval

__all__ = [
    "TestedDifference",
    "false_discovery_rates",
    "mean_interval",
    "median_interval",
    "paired_means",
    "paired_measures",
    "paired_shares",
    "rounded",
    "separate_means",
    "separate_measures",
    "separate_shares",
    "share_interval",
]
