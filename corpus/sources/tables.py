"""Reads the rows of a table in any format, with their values by column name."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from policytopics.corpus.characters import visible
from policytopics.corpus.errors import InputError
from policytopics.corpus.sources.cells import DELIMITERS, Cells, csv_cells, peeked, sheet_cells
from policytopics.corpus.sources.encodings import text_pieces, whole_lines
from policytopics.corpus.sources.files import ZIP, Place, as_folder, is_hidden, opened, suffix_of
from policytopics.corpus.sources.objects import BadLine, json_values, parquet_values
from policytopics.corpus.sources.problems import Problem
from policytopics.corpus.store.columns import column_name

JSON_LINES = (".jsonl", ".ndjson", ".json")
TABLES = (*JSON_LINES, ".csv", ".tsv", ".xlsx", ".parquet")
_HEADER_CHARACTERS = 2000
_COMMENT = re.compile(r"\s*#(?!N/A|[A-Z/0]+[!?])")
# How R, pandas, SQL and spreadsheets write a value that is missing.
_MISSING = re.compile(r"\s*(?:(?i:#?n/?a|<na>|n\.a\.|null|none)|nan|NaN|NaT|undefined|\\N|[-–—?.]+|#[A-Z/0]+[!?])\s*")
_EXCEL_CELL_CHARACTERS = 32_767
Parsed = TypeVar("Parsed")


@dataclass(frozen=True)
class Row:
    """Values by lower-cased column name."""

    number: int
    values: Mapping[str, Any]

    def text(self, *names: str) -> str | None:
        """Return the value of the first of these columns that the row has, without invisible characters."""
        for name in names:
            value = self.values.get(name)
            if isinstance(value, dict | list):
                raise InputError(f"`{name}` must be text, not a list or an object")
            if value is not None and (text := visible(str(value)).strip()):
                return text
        return None

    def required(self, name: str) -> str:
        """Return the value of a column that must have one."""
        if (text := self.text(name)) is None:
            raise InputError(f"`{name}` is missing or empty")
        return text

    def known(self, *names: str) -> str | None:
        """Return the same as `text`, passing over marks such as `NA`. In the user's own columns those are values."""
        for name in names:
            if name in self.values and (text := self.text(name)) and not is_missing(text):
                return text
        return None

    def rest(self, *used: str) -> dict[str, str]:
        """Return the user's own columns."""
        names = (name for name, value in self.values.items() if name not in used and not isinstance(value, dict | list))
        return {name: text for name in names if name and (text := self.text(name))}


@dataclass(frozen=True)
class Header:
    """How a table's header is known. `accepts` is given a row's names, after those in `roles` have been replaced.

    Without such a row, the file is refused as lacking the `expected` columns or, if none are, the columns are named
    "1", "2" and so on. `roles` has the user's name for the column of each role, such as `{"text": "Body"}`.
    """

    accepts: Callable[[set[str]], bool]
    expected: str | None = None
    roles: Mapping[str, str] = field(default_factory=dict)

    def names(self, cells: Iterable[str]) -> list[str]:
        """Return the columns' names. One that is itself a role that another was given becomes `original_NAME`."""
        renames = {role: f"original_{role}" for role in self.roles}
        renames |= {column_name(name): role for role, name in self.roles.items()}
        return [renames.get(name, name) for name in map(column_name, cells)]

    def fits(self, cells: Iterable[str]) -> bool:
        return self.accepts(set(self.names(cells)))

    def lacking(self, names: Iterable[str]) -> str | None:
        """Return the complaint, if a column that the user named is not among these."""
        absent = [name for role, name in self.roles.items() if role not in names]
        return f"there is no column `{absent[0]}`, which --column names" if absent else None


def is_missing(value: str) -> bool:
    return _MISSING.fullmatch(value) is not None


def checked_roles(columns: Mapping[str, str] | None, known: Sequence[str]) -> dict[str, str]:
    roles = {column_name(role): name for role, name in (columns or {}).items()}
    if unknown := [role for role in roles if role not in known]:
        raise InputError(f"--column: {unknown[0]!r} is no role; write ROLE=NAME, where ROLE is {', '.join(known)}")
    if len(set(map(column_name, roles.values()))) < len(roles):
        raise InputError("--column: a column can have only one role")
    return roles


def read_rows(
    place: Place, header: Header, parse: Callable[[Row], Parsed], encoding: str | None = None
) -> Iterator[Parsed | Problem]:
    """Yield what `parse` makes of each row of a table, or the problem with that row."""
    for row in _rows(place, header, encoding):
        yield row if isinstance(row, Problem) else parse_row(str(place), row, parse)


def parse_row(source: str, row: Row, parse: Callable[[Row], Parsed]) -> Parsed | Problem:
    try:
        return parse(row)
    except InputError as error:
        return Problem(source, row.number, str(error))


def read_all_rows(path: Path, header: Header, add: Callable[[Row], None]) -> None:
    """Give each row to `add`. Any bad row refuses the file, since a model or a figure from part of it would mislead."""
    if problem := next(filter(None, read_rows(path, header, add)), None):
        raise InputError(str(problem))


def _rows(place: Place, header: Header, encoding: str | None) -> Iterator[Row | Problem]:
    source, suffix = str(place), suffix_of(place)
    try:
        if isinstance(place, Path) and suffix == ZIP:
            with as_folder(place) as top:
                yield from _rows(_only_file(top), header, encoding)
        elif suffix in JSON_LINES:
            yield from _from_objects(source, json_values(text_pieces(place, encoding)), header)
        elif suffix == ".parquet":
            with opened(place) as stream:
                yield from _from_objects(source, parquet_values(stream), header)
        elif suffix == ".xlsx":
            with opened(place) as stream:
                yield from _from_cells(source, sheet_cells(stream, header.fits), header)
        else:
            yield from _from_cells(source, csv_cells(whole_lines(text_pieces(place, encoding)), header.fits), header)
    except InputError as error:
        yield Problem(source, None, str(error))


def begins_with_header(place: Place, header: Header, encoding: str | None) -> bool:
    """Whether a text file is a table, as Excel's "Unicode Text" is."""
    # Latin-1 takes any bytes, and is right for the names that are looked for.
    first = next((line for line in text_pieces(place, encoding or "latin-1") if line.strip()), "")[:_HEADER_CHARACTERS]
    return any(mark in first and header.fits(first.replace('"', "").split(mark)) for mark in DELIMITERS)


def _only_file(folder: Place) -> Place:
    inside = [place for place in folder.iterdir() if not is_hidden(place)]
    if len(inside) != 1:
        raise InputError(f"the zip must hold one table, and holds {len(inside)} files; unpack it and name one")
    return _only_file(inside[0]) if inside[0].is_dir() else inside[0]


def _from_objects(source: str, values: Iterable[tuple[int, Any]], header: Header) -> Iterator[Row | Problem]:
    for number, value in values:
        if not isinstance(value, dict):
            yield Problem(source, number, value.cause if isinstance(value, BadLine) else "not a JSON object")
            continue
        cells = dict(zip(header.names(value), value.values(), strict=True))
        # Such a file may never have been in Excel, so a text of that length which ends a sentence is taken for whole.
        text = str(cells.get("text"))
        if complaint := header.lacking(cells) or (not text.rstrip().endswith(".") and _cut_by_excel(text)):
            yield Problem(source, number, complaint)
        else:
            yield Row(number, {name: cell for name, cell in cells.items() if cell is not None})


def _from_cells(source: str, rows: Iterator[Cells], header: Header) -> Iterator[Row | Problem]:
    rows = (row for row in rows if any(cell.strip("\x1a \t\xa0") for cell in row[1]))
    head, rows = peeked(rows)
    found = next((index for index, (_, cells) in enumerate(head) if header.fits(cells)), None)
    if found is None and header.expected:
        raise InputError(f"found no header row with {header.expected}")
    names = [] if found is None else header.names(head[found][1])
    if complaint := header.lacking(names):
        raise InputError(complaint)
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise InputError(f"the column `{repeated[0]}` is there twice")
    for number, cells in chain(head[0 if found is None else found + 1 :], rows):
        filled = [cell for cell in cells if cell.strip()]
        comment = _COMMENT.match(cells[0]) and (not header.expected or len(filled) == 1)
        if comment or cells[0].startswith("sep=") or (len(filled) <= len(names) and _repeats(cells, names, header)):
            continue
        if names and any(cell.strip() for cell in cells[len(names) :]):
            yield Problem(source, number, f"{len(cells)} cells under {len(names)} columns; is a quote missing?")
            continue
        columns = names or map(str, range(1, len(cells) + 1))
        values = dict(zip(columns, cells, strict=False))
        complaint = _cut_by_excel(values.get("text", ""))
        yield Problem(source, number, complaint) if complaint else Row(number, values)


def _cut_by_excel(text: str) -> str | None:
    """Return the complaint, if a text is exactly as long as a cell can be. Excel counts in UTF-16."""
    if not _EXCEL_CELL_CHARACTERS // 2 <= len(text) <= 2 * _EXCEL_CELL_CHARACTERS:
        return None
    # A line break may have become two characters on the way, and a carriage return an escape.
    forms = (text, text.replace("\r\n", "\n"), text.replace("_x000D_", "\r"))
    if all(len(form.encode("utf-16-le", "replace")) != 2 * _EXCEL_CELL_CHARACTERS for form in forms):
        return None
    return (
        f"the text is not whole: Excel cuts a cell at {_EXCEL_CELL_CHARACTERS:,} characters, and it has just so many; "
        "import the policy as a file of its own, or from a table that has not been through Excel"
    )


def _repeats(cells: list[str], names: list[str], header: Header) -> bool:
    """Whether a row is the header again, as in files that were joined."""
    return all(len(cell) < 100 for cell in cells) and header.names(cells)[: len(names)] == names[: len(cells)]
