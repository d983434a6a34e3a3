"""Reads rows from JSON Lines, CSV and xlsx files as people save them, plain or compressed."""

import csv
import gzip
import io
import json
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, TypeVar

from resiliparse.parse.encoding import bytes_to_str
from w3lib.encoding import read_bom

from policytopics.corpus import limits
from policytopics.corpus.characters import visible
from policytopics.corpus.errors import InputError, TooLargeError
from policytopics.corpus.sources.problems import Problem

JSON_LINES = (".jsonl", ".ndjson", ".json")
TABLES = (*JSON_LINES, ".csv", ".tsv", ".xlsx")
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}
_DELIMITERS = ",;\t|"
_HEADER_ROWS = 30
# A last line of our own. If it lands inside a cell, a quote was left open.
_END = "\ue000"
_COMMENT = re.compile(r"\s*#(?!N/A|[A-Z/0]+[!?])")
Item = TypeVar("Item")
_Cells = tuple[int, list[str]]


@dataclass(frozen=True)
class Row:
    """Values by lower-cased column name."""

    number: int
    values: Mapping[str, Any]

    def text(self, *names: str) -> str | None:
        """The value of the first of these columns that the row has, without invisible characters."""
        for name in names:
            value = self.values.get(name)
            if isinstance(value, dict | list):
                raise InputError(f"`{name}` must be text, not a list or an object")
            if value is not None and (text := visible(str(value)).strip()):
                return text
        return None

    def rest(self, *used: str) -> dict[str, str]:
        """The user's own columns."""
        names = (name for name, value in self.values.items() if name not in used and not isinstance(value, dict | list))
        return {name: text for name in names if name and (text := self.text(name))}


def suffix_of(path: Path) -> str:
    """The suffix that tells the format, which stands before that of any compression."""
    return (path.with_suffix("") if path.suffix.lower() in _OPENERS else path).suffix.lower()


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """The file's bytes, decompressed. Whatever goes wrong while it is read becomes an `InputError`."""
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as stream:
            yield stream
    except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"the file is damaged or cut short ({error})") from None
    except UnicodeError as error:
        raise InputError(f"the text is damaged ({error})") from None
    except OSError as error:
        raise InputError((error.strerror or str(error)).lower()) from None


def read_bytes(path: Path) -> bytes:
    with opened(path) as stream:
        data = stream.read(limits.PAGE_BYTES + 1)
    limits.check(len(data), limits.PAGE_BYTES, "bytes")
    return data


def read_rows(
    path: Path, is_header: Callable[[set[str]], bool], *, expected: str | None = None
) -> Iterator[Row | Problem]:
    """The rows under the first line that `is_header` accepts.

    Without such a line, the file is refused as lacking the `expected` columns or, if none are, the columns are
    named "1", "2" and so on.
    """
    try:
        with opened(path) as stream:
            if suffix_of(path) in JSON_LINES:
                yield from _json_rows(path, _lines(stream))
            elif suffix_of(path) == ".xlsx":
                yield from _named(path, _sheet_cells(stream, is_header), is_header, expected)
            else:
                yield from _named(path, _csv_cells(_lines(stream), is_header), is_header, expected)
    except InputError as error:
        yield Problem(str(path), None, str(error))


def _lines(stream: Any) -> Iterator[str]:
    """w3lib reads any byte order mark, and resiliparse decodes each line as UTF-8 or Windows-1252."""
    with io.TextIOWrapper(stream, read_bom(stream.peek(4))[0] or "utf-8", "surrogateescape", newline="") as text:
        for number, line in enumerate(iter(lambda: text.readline(limits.PAGE_BYTES + 1), ""), 1):
            if len(line) > limits.PAGE_BYTES:
                raise TooLargeError(f"line {number} is over the limit of {limits.PAGE_BYTES:,} bytes; reading stopped")
            yield bytes_to_str(line.encode("utf-8", "surrogateescape"))


def _peeked(items: Iterator[Item]) -> tuple[list[Item], Iterator[Item]]:
    """The first items and the rest. A fault among the first is put off to its turn, so that those before it count."""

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


def _column(name: str) -> str:
    return re.sub(r"[\s-]+", "_", visible(name).strip("# \t\xa0\r\n").lower())


def _json_rows(path: Path, lines: Iterable[str]) -> Iterator[Row | Problem]:
    for number, line in enumerate(lines, 1):
        if not line.strip("\x1a \t\r\n"):
            continue
        if number == 1 and line.strip() in ("[", "{", "[{"):
            raise InputError("this is indented JSON; JSON Lines needs one object on each line")
        try:
            value = json.loads(line, strict=False)
        except (ValueError, RecursionError) as error:
            yield Problem(str(path), number, f"not valid JSON ({error})")
            continue
        if isinstance(value, dict):
            yield Row(number, {_column(key): cell for key, cell in value.items() if cell is not None})
        else:
            yield Problem(str(path), number, "not a JSON object; JSON Lines needs one object on each line")


def _csv_cells(lines: Iterator[str], is_header: Callable[[set[str]], bool]) -> Iterator[_Cells]:
    csv.field_size_limit(limits.PAGE_BYTES)
    head, lines = _peeked(lines)

    def fit(delimiter: str) -> tuple[int, int]:
        rows = [next(csv.reader([line], delimiter=delimiter)) for line in head if not line.startswith("sep=")]
        header = next((len(row) for row in rows if is_header(set(map(_column, row)))), 0)
        return header, sum(len(row) > 1 and not row[0].startswith("#") for row in rows)

    reader = csv.reader(chain(head, lines, [_END]), delimiter=max(_DELIMITERS, key=fit), skipinitialspace=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                raise InputError(f"row {number} opens a quote that never closes; reading stopped")
            yield number, cells
    except csv.Error as error:
        raise InputError(f"row {number + 1} is not valid CSV ({error}); reading stopped") from None


def _sheet_cells(stream: IO[bytes], is_header: Callable[[set[str]], bool]) -> Iterator[_Cells]:
    import openpyxl

    expanded = sum(member.file_size for member in zipfile.ZipFile(stream).infolist())
    limits.check(expanded, limits.SPREADSHEET_BYTES, "bytes in an expanded spreadsheet")

    def cells(sheet: Any) -> Iterator[_Cells]:
        sheet.reset_dimensions()
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            yield number, ["" if cell is None else str(cell) for cell in row]

    def has_header(sheet: Any) -> bool:
        return any(is_header(set(map(_column, row))) for _, row in islice(cells(sheet), _HEADER_ROWS))

    try:
        sheets = openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets
        tables = [sheet for sheet in sheets if has_header(sheet)]
        if len(tables) > 1:
            raise InputError(f"the sheets {tables[0].title!r} and {tables[1].title!r} both fit; save each on its own")
        yield from cells((tables or sheets)[0])
    except (KeyError, SyntaxError) as error:
        raise InputError(f"this is not an xlsx workbook ({error})") from None


def _named(
    path: Path, rows: Iterator[_Cells], is_header: Callable[[set[str]], bool], expected: str | None
) -> Iterator[Row | Problem]:
    rows = (row for row in rows if any(cell.strip("\x1a \t\xa0") for cell in row[1]))
    head, rows = _peeked(rows)
    found = next((index for index, (_, cells) in enumerate(head) if is_header(set(map(_column, cells)))), None)
    if found is None and expected:
        raise InputError(f"found no header row with {expected}")
    names = [] if found is None else [_column(cell) for cell in head[found][1]]
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise InputError(f"the column `{repeated[0]}` is there twice")
    for number, cells in chain(head[0 if found is None else found + 1 :], rows):
        filled = [cell for cell in cells if cell.strip()]
        comment = _COMMENT.match(cells[0]) and (not expected or len(filled) == 1)
        if comment or cells[0].startswith("sep=") or (len(filled) <= len(names) and _repeats(cells, names)):
            continue
        if names and any(cell.strip() for cell in cells[len(names) :]):
            yield Problem(str(path), number, f"{len(cells)} cells under {len(names)} columns; is a quote missing?")
            continue
        columns = names or map(str, range(1, len(cells) + 1))
        yield Row(number, dict(zip(columns, cells, strict=False)))


def _repeats(cells: list[str], names: list[str]) -> bool:
    """The header again, as in files that were joined."""
    return all(len(cell) < 100 and _column(cell) == name for cell, name in zip(cells, names, strict=False))
