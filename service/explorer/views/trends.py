"""The trends: an overview, and for each its chart, its table, and the sites behind each period."""

from collections.abc import Callable, Sequence
from itertools import compress, groupby

import numpy as np

from policytopics.analysis.history import MEASURE
from policytopics.corpus.arrays import Flags
from policytopics.explorer import addresses
from policytopics.explorer.listing import Column, Listing, number_column
from policytopics.explorer.rendering import View
from policytopics.explorer.snapshot import Snapshot, Source, once_per_snapshot
from policytopics.explorer.trend_book import Trend
from policytopics.explorer.views.columns import site_column
from policytopics.explorer.wording import definitions

_MOVERS = 6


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
    values = trend.by_document[book.documents].astype(float)
    site, *filters = _panel_columns(source.snapshot)
    counted = _period_column("counted", "Counted in", book.periods, ~np.isnan(values), is_shown=trend.kind != MEASURE)
    if trend.kind == MEASURE:
        digits = definitions()["terms"][trend.name]["digits"]
        by_period = zip(book.periods, np.where(np.isnan(values), None, values.round(4)).T.tolist(), strict=True)  # type: ignore[call-overload]
        own = [number_column(period, period, column, digits) for period, column in by_period][::-1]
    else:
        own = [_period_column("has", "Has it in", book.periods, values == 1, is_shown=True)]
    listing = Listing(f"trend-{trend.kind}-{addresses.slug(trend.name)}", "site", [site, *own, counted, *filters])
    return View("trend.html", {"snapshot": source.snapshot, "trend": trend}, listing)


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
    whole, width = flags.tobytes(), len(periods)
    values = [whole[start : start + width] for start in range(0, len(whole), width)]
    cell = _runs(periods) if is_shown else None
    choices = {period: period for period in reversed(periods)}
    return Column(key, title, values, cell, choices=choices, keys=lambda value: compress(periods, value), file=file)


def _runs(periods: Sequence[str]) -> Callable[[bytes], str]:
    """A function that writes the flagged periods as in "2019 to 2021, 2024"."""

    def written(flags: bytes) -> str:
        runs = (list(run) for is_set, run in groupby(range(len(periods)), key=flags.__getitem__) if is_set)
        ends = (dict.fromkeys((periods[run[0]], periods[run[-1]])) for run in runs)
        return ", ".join(map(" to ".join, ends)) or "none"

    return written
