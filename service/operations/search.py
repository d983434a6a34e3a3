"""`search`: the passages that have some words, that a topic leads, or that state a practice."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING

from policytopics import operations
from policytopics.corpus.errors import InputError
from policytopics.corpus.phrase_search import confirmed
from policytopics.corpus.sources import parse_bound
from policytopics.corpus.store import Match, MatchCount, SearchQuery, Store, search, sites
from policytopics.storage import Folder

if TYPE_CHECKING:
    from policytopics.analysis.statements import PracticeStatement


@dataclass(frozen=True)
class SearchRequest:
    """A search as the user gave it. `Workspace.search` explains each field."""

    query: str = ""
    topic: int | None = None
    model: str = "nmf"
    category: str | None = None
    practice: str | None = None
    stance: str | None = None
    site: str | None = None
    since: str | None = None
    until: str | None = None
    current: bool = False


@dataclass(frozen=True)
class Search:
    """The `segments` that answer a request, before the `filters` on their sites. `statements` are those of a practice.

    The best come first if it `is_ranked`. Otherwise the last to be stored do, and they can be read only once.
    """

    store: Store
    query: SearchQuery
    segments: Iterable[int]
    filters: search.Filters
    statements: Mapping[int, "PracticeStatement"]
    is_ranked: bool

    def passages(self, start: int, stop: int) -> list[Match]:
        found = search.hits(self.store, self.query, self.segments, self.filters, start, stop)
        for segment in found.keys() & self.statements.keys():
            match, statement = found[segment], self.statements[segment]
            sentence = match.text[statement.start : statement.end]
            found[segment] = replace(match, sentence=sentence, stance=statement.stance)
        return list(found.values())

    def count(self) -> MatchCount:
        return search.count(self.store, self.segments, self.filters)

    def sites(self) -> list[str]:
        return search.showing_sites(self.store, self.segments, self.filters)


def find(folder: Folder, store: Store, request: SearchRequest, most_ranked: int | None = None) -> Search:
    """Find the segments. If more than `most_ranked` have the query's words, they are not ranked."""
    query = search.parse_query(store, request.query)
    if request.topic is None and request.practice is None and not query.choices:
        if query.excluded:
            raise InputError("a minus only leaves words out; give some words to search for, too")
        raise InputError("give some words to search for, --topic ID or --practice ID")
    if request.stance and request.practice is None:
        raise InputError("--stance needs --practice ID")
    filters = _filters(folder, store, request)
    is_ranked = most_ranked is None or not any(islice(search.latest(store, query.whole), most_ranked, None))
    # The first of these gives the order, and the others narrow it.
    selections: list[Iterable[int]] = []
    if query.choices:
        selections.append(
            search.ranked(store, query.whole, filters.site) if is_ranked else search.latest(store, query.whole)
        )
    if request.topic is not None:
        selections.append(operations.topic_detail.topic_passages(folder, store, request.model, request.topic).tolist())
    statements = {}
    if request.practice is not None:
        statements = operations.practices.best_statements(folder, store, request.practice, request.stance)
        selections.append(statements)
    segments = selections[0]
    for selection in selections[1:]:
        segments = filter(set(selection).__contains__, segments)
    segments = confirmed(store, query, segments)
    return Search(store, query, list(segments) if is_ranked else segments, filters, statements, is_ranked)


def _filters(folder: Folder, store: Store, request: SearchRequest) -> search.Filters:
    category = None
    if request.category:
        category = operations.categories.category_named(folder, request.category)
        operations.categories.require_labels(folder, store)
    site_id = sites.require(store, request.site) if request.site else None
    since, until = parse_bound(request.since), parse_bound(request.until, end=True)
    return search.Filters(category, site_id, since, until, request.current)
