"""Reads a table of the user's own columns for sites that are stored already."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from policytopics.corpus.errors import InputError
from policytopics.corpus.sources.problems import Problem
from policytopics.corpus.sources.site_lists import ADDRESS_COLUMNS, NAME_COLUMNS
from policytopics.corpus.sources.tables import Header, Row, checked_roles, read_rows

_KEYS = (*NAME_COLUMNS, *ADDRESS_COLUMNS)
# What `export sites` writes of its own. A user may add a column to that file, and give it back.
_EXPORTED = ("outcome", "policy_url", "versions", "attempted", "detail", "document", "language", "words", "is_policy")


@dataclass(frozen=True)
class SiteColumns:
    """One row of the table. `names` are its ways of naming its site: by name, and by address."""

    row: int
    names: list[str]
    columns: dict[str, str]


def read_site_columns(path: Path, columns: Mapping[str, str] | None) -> Iterator[SiteColumns | Problem]:
    expected = "`site`, `domain` or `url`; --column site=NAME names another"
    header = Header(lambda names: not names.isdisjoint(_KEYS), expected, checked_roles(columns, ("site", "url")))
    yield from read_rows(path, header, _site_columns)


def _site_columns(row: Row) -> SiteColumns:
    names = [name for key in _KEYS if (name := row.known(key))]
    if not names:
        raise InputError("the row has no `site`, `domain` or `url`")
    if not row.values.keys() >= {"outcome", "versions"}:
        return SiteColumns(row.number, names, row.rest(*_KEYS))
    own_names = {f"site_{name}": name for name in _EXPORTED}
    cells = {own_names.get(name, name): _unguarded(cell) for name, cell in row.rest(*_KEYS, *_EXPORTED).items()}
    return SiteColumns(row.number, list(map(_unguarded, names)), cells)


def _unguarded(cell: str) -> str:
    """Remove the apostrophe that an export puts before what looks like a formula."""
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell
