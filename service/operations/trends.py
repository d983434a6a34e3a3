"""`trends`: shares and means by period."""

import re
from collections.abc import Sequence

from policytopics.analysis.history import (
    Panel,
    Series,
    Trends,
    documents_with_lemmas,
    moving_phrases,
    standing_series,
    trend_points,
)
from policytopics.analysis.themes import TopicShares
from policytopics.corpus.errors import InputError
from policytopics.corpus.language import Language
from policytopics.corpus.sources import parse_bound
from policytopics.corpus.store import Store, eligible, search, sites
from policytopics.operations.categories import require_labels
from policytopics.operations.practices import practice_series
from policytopics.operations.topics import topics_by_row
from policytopics.storage import Folder


def trends(
    folder: Folder,
    store: Store,
    phrase: str | None = None,
    by: str = "year",
    group_by: str | None = None,
    constant_panel: bool = False,
    since: str | None = None,
    until: str | None = None,
    practice: str | None = None,
) -> Trends:
    if phrase is not None and practice is not None:
        raise InputError("give a phrase or --practice, not both")
    panel = Panel.of(store, by, parse_bound(since), parse_bound(until, end=True))
    # Without a start, the first periods would leave a panel of the few earliest sites.
    window = panel.periods if since else panel.established()
    if constant_panel:
        panel = panel.constant(window)
    groups = None
    if group_by:
        group_by, names = re.sub(r"[\s-]+", "_", group_by.strip().lower()), sites.column_names(store)
        if group_by not in names:
            raise InputError(f"no site has a column {group_by!r}; the columns are: {', '.join(names) or 'none'}")
        groups = sites.column_values(store, group_by)
    is_overview = phrase is None and practice is None
    rising, fading = moving_phrases(store, folder.language(store), panel, window) if is_overview else ([], [])
    if practice is not None:
        series = practice_series(folder, store, practice)
    elif phrase is not None:
        having = search.documents_with(store, phrase)
        if not eligible.is_english(store):
            # The search index knows English inflections only.
            having |= documents_with_lemmas(store, Language(eligible.language(store)), phrase)
        series = [Series("phrase", phrase, {id_: id_ in having for id_ in eligible.document_ids(store)})]
    else:
        series = [*_standing_series(folder, store, panel), *practice_series(folder, store, None)]
    points = list(trend_points(panel, series, groups))
    return Trends(by, [panel.name(period) for period in panel.periods], points, rising, fading)


def _standing_series(folder: Folder, store: Store, panel: Panel) -> list[Series]:
    if not panel.histories:
        return []
    categories: Sequence[str] = ()
    if eligible.is_english(store):
        require_labels(folder, store)
        categories = folder.categories().categories
    generation = folder.generation(store)
    if generation is None:
        return standing_series(store, panel, categories, None, [])
    shares = TopicShares.of(generation, folder.generation_language(store))
    return standing_series(store, panel, categories, shares, topics_by_row(folder, store, "nmf"))
