"""`changes` and `trends`."""

import re

from policytopics import catalogue
from policytopics.analysis import changes as found_changes
from policytopics.analysis import labelling
from policytopics.analysis import trends as found_trends
from policytopics.analysis.changes import Change
from policytopics.analysis.panel import Panel
from policytopics.analysis.trends import Series, Trends
from policytopics.corpus.errors import InputError
from policytopics.corpus.files.dates import parse_bound
from policytopics.corpus.store import documents, search, sites
from policytopics.corpus.store.connection import Store
from policytopics.folder import Folder

LISTED_EDITS = 10


def changes(folder: Folder, store: Store, site: str | None, since: str | None, all_changes: bool) -> list[Change]:
    start, site_id = parse_bound(since) or "", sites.require(store, site) if site else None
    with folder.workers() as workers:
        found = found_changes.changes(store, folder.categories(), workers, site_id)
        wanted = (change for change in found if change.date >= start and (all_changes or change.material))
        return found_changes.ranked(wanted, None if site else LISTED_EDITS)


def trends(
    folder: Folder,
    store: Store,
    phrase: str | None = None,
    by: str = "year",
    group_by: str | None = None,
    constant_panel: bool = False,
    since: str | None = None,
    until: str | None = None,
) -> Trends:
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
    rising, fading = ([], []) if phrase is not None else found_trends.moving_phrases(store, panel, window)
    if phrase is not None:
        having = search.documents_with(store, phrase)
        series = [Series("phrase", phrase, {id_: id_ in having for id_ in documents.admissible(store)})]
    else:
        series = _standing_series(folder, store, panel)
    points = list(found_trends.points(panel, series, groups))
    return Trends(by, [panel.name(period) for period in panel.periods], points, rising, fading)


def _standing_series(folder: Folder, store: Store, panel: Panel) -> list[Series]:
    if not panel.histories:
        return []
    categories, generation = folder.categories(), folder.generation(store)
    require_labels(folder, store)
    names = [f"{topic.id}. {topic.name}" for topic in catalogue.topics(folder, store, "nmf")] if generation else []
    return found_trends.standing_series(
        store, panel, categories.categories, generation.parts if generation else None, names
    )


def require_labels(folder: Folder, store: Store) -> None:
    if not labelling.stage(folder.categories()).is_current(store):
        raise InputError("the policies have not been labelled yet: run `policytopics update`")
