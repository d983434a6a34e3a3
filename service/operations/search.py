"""`search`: the passages that have some words, that a topic leads, or that state a practice."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from policytopics.corpus.errors import InputError
from policytopics.corpus.sources import parse_bound
from policytopics.corpus.store import Match, Store, search, sites
from policytopics.storage import Folder

if TYPE_CHECKING:
    from policytopics.analysis.practices import Statement


def search_passages(
    folder: Folder,
    store: Store,
    query: str,
    *,
    topic: int | None,
    model: str,
    category: str | None,
    practice: str | None,
    stance: str | None,
    site: str | None,
    since: str | None,
    until: str | None,
    limit: int,
) -> list[Match]:
    if topic is None and practice is None and not query.strip():
        raise InputError("give some words to search for, --topic ID or --practice ID")
    if stance and practice is None:
        raise InputError("--stance needs --practice ID")
    if category:
        from policytopics.operations.categories import category_named, require_labels

        category = category_named(folder, category)
        require_labels(folder, store)
    site_id = sites.require(store, site) if site else None
    filters = search.Filters(category, site_id, parse_bound(since), parse_bound(until, end=True))
    # The first of these gives the order, and the others narrow it.
    selections: list[Iterable[int]] = [search.ranked(store, query, site_id)] if query.strip() else []
    if topic is not None:
        from policytopics.operations.topic_detail import topic_passages

        selections.append(topic_passages(folder, store, model, topic).tolist())
    statements = {}
    if practice is not None:
        from policytopics.operations.practices import best_statements

        statements = best_statements(folder, store, practice, stance)
        selections.append(statements)
    segments = selections[0]
    for selection in selections[1:]:
        segments = filter(set(selection).__contains__, segments)
    found = (
        _with_statement(match, statements.get(segment))
        for segment in segments
        for match in search.matches(store, [segment], filters)
    )
    return list(islice(found, limit))


def _with_statement(match: Match, statement: "Statement | None") -> Match:
    if statement is None:
        return match
    return replace(match, sentence=match.text[statement.start : statement.end], stance=statement.stance)
