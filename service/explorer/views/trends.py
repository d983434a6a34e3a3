"""The trends: an overview, and for each its chart, its table, and the sites behind each period."""

import re
from collections.abc import Callable, Container, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from policytopics.analysis.trends import MEASURE, PREVALENCE, Series
from policytopics.corpus.arrays import Flags, Floats, Ints
from policytopics.corpus.document import digest
from policytopics.corpus.store import memoized
from policytopics.explorer import addresses
from policytopics.explorer.charts import Trend
from policytopics.explorer.listing import Coded, Column, Listing, number_column
from policytopics.explorer.rendering import View
from policytopics.explorer.snapshot import Snapshot, Source
from policytopics.explorer.views.columns import prevalence_column, site_column
from policytopics.explorer.wording import definitions

_MOVERS = 6
_LISTED_KINDS = (MEASURE, "practice", "category", "topic", PREVALENCE)
# So many flags, and the number of a row, fit in one integer.
_FLAGS_PER_KEY = 32


class _Panel(NamedTuple):
    """Who counts when, in matrices with a row for each of the `sites` and a column for each of the `periods`.

    `documents` has the policy in force, or 0 where the site does not count. The `same` sites count throughout.
    """

    periods: list[str]
    sites: list[str]
    documents: Ints
    carried: Flags
    same: Container[str]


@memoized
def _panel(snapshot: Snapshot) -> _Panel:
    assert snapshot.book
    panel, names = snapshot.book.panel, list(snapshot.book.panel.histories)
    rows = sorted(range(len(names)), key=lambda row: names[row].lower())
    documents, carried = (np.column_stack(own)[rows] for own in zip(*map(panel.in_force, panel.periods), strict=True))
    periods = [period.name for period in panel.periods]
    return _Panel(periods, [names[row] for row in rows], documents, carried, snapshot.book.same.histories)


def trends_page(source: Source) -> View:
    snapshot = source.snapshot
    listed = [trend for trend in snapshot.trends.values() if not (trend.series.topic and trend.series.topic.parent)]
    kinds = {kind: [trend for trend in listed if trend.series.kind == kind] for kind in _LISTED_KINDS}
    movers = sorted((trend for trend in kinds["practice"] if _move(trend)), key=_move, reverse=True)[:_MOVERS]
    rising, fading = (snapshot.book.rising, snapshot.book.fading) if snapshot.book else ([], [])
    phrases = {
        title: [snapshot.trend("phrase", phrase.written) for phrase in own]
        for title, own in (("Rising phrases", rising), ("Fading phrases", fading))
    }
    return View("trends.html", {"snapshot": snapshot, "kinds": kinds, "movers": movers, "phrases": phrases})


def _move(trend: Trend) -> float:
    return abs(trend.same_sites[-1].value - trend.same_sites[0].value) if trend.same_sites else 0


def trend_page(source: Source, trend: Trend) -> View:
    panel, series = _panel(source.snapshot), trend.series
    site, *filters = _panel_columns(source.snapshot)
    is_known = (~np.isnan(series.by_document)).take(panel.documents, mode="clip")
    if series.is_count:
        has = (series.by_document == 1).take(panel.documents, mode="clip")
        own = [_period_column("has", "Has it in", panel.periods, has, is_shown=True)]
        counted = _counted_column(source.snapshot, np.packbits(is_known).tobytes())
    else:
        by_period = zip(panel.periods, series.of(panel.documents).T, strict=True)
        own = [_value_column(series, period, values) for period, values in by_period][::-1]
        counted = _period_column("counted", "Counted in", panel.periods, is_known, is_shown=False)
    listing = Listing(f"trend-{series.kind}-{addresses.slug(series.key)}", "site", [site, *own, counted, *filters])
    return View("trend.html", {"snapshot": source.snapshot, "trend": trend}, listing)


def _value_column(series: Series, period: str, values: Floats) -> Column:
    if series.kind == PREVALENCE:
        return prevalence_column(period, period, values)
    digits = definitions()["terms"][series.name]["digits"]
    return number_column(period, period, _rounded(values, digits), digits)


def _rounded(values: Floats, digits: int) -> Coded:
    """Code values so that those shown alike are one. Python rounds as its formatting does, and NumPy does not."""
    distinct, codes = Coded.of_numbers(values)
    shown, places = Coded.of([round(value, digits) for value in distinct])
    return Coded(shown, np.append(places, -1)[codes])


@memoized
def _counted_column(snapshot: Snapshot, packed_flags: bytes) -> Column:
    """Make the column of the periods in which each site counts. Nearly all shares have the same one."""
    panel = _panel(snapshot)
    bits = np.unpackbits(np.frombuffer(packed_flags, np.uint8), count=panel.documents.size)
    flags, file = bits.reshape(panel.documents.shape) > 0, f"counted-{digest(packed_flags).hex()[:12]}"
    return _period_column("counted", "Counted in", panel.periods, flags, is_shown=True, file=file)


@memoized
def _panel_columns(snapshot: Snapshot) -> list[Column]:
    panel = _panel(snapshot)
    same = ["same" if site in panel.same else None for site in panel.sites]
    return [
        site_column(panel.sites, "../", "panel"),
        _period_column("carried", "Carried into", panel.periods, panel.carried, is_shown=False, file="panel"),
        Column("panel", "Sites", same, choices={"same": "the same throughout"}, file="panel"),
    ]


def _period_column(
    key: str, title: str, periods: Sequence[str], flags: Flags, *, is_shown: bool, file: str | None = None
) -> Column:
    """Make a column from a row of flags for each site. A value has a byte for each period."""
    codes = np.zeros(len(flags), np.int64)
    for start in range(0, len(periods), _FLAGS_PER_KEY):
        some = flags[:, start : start + _FLAGS_PER_KEY]
        keys = (codes << _FLAGS_PER_KEY) + some @ 2 ** np.arange(some.shape[1])[::-1]
        _, examples, codes = np.unique(keys, return_index=True, return_inverse=True)
    values = Coded([row.tobytes() for row in flags[examples]], codes)
    cell = _runs(periods) if is_shown else None
    choices = {period: period for period in reversed(periods)}
    return Column(key, title, values, cell, choices=choices, keys=lambda value: compress(periods, value), file=file)


def _runs(periods: Sequence[str]) -> Callable[[bytes], str]:
    """Return a function that writes the flagged periods as in "2019 to 2021, 2024"."""

    def written(flags: bytes) -> str:
        runs = re.finditer(b"\x01+", flags)
        ends = (dict.fromkeys((periods[run.start()], periods[run.end() - 1])) for run in runs)
        return ", ".join(map(" to ".join, ends)) or "none"

    return written
