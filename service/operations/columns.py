"""`columns`: attaches a table's columns to the sites that are stored."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from policytopics.corpus.errors import InputError
from policytopics.corpus.sources import Problem, Problems, SiteColumns, read_site_columns
from policytopics.corpus.store import Store, columns, imports, sites
from policytopics.storage import Folder


@dataclass(frozen=True)
class ColumnsResult:
    """What became of a table of columns.

    :ivar matched: The number of stored sites that it has a row for.
    :ivar changed: The number of those whose columns changed.
    :ivar sites_without_row: The number of the other stored sites.
    :ivar columns: The columns' names.
    :ivar unmatched: The rows' sites that are not stored.
    :ivar failed, problems: The number of bad rows, and what was wrong with the first 100.
    """

    matched: int
    changed: int
    sites_without_row: int
    columns: list[str]
    unmatched: list[str]
    failed: int
    problems: list[str]


def attach_columns(folder: Folder, path: Path, roles: Mapping[str, str] | None) -> ColumnsResult:
    folder.require_store()
    problems, unmatched = Problems(), []
    rows_of: defaultdict[int, list[SiteColumns]] = defaultdict(list)
    with folder.writing() as store, store.transaction():
        for row in problems.sift(read_site_columns(path, roles)):
            if site_id := _site_id(store, row):
                rows_of[site_id].append(row)
            else:
                unmatched.append(row.names[0])
        cells_of = {site_id: dict(problems.sift(_agreed(path, rows))) for site_id, rows in rows_of.items()}
        names = sorted({name for cells in cells_of.values() for name in cells})
        if not (names or unmatched or problems.count):
            raise InputError(f"{path} has nothing to attach: it needs a value in a column beside the site's")
        changed = sum(columns.attach(store, site_id, cells) for site_id, cells in cells_of.items())
        imports.disown_columns(store, ((id_, *cell) for id_, cells in cells_of.items() for cell in cells.items()))
        without_row = sites.count(store) - len(rows_of)
    return ColumnsResult(len(rows_of), changed, without_row, names, unmatched, problems.count, problems.first)


def _site_id(store: Store, row: SiteColumns) -> int | None:
    return next(filter(None, (sites.lookup(store, name) for name in row.names)), None)


def _agreed(path: Path, rows: list[SiteColumns]) -> Iterator[tuple[str, str] | Problem]:
    """Yield each column's value in the rows of one site, or a problem where they differ."""
    for name in dict.fromkeys(name for row in rows for name in row.columns):
        first, *others = (row for row in rows if name in row.columns)
        value = first.columns[name]
        if rival := next((row for row in others if row.columns[name] != value), None):
            cause = f"{rival.names[0]} has `{name}` {rival.columns[name]!r}, and {value!r} in row {first.row}"
            yield Problem(str(path), rival.row, f"{cause}; neither is taken")
        else:
            yield name, value
