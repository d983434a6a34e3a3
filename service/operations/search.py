"""`search`: the passages that have some words."""

from policytopics.corpus.sources import parse_bound
from policytopics.corpus.store import Match, Store, sites
from policytopics.corpus.store.search import search
from policytopics.storage import Folder


def search_passages(
    folder: Folder,
    store: Store,
    query: str,
    category: str | None,
    site: str | None,
    since: str | None,
    until: str | None,
    limit: int,
) -> list[Match]:
    if category:
        from policytopics.operations.categories import category_named, require_labels

        category = category_named(folder, category)
        require_labels(folder, store)
    site_id = sites.require(store, site) if site else None
    since, until = parse_bound(since), parse_bound(until, end=True)
    return search(store, query, category=category, site_id=site_id, since=since, until=until, limit=limit)
