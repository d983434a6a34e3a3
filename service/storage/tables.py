"""Writes a table as CSV or JSON Lines."""

import csv
import io
import json
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from policytopics.corpus.errors import InputError
from policytopics.storage.files import refuse_workspace_file, replacing

# The columns' names, and the rows.
Table = tuple[list[str], Iterable[Iterable[Any]]]


def write_table(file: IO[str], form: str, table: Table) -> int:
    """Write a table to an open file, and return its number of rows."""
    if form not in ("csv", "jsonl"):
        raise InputError(f"the format is csv or jsonl, not {form!r}")
    columns, rows = table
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


def write_table_file(path: Path, form: str | None, table: Table) -> int:
    """Replace a file by a table. Without a `form`, the file's name decides it."""
    from policytopics.corpus.sources import JSON_LINES

    form = form or ("jsonl" if path.suffix.lower() in JSON_LINES else "csv")
    if not path.parent.is_dir() or path.is_dir():
        raise InputError(f"cannot write {path}: it must be a file in a folder that exists")
    refuse_workspace_file(path)
    # Excel reads a CSV as UTF-8 only if it begins with a byte order mark.
    encoding = "utf-8-sig" if form == "csv" else "utf-8"
    with replacing(path) as temporary, temporary.open("w", encoding=encoding, newline="") as file:
        return write_table(file, form, table)


def csv_text(table: Table) -> str:
    """Return a table as CSV, with the byte order mark that Excel needs."""
    text = io.StringIO(newline="")
    write_table(text, "csv", table)
    return f"\ufeff{text.getvalue()}"


def _cell(value: Any) -> Any:
    """Return a value as a CSV cell. An apostrophe keeps a spreadsheet from running one that begins like a formula."""
    value = "; ".join(value) if isinstance(value, list) else value
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value
