"""A list that a reader can filter, sort and page through, by the query in its address.

The server answers a query with `Listing.select`. A saved page has only the rows of the empty query, and
`static/lists.js` answers any other from the files that `column_script` writes.
"""

import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

import numpy as np
from markupsafe import Markup, escape

from policytopics.corpus.arrays import Flags, Floats, Ints
from policytopics.corpus.phrasing import plural
from policytopics.explorer import addresses
from policytopics.explorer.addresses import Place
from policytopics.explorer.wording import figure

PAGE_ROWS = 500
SEARCH = "q"


def _own_key(value: Any) -> Iterable[str]:
    return value if isinstance(value, tuple) else () if value is None else (str(value),)


class Coded(NamedTuple):
    """A column's `distinct` values in order, and for each row the place of its own among them, or -1 if it has none."""

    distinct: Sequence[Any]
    codes: Ints

    @classmethod
    def of(cls, values: Sequence[Any], order: Callable[[Any], Any] | None = None) -> Self:
        distinct = sorted(set(values) - {None}, key=order)
        places = {value: place for place, value in enumerate(distinct)} | {None: -1}
        return cls(distinct, np.fromiter(map(places.__getitem__, values), np.int64, len(values)))

    @classmethod
    def of_numbers(cls, numbers: Floats) -> Self:
        """Code an array, in which NaN is no value."""
        distinct, codes = np.unique(numbers, return_inverse=True)
        return cls(distinct[~np.isnan(distinct)].tolist(), np.where(np.isnan(numbers), -1, codes))

    @classmethod
    def of_rows(cls, count: int) -> Self:
        """Code the rows' own numbers."""
        return cls(range(count), np.arange(count))


@dataclass(frozen=True)
class Column:
    """A value for each row, or None where a row has none. A column without a `cell` only filters.

    `cell` gives a value's text or markup, and `keys` what a filter finds it by. A column with `choices` has a menu
    of those keys and their labels, and one that `is_searched` is found by any part of a key. It sorts by its values,
    or by their `order`. Lists that have it in common save it once, in the same `file`.
    """

    key: str
    title: str
    values: Sequence[Any] | Coded
    cell: Callable[[Any], str] | None = None
    style: str = ""
    is_sortable: bool = True
    is_searched: bool = False
    choices: Mapping[str, str] = field(default_factory=dict)
    keys: Callable[[Any], Iterable[str]] = _own_key
    order: Callable[[Any], Any] | None = None
    file: str | None = None

    @cached_property
    def coded(self) -> Coded:
        return self.values if isinstance(self.values, Coded) else Coded.of(self.values, self.order)

    @cached_property
    def distinct_keys(self) -> list[list[str]]:
        fold = str.lower if self.is_searched else str
        return [list(map(fold, self.keys(value))) for value in self.coded.distinct]

    @cached_property
    def _known_cells(self) -> dict[int, str]:
        return {-1: self.html(None)}

    def has(self, accepts: Callable[[str], bool]) -> Flags:
        """Say for each row whether it has such a key."""
        is_accepted = [any(map(accepts, keys)) for keys in self.distinct_keys]
        return np.array([*is_accepted, False])[self.coded.codes]

    def cells(self, rows: Ints) -> list[str]:
        """Return these rows' cells. Each distinct value is written only once."""
        codes, known = self.coded.codes[rows].tolist(), self._known_cells
        known.update({code: self.html(self.coded.distinct[code]) for code in set(codes) if code not in known})
        return [known[code] for code in codes]

    def distinct_cells(self) -> list[str]:
        """Return each distinct value's cell, and last that for no value. They are too many to keep."""
        known = self._known_cells
        return [*(known.get(code) or self.html(value) for code, value in enumerate(self.coded.distinct)), known[-1]]

    def html(self, value: Any) -> str:
        assert self.cell
        content = "" if value is None else escape(self.cell(value))
        return f"{self._start_tags[bool(content)]}{content}</td>"

    @cached_property
    def _start_tags(self) -> tuple[str, str]:
        """The start tag of an empty cell, and that of any other."""
        style = f' class="{self.style}"' if self.style else ""
        label = f' data-label="{escape(self.title)}"' if self.style == "number" else ""
        return f"<td{style}>", f"<td{style}{label}>"


def number_column(key: str, title: str, values: Sequence[float | None] | Coded, digits: int = 0, **more: Any) -> Column:
    return Column(key, title, values, lambda value: figure(value, digits), style="number", **more)


@dataclass(frozen=True)
class ListPage:
    """One page of the `count` rows that answer the `query`."""

    query: Mapping[str, str]
    rows: Markup
    count: int
    page: int
    pages: int


@dataclass(frozen=True)
class Listing:
    """A list with a row for each `noun`. `defaults` hold where a query is silent. `files` names its pages' files."""

    name: str
    noun: str
    columns: Sequence[Column]
    defaults: Mapping[str, str] = field(default_factory=dict)
    files: str | None = None

    @property
    def shown(self) -> list[Column]:
        return [column for column in self.columns if column.cell]

    @property
    def by_file(self) -> dict[str, list[Column]]:
        found: dict[str, list[Column]] = {}
        for column in self.columns:
            found.setdefault(column.file or self.name, []).append(column)
        return found

    @property
    def is_stacked(self) -> bool:
        """Whether a row has running text, which needs the whole width of a narrow screen."""
        return any(column.style in ("quote", "note") for column in self.shown)

    def description(self, place: Place) -> dict[str, object]:
        """Return what `lists.js` needs to know of the list."""
        return {
            "columns": [column.key for column in self.columns],
            "defaults": self.defaults,
            "files": [place.to(addresses.list_data(name)) for name in self.by_file],
            "nouns": [self.noun, plural(self.noun)],
            "pageRows": PAGE_ROWS,
        }

    def select(self, given: Mapping[str, str]) -> ListPage:
        """Answer a query, whose keys are a column with choices, `q`, `sort` with a minus for descending, and `page`."""
        query = {**self.defaults, **given}
        rows = self._sorted(self._filtered(query), query.get("sort", ""))
        pages = max(1, math.ceil(len(rows) / PAGE_ROWS))
        page = page_number(query.pop("page", ""), pages)
        on_page = rows[(page - 1) * PAGE_ROWS : page * PAGE_ROWS]
        cells = zip(*(column.cells(on_page) for column in self.shown), strict=True)
        markup = Markup("".join(f"<tr>{''.join(row)}</tr>\n" for row in cells))
        return ListPage(query, markup, len(rows), page, pages)

    def _filtered(self, query: Mapping[str, str]) -> Ints:
        is_kept, text = np.ones(len(self.columns[0].coded.codes), bool), query.get(SEARCH, "").strip().lower()
        for column in self.columns:
            if column.is_searched and text:
                is_kept &= column.has(lambda key: text in key)
            elif column.choices and query.get(column.key):
                is_kept &= column.has(query[column.key].__eq__)
        return np.flatnonzero(is_kept)

    def _sorted(self, rows: Ints, sort: str) -> Ints:
        """Sort the rows by a column. Those without a value come last either way."""
        sortable = {column.key: column for column in self.shown if column.is_sortable}
        column = sortable.get(sort.removeprefix("-"))
        if column is None:
            return rows
        codes = column.coded.codes[rows]
        return rows[np.lexsort((-codes if sort.startswith("-") else codes, codes < 0))]


def page_number(text: str, pages: int) -> int:
    """Read a page's number, and return the nearest that there is."""
    return min(max(1, int(text[:9])), pages) if text.isdecimal() else 1


def column_script(columns: Iterable[Column]) -> str:
    """Write columns as a script, which is the one kind of data that a page can load from a file."""
    return "".join(map(_column_statement, columns))


def _column_statement(column: Column) -> str:
    distinct, codes = column.coded
    # Looking each code's digits up is several times as fast as `json`, and a report has hundreds for each site.
    numerals = np.array([*map(str, range(len(distinct))), "-1"], dtype=object)
    listed_codes = ",".join(numerals[codes].tolist())
    others = {
        "keys": column.distinct_keys if column.choices or column.is_searched else None,
        "cells": column.distinct_cells() if column.cell else None,
        "searched": column.is_searched,
    }
    as_json = partial(json.dumps, separators=(",", ":"))
    return f"listColumns[{as_json(column.key)}] = {{codes: [{listed_codes}], ...{as_json(others)}}};\n"
