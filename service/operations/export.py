"""`export`: streams a table as CSV or JSON Lines."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import fields
from pathlib import Path
from typing import IO, Any

from policytopics.analysis.annotated import AnnotatedDocuments
from policytopics.analysis.hermes import Ambiguity, find_ambiguities
from policytopics.analysis.history import Change, find_changes
from policytopics.analysis.themes import SHARE_MODELS, TopicShares
from policytopics.corpus.errors import InputError
from policytopics.corpus.runtime import batched
from policytopics.corpus.sources import JSON_LINES
from policytopics.corpus.store import Store, labels, observations, sites, views
from policytopics.operations.analyze import hermes_for
from policytopics.operations.categories import require_labels
from policytopics.operations.languages import require_english
from policytopics.operations.topics import topics_by_row, usable_models
from policytopics.storage import Folder, replacing

TABLES = (*views.VIEWS, "topics", "ambiguities", "changes")
Table = tuple[list[str], Iterable[Iterable[Any]]]
_VERSION = ["site", "version", "first_seen", "url"]


def export(folder: Folder, store: Store, table: str, file: IO[str], form: str) -> int:
    if table not in TABLES:
        raise InputError(f"there is no table {table!r}; the tables are {', '.join(TABLES)}")
    if form not in ("csv", "jsonl"):
        raise InputError(f"the format is csv or jsonl, not {form!r}")
    if table == "labels":
        require_english(store, "the categories")
    computed = {"sites": _sites, "topics": _topics, "ambiguities": _ambiguities, "changes": _changes}
    columns, rows = computed[table](folder, store) if table in computed else views.rows(store, table)
    writer, count = csv.writer(file), 0
    if form == "csv":
        writer.writerow(map(_cell, columns))
    for row in rows:
        if form == "csv":
            writer.writerow(map(_cell, row))
        else:
            file.write(json.dumps(dict(zip(columns, row, strict=True))) + "\n")
        count += 1
    return count


def _cell(value: Any) -> Any:
    """A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first."""
    value = "; ".join(value) if isinstance(value, list) else value
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value


def _sites(folder: Folder, store: Store) -> Table:
    """The view, with the user's columns spread out."""
    columns, rows = views.rows(store, "sites")
    own = sites.column_names(store)
    names = [*columns[:-1], *(f"site_{name}" if name in columns else name for name in own)]
    return names, ((*row[:-1], *map(json.loads(row[-1]).get, own)) for row in rows)


def _versions_by_document(folder: Folder, store: Store) -> dict[int, list[tuple[Any, ...]]]:
    labelled, found = labels.measures(store), defaultdict(list)
    for version in observations.all_versions(store):
        if version.document in labelled:
            found[version.document].append((version.site, version.number, version.first_seen, version.url))
    return found


def _topics(folder: Folder, store: Store) -> Table:
    shares = TopicShares.of(folder.required_generation(store), folder.generation_language(store))
    versions = _versions_by_document(folder, store)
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
    hermes, versions = hermes_for(folder, store), _versions_by_document(folder, store)

    def rows() -> Iterator[tuple[Any, ...]]:
        for ids in batched(versions, 100):
            batch = AnnotatedDocuments.stored(hermes.categories, hermes.language, store, ids)
            for document, ambiguities in zip(ids, find_ambiguities(hermes.lexicon.discovered, batch), strict=True):
                yield from ((*version, *vars(one).values()) for version in versions[document] for one in ambiguities)

    return [*_VERSION, *(field.name for field in fields(Ambiguity))], rows()


def _changes(folder: Folder, store: Store) -> Table:
    columns = [field.name for field in fields(Change) if field.name != "edits"]

    def rows() -> Iterator[tuple[Any, ...]]:
        with folder.workers() as workers:
            for change in find_changes(store, folder.categories(), workers):
                yield *(getattr(change, name) for name in columns), [edit.marked() for edit in change.edits[:10]]

    return [*columns, "edits"], rows()


def export_to_file(folder: Folder, store: Store, table: str, path: Path, form: str | None) -> int:
    """Without a `form`, the file's name decides it."""
    form = form or ("jsonl" if path.suffix.lower() in JSON_LINES else "csv")
    if not path.parent.is_dir() or path.is_dir():
        raise InputError(f"cannot write {path}: it must be a file in a folder that exists")
    # Excel reads a CSV as UTF-8 only if it begins with a byte order mark.
    encoding = "utf-8-sig" if form == "csv" else "utf-8"
    with replacing(path) as temporary, temporary.open("w", encoding=encoding, newline="") as file:
        return export(folder, store, table, file, form)
