"""The trends: an overview, and for each its chart, its table, and the sites behind each period."""

import re
from collections.abc import Callable, Sequence
from itertools import compress
from typing import cast

import numpy as np

from policytopics.analysis.trends import MEASURE
from policytopics.corpus.arrays import Flags, Floats
from policytopics.corpus.document import digest
from policytopics.explorer import addresses
from policytopics.explorer.listing import Coded, Column, Listing, number_column
from policytopics.explorer.rendering import View
from policytopics.explorer.snapshot import Snapshot, Source, once_per_snapshot
from policytopics.explorer.trend_book import Trend
from policytopics.explorer.views.columns import site_column
from policytopics.explorer.wording import definitions

_MOVERS = 6
# So many flags, and the number of a row, fit in one integer.
_FLAGS_PER_KEY = 32


def trends_page(source: Source) -> View:
    snapshot = source.snapshot
    every = list(snapshot.book.trends.values()) if snapshot.book else []
    kinds = {kind: [trend for trend in every if trend.kind == kind] for kind in (MEASURE, "practice", "category")}
    kinds["topic"] = [one for one in every if one.kind == "topic" and not _is_subtopic(snapshot, one)]
    movers = sorted((trend for trend in kinds["practice"] if _move(trend)), key=_move, reverse=True)[:_MOVERS]
    rising, fading = (snapshot.book.rising, snapshot.book.fading) if snapshot.book else ([], [])
    phrases = {
        title: [snapshot.trend("phrase", phrase.written) for phrase in own]
        for title, own in (("Rising phrases", rising), ("Fading phrases", fading))
    }
    return View("trends.html", {"snapshot": snapshot, "kinds": kinds, "movers": movers, "phrases": phrases})


def _is_subtopic(snapshot: Snapshot, trend: Trend) -> bool:
    return snapshot.topics[int(trend.name)].topic.parent is not None


def _move(trend: Trend) -> float:
    return abs(trend.same_sites[-1].value - trend.same_sites[0].value) if trend.same_sites else 0


def trend_page(source: Source, trend: Trend) -> View:
    book = source.snapshot.book
    assert book
    site, *filters = _panel_columns(source.snapshot)
    is_known = book.flags(~np.isnan(trend.series.by_document))
    if trend.kind == MEASURE:
        digits = definitions()["terms"][trend.name]["digits"]
        by_period = zip(book.periods, trend.series.of(book.documents).T, strict=True)
        own = [number_column(period, period, _rounded(values, digits), digits) for period, values in by_period][::-1]
        counted = _period_column("counted", "Counted in", book.periods, is_known, is_shown=False)
    else:
        has = book.flags(trend.series.by_document == 1)
        own = [_period_column("has", "Has it in", book.periods, has, is_shown=True)]
        counted = _counted_column(source.snapshot, is_known)
    listing = Listing(f"trend-{trend.kind}-{addresses.slug(trend.name)}", "site", [site, *own, counted, *filters])
    return View("trend.html", {"snapshot": source.snapshot, "trend": trend}, listing)


def _rounded(values: Floats, digits: int) -> Coded:
    """Values that are shown alike become one. Python rounds as its formatting does, and NumPy does not."""
    distinct, codes = Coded.of_numbers(values)
    shown, places = Coded.of([round(value, digits) for value in distinct])
    return Coded(shown, np.append(places, -1)[codes])


def _counted_column(snapshot: Snapshot, is_known: Flags) -> Column:
    """Nearly all shares rest on the same sites, and then they have one column in common."""
    assert snapshot.book
    checksum = digest(np.packbits(is_known).tobytes()).hex()[:12]
    periods, file = snapshot.book.periods, f"counted-{checksum}"
    if file not in snapshot.derived:
        snapshot.derived[file] = _period_column("counted", "Counted in", periods, is_known, is_shown=True, file=file)
    return cast("Column", snapshot.derived[file])


@once_per_snapshot
def _panel_columns(snapshot: Snapshot) -> list[Column]:
    book = snapshot.book
    assert book
    same = ["same" if site in book.same else None for site in book.sites]
    return [
        site_column(book.sites, "../", "panel"),
        _period_column("carried", "Carried into", book.periods, book.carried, is_shown=False, file="panel"),
        Column("panel", "Sites", same, choices={"same": "the same throughout"}, file="panel"),
    ]


def _period_column(
    key: str, title: str, periods: Sequence[str], flags: Flags, *, is_shown: bool, file: str | None = None
) -> Column:
    """From a row of flags for each site. A value has a byte for each period."""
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
    """A function that writes the flagged periods as in "2019 to 2021, 2024"."""

    def written(flags: bytes) -> str:
        runs = re.finditer(b"\x01+", flags)
        ends = (dict.fromkeys((periods[run.start()], periods[run.end() - 1])) for run in runs)
        return ", ".join(map(" to ".join, ends)) or "none"

    return written
