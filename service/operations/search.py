"""`search`: the passages that have some words, or that a topic leads."""

from collections.abc import Iterable
from itertools import islice

from policytopics.corpus.errors import InputError
from policytopics.corpus.sources import parse_bound
from policytopics.corpus.store import Match, Store, search, sites
from policytopics.storage import Folder


def search_passages(
    folder: Folder,
    store: Store,
    query: str,
    *,
    topic: int | None,
    model: str,
    category: str | None,
    site: str | None,
    since: str | None,
    until: str | None,
    limit: int,
) -> list[Match]:
    if topic is None and not query.strip():
        raise InputError("give some words to search for, or --topic ID")
    if category:
        from policytopics.operations.categories import category_named, require_labels

        category = category_named(folder, category)
        require_labels(folder, store)
    site_id = sites.require(store, site) if site else None
    filters = search.Filters(category, site_id, parse_bound(since), parse_bound(until, end=True))
    segments: Iterable[int]
    if topic is None:
        segments = search.ranked(store, query, site_id)
    else:
        from policytopics.operations.topic_detail import topic_passages

        segments = topic_passages(folder, store, model, topic).tolist()
        if query.strip():
            segments = filter(set(segments).__contains__, search.ranked(store, query, site_id))
    return list(islice(search.matches(store, segments, filters), limit))
