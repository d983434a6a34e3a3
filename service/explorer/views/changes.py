"""The list of all changes, the weightiest first."""

from collections import Counter

from markupsafe import Markup

from policytopics.analysis.changes import LEVELS, Change
from policytopics.corpus.phrasing import some_of
from policytopics.corpus.store import memoized
from policytopics.explorer import addresses
from policytopics.explorer.fragments import tag
from policytopics.explorer.listing import Column, Listing
from policytopics.explorer.rendering import View
from policytopics.explorer.snapshot import Snapshot, Source
from policytopics.explorer.views.columns import group_columns, link
from policytopics.explorer.wording import change_score, day, headline, practice_title


@memoized
def level_counts(snapshot: Snapshot) -> Counter[str]:
    """Count the changes by level. One that several sites made counts once."""
    return Counter(change.level for change in snapshot.changes if not change.same_as)


@memoized
def _listing(snapshot: Snapshot) -> Listing:
    changes = snapshot.changes
    sites = [(change.site, *change.other_sites) for change in changes]
    years = [change.date[:4] for change in changes]
    practices = [
        tuple(sorted({finding.practice for finding in change.findings if finding.practice})) for change in changes
    ]
    categories = [tuple(change.categories) if change.material else () for change in changes]
    titles = {id_: practice_title(id_) for id_ in sorted(set().union(*practices), key=practice_title)}
    repeats = ["repeat" if change.same_as else "first" for change in changes]
    columns = [
        Column("site", "Site", sites, _site, "name", is_searched=True, order=lambda names: (names[0].lower(), names)),
        Column("date", "Date", [change.date for change in changes], day, "short"),
        Column(
            "level",
            "Level",
            [change.level for change in changes],
            tag,
            "short",
            choices=_menu(LEVELS),
            order=LEVELS.index,
        ),
        Column("score", "Score", [change.score for change in changes], change_score, "number"),
        Column("what", "What changed", range(len(changes)), lambda row: _summary(changes[row]), "quote", False),
        Column("year", "Year", years, choices=_menu(sorted(set(years), reverse=True))),
        Column("practice", "Finding on", practices, choices=titles),
        Column("category", "Category", categories, choices=_menu(sorted(set().union(*categories)))),
        *group_columns(snapshot, [change.site for change in changes]),
        Column(
            "copies", "Made by several sites", repeats, choices={"first": "only the first", "repeat": "the later ones"}
        ),
    ]
    return Listing("changes", "change", columns, {"copies": "first"}, addresses.CHANGE_PAGES)


def change_list(source: Source, page: int) -> View:
    return View("changes.html", {"snapshot": source.snapshot}, _listing(source.snapshot), {"page": str(page)})


def _menu(names: list[str] | tuple[str, ...]) -> dict[str, str]:
    return {name: name for name in names}


def _site(names: tuple[str, ...]) -> Markup:
    return link(addresses.site(names[0]), names[0])


def _summary(change: Change) -> Markup:
    summary = link(addresses.change(change.site, change.version), headline(change))
    others = some_of(change.other_sites)
    return summary + Markup(" <small>Also on {}.</small>").format(others) if change.other_sites else summary
