"""Reads the cells of CSV and xlsx files as people save them."""

import csv
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import IO, Any, TypeVar

from policytopics.corpus import limits
from policytopics.corpus.errors import InputError

DELIMITERS = ",;\t|"
_HEADER_ROWS = 30
# A last line of our own. If it lands inside a cell, a quote was left open.
_END = "\ue000"
_KEY = re.compile(r'"?(?:[\d/.:T-]+|\S+\.[a-z]{2,}\S*)"?')
Item = TypeVar("Item")
# A row's number and its cells.
Cells = tuple[int, list[str]]
IsHeader = Callable[[list[str]], bool]


def peeked(items: Iterator[Item]) -> tuple[list[Item], Iterator[Item]]:
    """Return the first items and the rest. A fault among the first waits its turn, so that those before it count."""

    def failing(error: Exception) -> Iterator[Item]:
        yield from ()
        raise error

    head: list[Item] = []
    try:
        head.extend(islice(items, _HEADER_ROWS))
    except InputError as error:
        if not head:
            raise
        return head, failing(error)
    return head, items


def csv_cells(lines: Iterator[str], is_header: IsHeader) -> Iterator[Cells]:
    csv.field_size_limit(limits.PAGE_BYTES)
    head, lines = peeked(lines)

    def fit(delimiter: str) -> tuple[int, int]:
        rows = [next(csv.reader([line], delimiter=delimiter)) for line in head if not line.startswith("sep=")]
        header = next((len(row) for row in rows if is_header(row)), 0)
        return header, sum(len(row) > 1 and not row[0].startswith("#") for row in rows)

    number = 0
    try:
        for number, cells in enumerate(_csv_rows(chain(head, lines, [_END]), max(DELIMITERS, key=fit)), 1):
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                raise InputError(f"row {number} opens a quote that never closes; reading stopped")
            yield number, cells
    except csv.Error as error:
        raise InputError(f"row {number + 1} is not valid CSV ({error}); reading stopped") from None


def _csv_rows(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    """Yield the rows. Where a stray quote runs on over lines that are rows themselves, each is read by itself."""
    taken: list[str] = []

    def noted() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    for cells in csv.reader(noted(), delimiter=delimiter, skipinitialspace=True):
        further = [line for line in taken[1:] if line.strip()]
        if further and all(_is_row(line, delimiter, len(cells)) for line in further):
            quoting: Any = csv.QUOTE_NONE if delimiter == "\t" else csv.QUOTE_MINIMAL
            for line in taken:
                yield from csv.reader([line.rstrip()], delimiter=delimiter, skipinitialspace=True, quoting=quoting)
        else:
            yield cells
        taken.clear()


def _is_row(line: str, delimiter: str, columns: int) -> bool:
    """Whether a line is a row. Prose has commas too, so there it must begin with a domain, a date or a number."""
    cells = line.split(delimiter)
    if delimiter == "\t":
        return len(cells) >= max(2, columns) and bool(cells[0])
    return len(cells) >= 2 and _KEY.fullmatch(cells[0]) is not None


def sheet_cells(stream: IO[bytes], is_header: IsHeader) -> Iterator[Cells]:
    import openpyxl

    expanded = sum(member.file_size for member in zipfile.ZipFile(stream).infolist())
    limits.check(expanded, limits.SPREADSHEET_BYTES, "bytes in an expanded spreadsheet")

    def cells(sheet: Any) -> Iterator[Cells]:
        sheet.reset_dimensions()
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            yield number, ["" if cell is None else str(cell) for cell in row]

    def has_header(sheet: Any) -> bool:
        return any(is_header(row) for _, row in islice(cells(sheet), _HEADER_ROWS))

    try:
        sheets = openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets
        tables = [sheet for sheet in sheets if has_header(sheet)]
        if len(tables) > 1:
            raise InputError(f"the sheets {tables[0].title!r} and {tables[1].title!r} both fit; save each on its own")
        yield from cells((tables or sheets)[0])
    except (KeyError, SyntaxError) as error:
        raise InputError(f"this is not an xlsx workbook ({error})") from None
