"""Compares the same sites before and after a date, or one group of sites with another."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from policytopics.analysis.statistics import (
    TestedDifference,
    false_discovery_rates,
    paired_means,
    paired_measures,
    paired_shares,
    rounded,
    separate_means,
    separate_measures,
    separate_shares,
)
from policytopics.analysis.trends.panel import Panel
from policytopics.analysis.trends.points import MEASURE, PREVALENCE, Point, Sample, Series, rounded_or_none

_OTHER_GROUPS = "(the others)"
# A measure is skewed, and so is tested by ranks. A prevalence is a mean. Every other kind is a share of the sites.
_PAIRED = {MEASURE: paired_measures, PREVALENCE: paired_means}
_SEPARATE = {MEASURE: separate_measures, PREVALENCE: separate_means}


@dataclass(frozen=True)
class SiteContrast:
    """The difference in one figure between two times or two groups of sites.

    :ivar kind, name, group: As in a `Point`.
    :ivar first, second: The two figures.
    :ivar difference: The second value minus the first.
    :ivar low, high: Its 95% interval.
    :ivar test: The name of the test.
    :ivar p_value: Its two-sided p-value.
    :ivar q_value: That value adjusted for the other rows, by Benjamini and Hochberg's method.
    :ivar rose, fell: Where sites are compared with themselves, how many moved each way.
    """

    kind: str
    name: str
    group: str | None
    first: Point
    second: Point
    difference: float
    low: float | None
    high: float | None
    test: str
    p_value: float
    q_value: float
    rose: int | None = None
    fell: int | None = None


def before_and_after(panel: Panel, series: Sequence[Series], groups: Mapping[str, str] | None) -> list[SiteContrast]:
    """Compare the panel's two periods, in both of which every site counts."""
    in_force = {period: panel.in_force(period) for period in panel.periods}
    contrasts: list[SiteContrast] = []
    for group, rows in panel.rows_by_group(groups).items():
        before, after = (Sample.of(period, group, policies, rows) for period, policies in in_force.items())
        for figure in series:
            contrasts += _paired(figure, before, after)
    return _with_q_values(contrasts)


def _paired(series: Series, before: Sample, after: Sample) -> Iterator[SiteContrast]:
    is_known = ~np.isnan(series.of(before.documents) + series.of(after.documents))
    before, after = before.only(is_known), after.only(is_known)
    first, second = before.point(series), after.point(series)
    if first and second:
        old, new = series.of(before.documents), series.of(after.documents)
        compare = _PAIRED.get(series.kind, paired_shares)
        contrast = _contrast(first, second, compare(old, new))
        yield replace(contrast, rose=int((new > old).sum()), fell=int((new < old).sum()))


def between_groups(panel: Panel, series: Sequence[Series], groups: Mapping[str, str]) -> list[SiteContrast]:
    """Compare the groups of sites in the panel's one period."""
    [period] = panel.periods
    policies, named = panel.in_force(period), [groups.get(site) for site in panel.histories]
    rows = np.flatnonzero(np.array([name is not None for name in named], bool) & (policies.documents > 0))
    return within_sample(Sample.of(period, None, policies, rows), series, [str(named[row]) for row in rows])


def within_sample(everyone: Sample, series: Sequence[Series], groups: Sequence[str]) -> list[SiteContrast]:
    """Compare the second of two groups with the first, or each of more with the others. Each site is in one."""
    group_of = np.array(groups)
    names = sorted(set(groups))
    rest = names[0] if len(names) == 2 else _OTHER_GROUPS
    contrasts: list[SiteContrast] = []
    for name in (name for name in names if name != rest):
        others = everyone.only(group_of != name)._replace(group=rest)
        own = everyone.only(group_of == name)._replace(group=name)
        for figure in series:
            contrasts += _separate(figure, others, own)
    return _with_q_values(contrasts)


def _separate(series: Series, others: Sample, own: Sample) -> Iterator[SiteContrast]:
    first, second = others.point(series), own.point(series)
    if first and second:
        values = (series.of(sample.documents) for sample in (others, own))
        compare = _SEPARATE.get(series.kind, separate_shares)
        yield _contrast(first, second, compare(*(some[~np.isnan(some)] for some in values)))


def _contrast(first: Point, second: Point, found: TestedDifference) -> SiteContrast:
    difference = (rounded(found.value), rounded_or_none(found.low), rounded_or_none(found.high))
    test = (found.test, found.p_value, found.p_value)
    return SiteContrast(second.kind, second.name, second.group, first, second, *difference, *test)


def _with_q_values(contrasts: Sequence[SiteContrast]) -> list[SiteContrast]:
    q_values = false_discovery_rates([contrast.p_value for contrast in contrasts])
    return [replace(contrast, q_value=q_value) for contrast, q_value in zip(contrasts, q_values, strict=True)]
