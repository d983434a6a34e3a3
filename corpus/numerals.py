"""Reads the numbers in a column of text, which may be written as 1,234.5 or as 1.234,5."""

import re
from collections.abc import Collection

_GROUPING = re.compile(r"(?<=\d)[\s'’](?=\d{3}\b)")
_WITH_POINT = re.compile(r"[+-]?(?:[1-9]\d{0,2}(?:,\d{3})+|\d+|(?=\.\d))(?:\.\d+)?(?:[eE][+-]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_SWAPPED = str.maketrans(".,", ",.")


def number_in(text: str, *, decimal_comma: bool = False) -> float | None:
    text = _GROUPING.sub("", text.translate(_SWAPPED) if decimal_comma else text)
    return float(text.replace(",", "")) if _WITH_POINT.fullmatch(text) else None


def has_decimal_commas(cells: Collection[str]) -> bool:
    """Whether more of the cells are numbers when they are read so."""
    with_point, with_comma = (
        sum(number_in(cell, decimal_comma=comma) is not None for cell in cells) for comma in (False, True)
    )
    return with_comma > with_point


def doubtful_point(cells: Collection[str]) -> str | None:
    """Return a cell such as 1.200, if no other shows whether the point is a decimal one."""
    marked = [cell for cell in cells if re.search("[.,]", cell) and re.fullmatch(r"[\d.,+-]+", cell)]
    return marked[0] if marked and all(map(_MAYBE_THOUSANDS.fullmatch, marked)) else None
