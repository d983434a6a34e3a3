"""Precision and recall with intervals: the bundled figures, and estimates from a sample that someone has checked."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from policytopics.analysis.statements.catalogue import MIXED, NO, YES
from policytopics.analysis.statements.reader import FOLDER
from policytopics.analysis.statistics import rounded
from policytopics.corpus.arrays import Floats

if TYPE_CHECKING:
    from policytopics.corpus.sources import CheckedSample

VALUES = "values"
_LEAST_PRECISION = 0.8
_DRAWS = 20_000
# Jeffreys's prior for a share.
_PRIOR = 0.5


@dataclass(frozen=True)
class Share:
    """An estimated share.

    :ivar value: From 0 to 1.
    :ivar low, high: Its 95% interval.
    """

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Accuracy:
    """How well one stance on a practice was found. `mixed` counts as `yes` and as `no`.

    :ivar practice: Its id.
    :ivar data: What it was measured on.
    :ivar stance: `yes`, `no`, or `values` for the periods, ages or companies.
    :ivar positives: How many of the labelled policies, or values, truly have it.
    :ivar precision, recall: Each is None if there was nothing to count.
    """

    practice: str
    data: str
    stance: str
    positives: int
    precision: Share | None
    recall: Share | None


def counted_accuracy(practice: str, data: str, stance: str, right: int, said: int, true: int) -> Accuracy:
    return Accuracy(practice, data, stance, true, _share(right, said), _share(right, true))


def _share(count: int, total: int) -> Share | None:
    from scipy.special import betaincinv

    if not total:
        return None
    return _rounded(count / total, betaincinv(count + _PRIOR, total - count + _PRIOR, [0.025, 0.975]))


def _rounded(value: float, bounds: Floats) -> Share:
    return Share(*(rounded(number) for number in (value, min(value, bounds[0]), max(value, bounds[1]))))


@cache
def bundled_counts() -> dict[str, list[tuple[str, str, int, int, int]]]:
    """Return each practice's rows: a data set, a stance, and how many were rightly said, were said, and are true."""
    return dict(json.loads((FOLDER / "accuracy.json").read_bytes()))


def bundled_accuracy(practice: str) -> list[Accuracy]:
    """Return the accuracy on each data set that labels the practice."""
    return [counted_accuracy(practice, *row) for row in bundled_counts().get(practice, [])]


def overall_accuracy(practice: str) -> list[Accuracy]:
    """Return each stance's accuracy on all of those data sets together, but for one that defines it otherwise."""
    overall = []
    alike = [row for row in bundled_counts().get(practice, []) if not _is_defined_otherwise(practice, row[0])]
    for stance in (YES, NO, VALUES):
        if rows := [row for row in alike if row[1] == stance]:
            totals = np.sum([row[2:] for row in rows], axis=0).tolist()
            overall.append(counted_accuracy(practice, ", ".join(row[0] for row in rows), stance, *totals))
    return overall


def _is_defined_otherwise(practice: str, data: str) -> bool:
    """APP-350 counts no service provider as a third party, and no list of friends as an address book."""
    return data == "APP-350" and (practice.startswith("shares:") or practice == "collects:address-book")


def is_experimental(accuracies: Iterable[Accuracy]) -> bool:
    """Say whether a practice's precision for `yes`, or for its values, is low or has not been measured."""
    precisions = [found.precision.value if found.precision else 0 for found in accuracies if found.stance != NO]
    return min(precisions, default=0) < _LEAST_PRECISION


def labelled_accuracy(practice: str, data: str, pairs: Sequence[tuple[str, str]]) -> Iterator[Accuracy]:
    """Yield each stance's accuracy, from pairs of our stance and the true one."""
    for stance in (YES, NO):
        said = {row for row, (ours, _) in enumerate(pairs) if ours in (stance, MIXED)}
        true = {row for row, (_, theirs) in enumerate(pairs) if theirs in (stance, MIXED)}
        if said or true:
            yield counted_accuracy(practice, data, stance, len(said & true), len(said), len(true))


def audited_accuracy(sample: "CheckedSample") -> list[Accuracy]:
    """Estimate each stance's accuracy on a corpus, from a sample that was drawn apart for each stance that we gave.

    The intervals come from drawing the unchecked sites' stances many times.
    """
    sizes, checked = sample.sizes, {ours: Counter(true) for ours, true in sample.true_stances.items()}
    accuracies = []
    generator = np.random.default_rng(0)
    for stance in (YES, NO):
        estimated, drawn = {}, {}
        for ours, size in sizes.items():
            true, seen = checked[ours][stance] + checked[ours][MIXED], checked[ours].total()
            estimated[ours] = np.array([size * true / seen])
            shares = generator.beta(true + _PRIOR, seen - true + _PRIOR, _DRAWS)
            drawn[ours] = true + generator.binomial(size - seen, shares).astype(float)
        said = [ours for ours in sizes if ours in (stance, MIXED)]
        said_sites = np.array([float(sum(sizes[ours] for ours in said))])
        right, right_draws = (sum((counts[ours] for ours in said), np.zeros(1)) for counts in (estimated, drawn))
        true_sites, true_draws = (sum(counts.values(), np.zeros(1)) for counts in (estimated, drawn))
        precision = _ratio(right, said_sites, right_draws, said_sites)
        recall = _ratio(right, true_sites, right_draws, true_draws)
        positives = sum(counts[stance] + counts[MIXED] for counts in checked.values())
        if precision or recall:
            accuracies.append(Accuracy(sample.practice, "audit", stance, positives, precision, recall))
    return accuracies


def _ratio(part: Floats, whole: Floats, part_draws: Floats, whole_draws: Floats) -> Share | None:
    if not whole[0]:
        return None
    return _rounded(part[0] / whole[0], np.quantile(part_draws / whole_draws, [0.025, 0.975]))
