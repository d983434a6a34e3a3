"""The view for each address. The server looks one up, and a report saves all."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice

from policytopics.corpus.store import memoized
from policytopics.explorer import addresses
from policytopics.explorer.charts import Trend
from policytopics.explorer.listing import PAGE_ROWS
from policytopics.explorer.rendering import View
from policytopics.explorer.snapshot import Snapshot, Source
from policytopics.explorer.views import categories, flows, practices, themes, topics, trends
from policytopics.explorer.views.changes import change_list, level_counts
from policytopics.explorer.views.front import definitions_page, front_page
from policytopics.explorer.views.site import SitePage, history_page, history_pages, site_views
from policytopics.explorer.views.sites import ambiguity_list, crawl_page, family_list, site_list
from policytopics.operations.trends import trend_table
from policytopics.storage import Table


@memoized
def corpus_pages(snapshot: Snapshot) -> dict[str, Callable[[Source], View]]:
    """Return the view of each page but the sites' and the `year_pages`. The front page comes last."""
    pages: dict[str, Callable[[Source], View]] = {
        "practices.html": practices.practices_page,
        "flows.html": flows.flows_page,
        "categories.html": categories.categories_page,
        "topics.html": topics.topics_page,
        "themes.html": themes.themes_page,
        "trends.html": trends.trends_page,
        "families.html": family_list,
        "ambiguity.html": ambiguity_list,
        "crawl.html": crawl_page,
        "definitions.html": definitions_page,
    }
    for files, view, rows in (
        (addresses.SITE_PAGES, site_list, len(snapshot.sites)),
        (addresses.CHANGE_PAGES, change_list, level_counts(snapshot).total()),
    ):
        for page in range(1, max(1, math.ceil(rows / PAGE_ROWS)) + 1):
            pages[files.format(page)] = partial(view, page=page)
    for id_ in snapshot.stances.by_document:
        pages[addresses.page("practices", id_)] = partial(practices.practice_page, id_=id_)
    for cell in snapshot.flows:
        pages[flows.flow_address(cell)] = partial(flows.flow_page, cell=cell)
    for name in snapshot.categories:
        pages[addresses.page("categories", name)] = partial(categories.category_page, name=name)
    for topic, reach in snapshot.topics.items():
        pages[addresses.page("topics", topic)] = partial(topics.topic_page, reach=reach)
    for followed in snapshot.themes:
        pages[addresses.page("themes", followed.theme.name)] = partial(
            themes.theme_page, year=None, key=followed.theme.name
        )
    for key, trend in snapshot.trends.items():
        pages[addresses.trend(*key)] = partial(trends.trend_page, trend=trend)
    return pages | {addresses.FRONT: lambda source: front_page(source.snapshot)}


def year_pages(source: Source, year: int | None) -> dict[str, Callable[[Source], View]]:
    """Return the pages of the themes since a year, if it is one that can be chosen. The server finds them on demand."""
    if year not in themes.theme_years(source.snapshot):
        return {}
    found = themes.year_themes(source, year)
    return {
        **{addresses.page("themes", key): partial(themes.theme_page, year=year, key=key) for key in found.themes},
        **{addresses.trend("theme", key): partial(trends.trend_page, trend=own) for key, own in found.trends.items()},
        addresses.themes(year): partial(themes.themes_page, year=year),
    }


def tables(source: Source, year: int | None = None) -> dict[str, Callable[[], Table]]:
    """Return the CSV file of each chart, those of the themes since a year included."""
    of_year = themes.year_themes(source, year).trends if year in themes.theme_years(source.snapshot) else {}
    return _corpus_tables(source.snapshot) | _tables(of_year.values())


@memoized
def _corpus_tables(snapshot: Snapshot) -> dict[str, Callable[[], Table]]:
    return _tables(snapshot.trends.values())


def _tables(charted: Iterable[Trend]) -> dict[str, Callable[[], Table]]:
    return {
        addresses.trend(trend.series.kind, trend.series.key, "csv"): partial(
            trend_table, trend.points, trend.same_sites
        )
        for trend in charted
    }


def saved_pages(source: Source) -> dict[str, Callable[[Source], View]]:
    """Return the view of each page that a report has of the whole corpus, each before those that lead to it."""
    by_year = (year_pages(source, year) for year in themes.theme_years(source.snapshot))
    return {path: view for own in (*by_year, corpus_pages(source.snapshot)) for path, view in own.items()}


def saved_tables(source: Source) -> dict[str, Callable[[], Table]]:
    years = (None, *themes.theme_years(source.snapshot))
    return {path: table for year in years for path, table in tables(source, year).items()}


def view_at(source: Source, path: str) -> View | None:
    snapshot = source.snapshot
    if view_of := corpus_pages(snapshot).get(path) or year_pages(source, addresses.theme_year(path)).get(path):
        return view_of(source)
    name = snapshot.site_at.get(addresses.owner(path))
    if name is None:
        return None
    page = SitePage.of(snapshot, name)
    if path == addresses.site(name):
        return next(site_views(source.store, snapshot.hermes, [page]))
    subject = history_pages(page).get(path)
    return subject and history_page(source.store, snapshot.diffs, subject)


def prepare(source: Source) -> None:
    """Work out now what the first page of each kind would otherwise wait for."""
    kinds = {path.partition("/")[0]: path for path in corpus_pages(source.snapshot) if "-" not in path or "/" in path}
    for path in (*kinds.values(), addresses.SITES, addresses.CHANGES, *islice(source.snapshot.site_at, 1)):
        view = view_at(source, path)
        for column in view.listing.columns if view and view.listing else ():
            if column.is_sortable or column.is_searched:
                column.has(bool)
