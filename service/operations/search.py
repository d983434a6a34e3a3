"""`search`: the passages that have some words, that a topic leads, or that state a practice."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import filterfalse, islice
from typing import TYPE_CHECKING, NamedTuple

from policytopics.corpus.errors import InputError
from policytopics.corpus.sources import parse_bound
from policytopics.corpus.store import Match, MatchCount, SearchQuery, Store, search, sites
from policytopics.storage import Folder

if TYPE_CHECKING:
    from policytopics.analysis.statements import Statement


@dataclass(frozen=True)
class SearchRequest:
    """As the user gave it. `Workspace.search` explains each field."""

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


class _Candidates(NamedTuple):
    """The segments, the best first, before the `filters` on their sites. `statements` are those of a practice."""

    query: SearchQuery
    segments: Iterable[int]
    filters: search.Filters
    statements: Mapping[int, "Statement"]


def search_passages(folder: Folder, store: Store, request: SearchRequest, limit: int) -> list[Match]:
    query, segments, filters, statements = _candidates(folder, store, request)
    shown = ((segment, match) for segment in segments for match in search.matches(store, [segment], filters))
    found = []
    for segment, match in islice(shown, limit):
        match = search.as_hit(store, query, segment, match, filters)
        if statement := statements.get(segment):
            match = replace(match, sentence=match.text[statement.start : statement.end], stance=statement.stance)
        found.append(match)
    return found


def count_matches(folder: Folder, store: Store, request: SearchRequest) -> MatchCount:
    _, segments, filters, _ = _candidates(folder, store, request)
    return search.count(store, segments, filters)


def _candidates(folder: Folder, store: Store, request: SearchRequest) -> _Candidates:
    query = search.parse_query(store, request.query)
    if request.topic is None and request.practice is None and not query.wanted:
        raise InputError("give some words to search for, --topic ID or --practice ID")
    if request.stance and request.practice is None:
        raise InputError("--stance needs --practice ID")
    filters = _filters(folder, store, request)
    # The first of these gives the order, and the others narrow it.
    selections: list[Iterable[int]] = [search.ranked(store, query.wanted, filters.site)] if query.wanted else []
    if request.topic is not None:
        from policytopics.operations.topic_detail import topic_passages

        selections.append(topic_passages(folder, store, request.model, request.topic).tolist())
    statements = {}
    if request.practice is not None:
        from policytopics.operations.practices import best_statements

        statements = best_statements(folder, store, request.practice, request.stance)
        selections.append(statements)
    segments = selections[0]
    for selection in selections[1:]:
        segments = filter(set(selection).__contains__, segments)
    if query.unwanted:
        segments = filterfalse(search.segments_with(store, query.unwanted).__contains__, segments)
    return _Candidates(query, segments, filters, statements)


def _filters(folder: Folder, store: Store, request: SearchRequest) -> search.Filters:
    category = None
    if request.category:
        from policytopics.operations.categories import category_named, require_labels

        category = category_named(folder, request.category)
        require_labels(folder, store)
    site_id = sites.require(store, request.site) if request.site else None
    since, until = parse_bound(request.since), parse_bound(request.until, end=True)
    return search.Filters(category, site_id, since, until, request.current)
