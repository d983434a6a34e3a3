"""The served search of the stored policies."""

from collections.abc import Mapping

from policytopics.corpus.errors import InputError
from policytopics.explorer.listing import SEARCH, page_number
from policytopics.explorer.rendering import View
from policytopics.explorer.snapshot import Source
from policytopics.operations.search import Search, SearchRequest, find

_PER_PAGE = 20
_MOST_PAGES = 100_000
# Ranking and counting take time for each hit, and nobody reads so many.
MOST_RANKED = 2000


def search_page(source: Source, query: Mapping[str, str]) -> View:
    text, is_current = query.get(SEARCH, "").strip(), query.get("current") == "yes"
    context = {"snapshot": source.snapshot, "text": text, "is_current": is_current, "message": None, "hits": None}
    try:
        if text:
            request = SearchRequest(text, current=is_current)
            search = find(source.snapshot.folder, source.store, request, MOST_RANKED)
            context |= _results(search, page_number(query.get("page", ""), _MOST_PAGES))
    except InputError as error:
        context["message"] = str(error)
    return View("search.html", context)


def _results(search: Search, page: int) -> dict[str, object]:
    hits = search.passages((page - 1) * _PER_PAGE, page * _PER_PAGE + 1)
    return {
        "hits": hits[:_PER_PAGE],
        "count": search.count().passages if search.is_ranked else None,
        "sites": search.sites() if search.is_ranked else [],
        "most": MOST_RANKED,
        "page": page,
        "has_more": len(hits) > _PER_PAGE,
    }
