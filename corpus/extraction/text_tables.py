"""Finds tables in plain text: rows with bars between their cells, and rows with tabs, as a browser copies them."""

import re
from collections.abc import Callable, Iterator
from itertools import count, groupby, pairwise

from policytopics.corpus.extraction.lines import CELL_BREAK, Line, ends_sentence
from policytopics.corpus.extraction.tables import (
    MOST_COLUMNS,
    SourceCell,
    is_marker,
    is_yes_or_no,
    names_columns,
    table_lines,
)

# What a browser puts between two rows whose cells hold paragraphs.
_WIDE_BREAK = re.compile(r"\n{3,}")
_FIRST_LINE = re.compile(r"\n*[^\n]*")
_CELL_CHARACTERS, _ROW_LINES = 1500, 8
_Rows = list[list[str]]


def lines_with_tables(text: str, read: Callable[[str], list[Line]], least_rows: int = 2) -> list[Line]:
    """Return the lines of a text. `read` makes those of a cell, and of the text between the tables.

    Menus and titles have bars too, so a table with bars needs `least_rows` rows.
    """
    lines: list[Line] = []
    for stretch in _with_tab_tables(text) if "\t" in text else [text]:
        has_bars = isinstance(stretch, str) and CELL_BREAK in stretch
        for part in _with_bar_tables(str(stretch), least_rows) if has_bars else [stretch]:
            if isinstance(part, str):
                lines += read(part)
            else:
                lines += table_lines([[SourceCell(read(cell)) for cell in row] for row in part])
    return lines


def with_unrolled_tables(lines: list[Line]) -> list[Line]:
    """Make rows of the tables that have lost their tabs, where lines that only say yes or no show each row's end."""
    answers = {index for index, line in enumerate(lines) if len(line.text) < 6 and is_yes_or_no(line.text)}
    # For each table, where the answers of each row start and end.
    tables: list[list[tuple[int, int]]] = []
    for start in sorted(index for index in answers if index - 1 not in answers):
        end = next(index for index in count(start) if index not in answers)
        last_start, last_end = tables[-1][-1] if tables else (0, 0)
        if start - last_end > _ROW_LINES or end - start != last_end - last_start:
            tables.append([])
        tables[-1].append((start, end))
    found: list[Line] = []
    done = 0
    for spans in (spans for spans in tables if len(spans) > 1):
        # The shortest row has a line for each cell before its answers, and so have the first row and the header.
        width = min(start - end for (_, end), (start, _) in pairwise(spans))
        top = spans[0][0] - width
        header_start = top - (spans[0][1] - top)
        header = [line.text for line in lines[header_start:top]]
        # Where more cells follow the answers, the header's last line would be taken for the first row's name.
        is_shifted = " " not in lines[top].text and names_columns([lines[top].text] * 2)
        if header_start < done or is_shifted or not names_columns(header):
            continue
        rows = [[[Line(text)] for text in header]]
        for start, end in spans:
            cells = [[line] for line in lines[top:end]]
            cells[width - 1 : start - top] = [lines[top + width - 1 : start]]
            rows.append(cells)
            top = end
        found += [*lines[done:header_start], *table_lines([list(map(SourceCell, row)) for row in rows])]
        done = top
    return found + lines[done:]


def _with_bar_tables(text: str, least_rows: int) -> Iterator[str | _Rows]:
    prose: list[str] = []
    for has_bars, group in groupby(text.split("\n"), key=lambda line: CELL_BREAK in line):
        run = list(group)
        if has_bars and len(run) >= least_rows:
            yield "\n".join(prose)
            yield [line.strip().strip("|").split("|", MOST_COLUMNS) for line in run]
            prose = []
        else:
            prose += run
    yield "\n".join(prose)


def _with_tab_tables(text: str) -> Iterator[str | _Rows]:
    done = 0
    for start, end, rows in _tab_runs(text):
        # Tabs also indent lines and follow bullets. A table has a first row of names, and others like it.
        first, *names = (cell.strip() for cell in rows[0])
        is_regular = any(len(row) == len(rows[0]) for row in rows[1:]) and max(map(len, rows)) <= MOST_COLUMNS
        if is_regular and all(names) and not is_marker(first) and not any(map(ends_sentence, (first, names[-1]))):
            yield text[done:start]
            yield rows
            done = end
    yield text[done:]


def _tab_runs(text: str) -> Iterator[tuple[int, int, _Rows]]:
    """Yield each run of rows with tabs, with its start and its end. A cell may have several lines."""
    # A chunk between two tabs is one cell, or else a row's last cell, perhaps other text, and the next row's first.
    opening, *chunks = text.split("\t")
    first_cell = _last_line(opening)
    position = len(opening)
    start, rows = position - len(first_cell), [[first_cell]]
    for number, chunk in enumerate(chunks, 1):
        position += 1 + len(chunk)
        is_full = len(rows) > 1 and len(rows[-1]) + 1 >= len(rows[0])
        wide_break = _WIDE_BREAK.search(chunk, len(chunk) - len(chunk.lstrip("\n")))
        # A cell that holds paragraphs or items ends in a line break before its tab.
        is_inner = "\n" not in chunk or (chunk.endswith("\n") and not wide_break and not is_full)
        if is_inner and number < len(chunks):
            rows[-1].append(chunk)
            continue
        first_cell = "" if number == len(chunks) else _last_line(chunk)
        last_cell = chunk[: len(chunk) - len(first_cell)]
        if wide_break and chunk.startswith("\n") and wide_break.start() < _CELL_CHARACTERS:
            last_cell = chunk[: wide_break.end()]
        elif number == len(chunks) or _ends_table(chunk, [first_cell, chunks[number].partition("\n")[0]]):
            last_cell = _FIRST_LINE.findall(last_cell)[0]
        rows[-1].append(last_cell)
        between = chunk[len(last_cell) : len(chunk) - len(first_cell)]
        if between.strip() or number == len(chunks):
            yield start, position - len(chunk) + len(last_cell), rows
            start, rows = position - len(first_cell), []
        rows.append([first_cell])


def _ends_table(chunk: str, next_cells: list[str]) -> bool:
    """Whether the lines between two rows' tabs are more than the first row's last cell and the second's first."""
    has_prose = "\n\n" in chunk.strip() and not chunk.startswith("\n")
    return has_prose or len(chunk) > _CELL_CHARACTERS or names_columns(next_cells)


def _last_line(text: str) -> str:
    """Return the line before a tab, with the break after it if that is the wide one that follows a cell's paragraph."""
    return text[text.removesuffix("\n\n").rfind("\n") + 1 :]
