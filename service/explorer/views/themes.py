"""The emerging themes, of the last twelve months or since a year that the reader chooses."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from markupsafe import Markup

from policytopics.analysis.themes import theme_sentence
from policytopics.analysis.trends import having_series
from policytopics.corpus.store import memoized
from policytopics.explorer import addresses
from policytopics.explorer.charts import Trend, charted_trends
from policytopics.explorer.listing import Column, Listing
from policytopics.explorer.rendering import View
from policytopics.explorer.snapshot import Snapshot, Source
from policytopics.explorer.views.columns import link, most_typical, site_column
from policytopics.explorer.wording import clip, day
from policytopics.operations.emerging import FollowedTheme, followed_themes

_MOST_YEARS = 10
# A year is offered once this share of the sites had a policy before it. With fewer, there is little to compare with.
_ESTABLISHED = 0.2
_QUOTED_CHARACTERS = 400


class YearThemes(NamedTuple):
    """The `themes` since a year, and their `trends`, each by the name under which its pages are found."""

    themes: Mapping[str, FollowedTheme]
    trends: Mapping[str, Trend]


@memoized
def theme_years(snapshot: Snapshot) -> list[int]:
    """Return the years that a reader can choose, the latest first."""
    dates = ([version.first_seen for version in own] for own in snapshot.versions.values())
    years = [[int(date[:4]) if date else 0 for date in own] for own in dates]
    if not (snapshot.topics and years):
        return []
    joined, last = sorted(map(min, years)), max(map(max, years))
    first_dated = min((year for own in years for year in own if year), default=last + 1)
    first = max(joined[int(_ESTABLISHED * len(joined))] + 1, first_dated)
    return list(range(last, first - 1, -1))[:_MOST_YEARS]


@memoized
def year_themes(source: Source, year: int | None) -> YearThemes:
    """Find the themes since a year began. With None they are the default ones, which the snapshot has."""
    snapshot, book = source.snapshot, source.snapshot.book
    if year is None:
        trends = {key: trend for (kind, key), trend in snapshot.trends.items() if kind == "theme"}
        return YearThemes({followed.theme.name: followed for followed in snapshot.themes}, trends)
    found = source.themes.get(year)
    if found is None:
        found = followed_themes(snapshot.folder, source.store, str(year), None)
    themes = {addresses.theme_key(followed.theme.name, year): followed for followed in found}
    if not (book and themes):
        return YearThemes(themes, {})
    ids = book.panel.documents()
    series = [
        replace(having_series("theme", followed.theme.name, ids, followed.documents), own_key=key)
        for key, followed in themes.items()
    ]
    return YearThemes(themes, {key: trend for (_, key), trend in charted_trends(replace(book, series=series)).items()})


def themes_page(source: Source, year: int | None = None) -> View:
    snapshot, found = source.snapshot, year_themes(source, year)
    return View("themes.html", {"snapshot": snapshot, "year": year, "years": theme_years(snapshot), **found._asdict()})


def theme_page(source: Source, year: int | None, key: str) -> View:
    snapshot, found = source.snapshot, year_themes(source, year)
    followed = found.themes[key]
    theme, adopted = followed.theme, followed.adopted
    find, joined = most_typical(source.store, followed.segments), set(theme.joined)

    def quoted(row: int) -> Markup:
        position, segment = find(adopted[row].document)
        sentence = theme_sentence(source.store, snapshot.language, segment, followed.votes)
        address = snapshot.text_address(adopted[row].site, adopted[row].number)
        return link(f"../{address}#passage-{position}", clip(sentence, _QUOTED_CHARACTERS))

    ways = {"added": "added it", "joined": "had it when first seen"}
    own_ways = ["joined" if site in joined else "added" for site in theme.sites]
    columns = [
        site_column(theme.sites, "../"),
        Column("date", "First seen", [version.first_seen for version in adopted], day, "short"),
        Column("way", "How", own_ways, ways.__getitem__, choices=ways),
        Column("quote", "Its words", range(len(adopted)), quoted, "quote", is_sortable=False),
    ]
    context = {"snapshot": snapshot, "year": year, "theme": theme, "trend": found.trends.get(key)}
    return View("theme.html", context, Listing(f"theme-{addresses.slug(key)}", "site", columns))
