"""`export`: the tables that can be written, each as a stream of rows."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import fields
from itertools import product
from pathlib import Path
from typing import IO, Any

from policytopics.analysis.annotated import AnnotatedDocuments
from policytopics.analysis.changes import Change, find_changes
from policytopics.analysis.hermes import Ambiguity, find_ambiguities
from policytopics.analysis.statements import NO, YES
from policytopics.analysis.themes import SHARE_MODELS, TopicShares
from policytopics.corpus.errors import InputError
from policytopics.corpus.phrasing import counted
from policytopics.corpus.runtime import batched, log
from policytopics.corpus.store import Store, columns, labels, observations, views
from policytopics.operations.analyze import hermes_for
from policytopics.operations.categories import require_labels
from policytopics.operations.changes import LISTED_EDITS, diffs_for
from policytopics.operations.languages import require_english
from policytopics.operations.method import method_statement
from policytopics.operations.practices import (
    current_versions,
    practice_ids,
    read_versions,
    ready_finder,
    stance_table,
    stored_practices,
)
from policytopics.operations.statements import stored_statements
from policytopics.operations.topics import topics_by_row, usable_models
from policytopics.operations.trends import TrendRequest, trend_book, trend_table
from policytopics.storage import Folder, Table, write_if_changed, write_table, write_table_file

TABLES = (*views.VIEWS, "topics", "ambiguities", "changes", "practices", "statements", "trends")
_VERSION = ["site", "version", "first_seen", "url"]


def export(
    folder: Folder,
    table: str,
    output: Path | IO[str],
    form: str | None,
    *,
    matrix: bool,
    method: bool,
    trend: TrendRequest,
) -> int:
    """Write a table, and return its number of rows. The statement of `method` goes beside it, or to the log."""
    if table != "trends" and trend != TrendRequest():
        raise InputError(f"phrases, periods and groups are for `export trends`; `{table}` takes only --where")
    _check_table(table, matrix=matrix)
    with folder.reading() as store:
        found = trend_book(folder, store, trend).trends() if table == "trends" else None
        rows = trend_table(found.points, found.same_sites) if found else _table(folder, store, table, matrix=matrix)
        count = (
            write_table_file(output, form, rows)
            if isinstance(output, Path)
            else write_table(output, form or "csv", rows)
        )
        if method:
            statement = found.method if found else method_statement(folder, store)
            _give_method(f"{statement} The table `{table}` has {counted(count, 'row')}.", output)
    return count


def _give_method(statement: str, output: Path | IO[str]) -> None:
    if isinstance(output, Path) and output.is_file():
        write_if_changed(beside := output.with_name(f"{output.name}.method.txt"), f"{statement}\n")
        log.info("The statement of method is in %s", beside)
    else:
        log.info("%s", statement)


def _check_table(table: str, *, matrix: bool) -> None:
    if table not in TABLES:
        raise InputError(f"there is no table {table!r}; the tables are {', '.join(TABLES)}")
    if matrix and table != "practices":
        raise InputError(f"only `practices` can be written as a matrix, not `{table}`")


def _table(folder: Folder, store: Store, table: str, *, matrix: bool) -> Table:
    if table == "labels":
        require_english(store, "the categories")
    computed = {"sites": _sites, "topics": _topics, "ambiguities": _ambiguities, "changes": _changes}
    computed |= {"practices": _practice_matrix if matrix else _practices, "statements": _statements}
    return computed[table](folder, store) if table in computed else views.rows(store, table)


def _sites(folder: Folder, store: Store) -> Table:
    """List the sites' view, with the user's columns spread out."""
    header, rows = views.rows(store, "sites")
    own = columns.names(store)
    names = [*header[:-1], *(f"site_{name}" if name in header else name for name in own)]
    return names, ((*row[:-1], *map(json.loads(row[-1]).get, own)) for row in rows)


def _versions_by_document(store: Store) -> dict[int, list[tuple[Any, ...]]]:
    labelled, found = labels.measures(store), defaultdict(list)
    for version in observations.all_versions(store):
        if version.document in labelled:
            found[version.document].append((version.site, version.number, version.first_seen, version.url))
    return found


def _topics(folder: Folder, store: Store) -> Table:
    shares = TopicShares.of(folder.required_generation(store), folder.generation_language(store))
    versions = _versions_by_document(store)
    topics = {model: topics_by_row(folder, store, model) for model in usable_models(store) if model in SHARE_MODELS}

    def rows() -> Iterator[tuple[Any, ...]]:
        for shown, found in zip(versions.values(), shares.of_documents(store, versions), strict=True):
            for version in shown:
                for model, listed in topics.items():
                    for topic in listed:
                        yield *version, found.generation, model, topic.id, topic.name, found.shares[model][topic.id]

    return [*_VERSION, "generation", "model", "topic", "name", "weight"], rows()


def _ambiguities(folder: Folder, store: Store) -> Table:
    require_english(store, "ambiguities")
    require_labels(folder, store)
    hermes, versions = hermes_for(folder, store), _versions_by_document(store)

    def rows() -> Iterator[tuple[Any, ...]]:
        for ids in batched(versions, 100):
            batch = AnnotatedDocuments.stored(hermes.categories, hermes.language, store, ids)
            for document, ambiguities in zip(ids, find_ambiguities(hermes.lexicon.discovered, batch), strict=True):
                for version, ambiguity in product(versions[document], ambiguities):
                    yield *version, *vars(ambiguity).values()

    return [*_VERSION, *(field.name for field in fields(Ambiguity))], rows()


def _changes(folder: Folder, store: Store) -> Table:
    """List the changes, with their edits and findings as text."""
    header = [field.name for field in fields(Change) if field.name not in ("other_sites", "same_as")]

    def rows() -> Iterator[list[Any]]:
        with folder.workers() as workers:
            for change in find_changes(store, diffs_for(folder), workers):
                edits = [edit.marked() for edit in change.edits[:LISTED_EDITS]]
                cells = vars(change) | {"edits": edits, "findings": [finding.summary for finding in change.findings]}
                yield [cells[name] for name in header]

    return header, rows()


def _practices(folder: Folder, store: Store) -> Table:
    """List each version with each practice, the silent ones too, so that the table holds its own denominators."""
    ids = practice_ids(ready_finder(folder, store))

    def rows() -> Iterator[tuple[Any, ...]]:
        for version in read_versions(store):
            for stated in stored_practices(store, version.document, ids):
                periods = [
                    f"{', '.join(quote.values)}: {quote.applies_to}" for quote in stated.evidence if quote.applies_to
                ]
                sides = (
                    next((quote.introduced() for quote in stated.evidence if quote.stance == side), None)
                    for side in (YES, NO)
                )
                yield *version[:-1], stated.practice, stated.stance, stated.values, periods, *sides

    return [*_VERSION, "current", "practice", "stance", "values", "applies_to", "evidence_yes", "evidence_no"], rows()


def _statements(folder: Folder, store: Store) -> Table:
    """List each version's statements. A list of phrases takes two columns: its distinct kinds, and its words."""
    finder, lists = ready_finder(folder, store), ("data", "parties", "purposes", "limits")
    others = ["period", "values", "introduction", "text", "heading", "position"]

    def rows() -> Iterator[list[Any]]:
        for version in read_versions(store):
            for statement in stored_statements(store, finder, version.document):
                row: list[Any] = [*version[:-1], statement.act, statement.stance]
                for phrases in (getattr(statement, name) for name in lists):
                    row.append(list(dict.fromkeys(phrase.kind for phrase in phrases)))
                    row.append(list(dict.fromkeys(phrase.text for phrase in phrases)))
                yield row + [getattr(statement, name) for name in others]

    phrase_columns = (column for name in lists for column in (name, f"{name}_text"))
    return [*_VERSION, "current", "act", "stance", *phrase_columns, *others], rows()


def _practice_matrix(folder: Folder, store: Store) -> Table:
    table, versions = stance_table(store, ready_finder(folder, store)), current_versions(store)
    ids = [version.document for version in versions]
    stances = (table.stances(practice, ids) for practice in table.by_document)
    return ["site", *table.by_document], zip((version.site for version in versions), *stances, strict=True)
