"""`changes`: how the sites' policies changed, the weightiest first."""

from policytopics.analysis.history import Change, find_changes, rank_changes
from policytopics.corpus.sources import parse_bound
from policytopics.corpus.store import Store, sites
from policytopics.storage import Folder

LISTED_EDITS = 10


def changes(folder: Folder, store: Store, site: str | None, since: str | None, all_changes: bool) -> list[Change]:
    start, site_id = parse_bound(since) or "", sites.require(store, site) if site else None
    with folder.workers() as workers:
        found = find_changes(store, folder.categories(), workers, site_id)
        wanted = (change for change in found if change.date >= start and (all_changes or change.material))
        return rank_changes(wanted, None if site else LISTED_EDITS)
