"""95% intervals for a share, a mean and a median.

A trend has thousands of points, so these are closed formulas. Tests hold them to `scipy.stats`.
"""

import math
from statistics import NormalDist

import numpy as np
from scipy import special

from policytopics.corpus.arrays import Floats

# Both ends are None where the sample is too small to have an interval.
Interval = tuple[float, float] | tuple[None, None]
_TAIL = 0.025
Z = NormalDist().inv_cdf(1 - _TAIL)


def rounded(value: float) -> float:
    """Round to four digits, or to eight if four would end in 5. Otherwise 1 in 26 would show as 3.9%."""
    short = round(float(value), 4)
    return round(float(value), 8) if str(short).endswith("5") else short


def share_interval(count: int, total: int) -> tuple[float, float]:
    """Wilson's (1927) score interval."""
    centre = (count + Z**2 / 2) / (total + Z**2)
    margin = Z * math.sqrt(count * (total - count) / total + Z**2 / 4) / (total + Z**2)
    return max(0.0, centre - margin), min(1.0, centre + margin)


def mean_interval(values: Floats) -> Interval:
    """Student's t interval. It needs two values."""
    if len(values) < 2:
        return None, None
    mean, standard_error = float(values.mean()), float(values.std(ddof=1)) / math.sqrt(len(values))
    margin = float(special.stdtrit(len(values) - 1, 1 - _TAIL)) * standard_error
    return mean - margin, mean + margin


def median_interval(values: Floats) -> Interval:
    """Two order statistics, which cover any distribution's median at least 95% of the time. It needs six values."""
    if 0.5 ** len(values) > _TAIL:
        return None, None
    # The number of values below the median is binomial.
    rank = math.ceil(special.bdtrik(_TAIL, len(values), 0.5))
    ordered = np.sort(values)
    return float(ordered[rank - 1]), float(ordered[-rank])
