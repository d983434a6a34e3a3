"""The served search of the stored policies."""

from collections.abc import Mapping
from itertools import chain, islice

from policytopics.corpus.errors import InputError
from policytopics.corpus.store import SearchQuery, Store, search
from policytopics.explorer.listing import SEARCH, page_number
from policytopics.explorer.rendering import View
from policytopics.explorer.snapshot import Source

_PER_PAGE = 20
_MOST_PAGES = 100_000
# Ranking and counting take time for each hit, and nobody reads so many.
MOST_RANKED = 2000


def search_page(source: Source, query: Mapping[str, str]) -> View:
    text, is_current = query.get(SEARCH, "").strip(), query.get("current") == "yes"
    context = {"snapshot": source.snapshot, "text": text, "is_current": is_current, "message": None, "hits": None}
    try:
        if text:
            page = page_number(query.get("page", ""), _MOST_PAGES)
            context |= _results(
                source.store, search.parse_query(source.store, text), search.Filters(current=is_current), page
            )
    except InputError as error:
        context["message"] = str(error)
    return View("search.html", context)


def _results(store: Store, query: SearchQuery, filters: search.Filters, page: int) -> dict[str, object]:
    if not query.wanted:
        raise InputError("A minus only leaves words out. Give a word to search for, too.")
    latest = search.latest(store, query.whole)
    first = list(islice(latest, MOST_RANKED + 1))
    is_ranked = len(first) <= MOST_RANKED
    segments = search.ranked(store, query.whole, None) if is_ranked else chain(first, latest)
    shown = ((segment, match) for segment in segments for match in search.matches(store, [segment], filters))
    found = list(islice(shown, (page - 1) * _PER_PAGE, page * _PER_PAGE + 1))
    return {
        "hits": [search.as_hit(store, query, segment, match, filters) for segment, match in found[:_PER_PAGE]],
        "count": search.count(store, first, filters).passages if is_ranked else None,
        "sites": search.showing_sites(store, first, filters) if is_ranked else [],
        "most": MOST_RANKED,
        "page": page,
        "has_more": len(found) > _PER_PAGE,
    }
