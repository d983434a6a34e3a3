"""Puts a PDF's pieces of text in reading order, without running headers and page numbers.

Most PDFs are drawn in reading order, their tables cell by cell, which no rule of geometry would improve. So that order
stands, except for words that were drawn late and for columns that were drawn row by row.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import mean

from policytopics.corpus.extraction.pdf.layer import Piece

_DIGITS = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page|seite|p[aá]gina) 0(?: ?(?:of|von|de|sur|di|/) ?0)?\W*")
# Headers and footers are looked for in this many rows at each end of a page.
_MARGIN_ROWS = 2
# Left and right pages may have headers of their own, so one is running if it is on this share of the pages.
_RUNNING_SHARE = 0.4
# In heights of the type: pieces this near each other are on one row, and words of one line.
_SAME_ROW, _ADJOINING = 0.3, 0.65
# Columns were drawn row by row if this share of their pieces follow one from the other side.
_ALTERNATING = 0.6
_COLUMN_LINES = 4


def reading_order(pages: list[list[Piece]]) -> list[list[Piece]]:
    """Return the pieces of each page, as they are read."""
    return list(map(_by_columns, _without_running_heads([_with_late_words_in_place(page) for page in pages])))


def _rows(pieces: list[Piece]) -> list[list[int]]:
    """Return the indices of the level pieces, in rows from the top, each from the left."""
    rows: list[list[int]] = []
    level = (index for index, piece in enumerate(pieces) if piece.is_level)
    for index in sorted(level, key=lambda index: -pieces[index].baseline):
        if rows and pieces[rows[-1][0]].baseline - pieces[index].baseline < _SAME_ROW * pieces[index].height:
            rows[-1].append(index)
        else:
            rows.append([index])
    return [sorted(row, key=lambda index: pieces[index].left) for row in rows]


def _with_late_words_in_place(pieces: list[Piece]) -> list[Piece]:
    """Join the pieces that adjoin each other on the page. Each stands where the first of its parts was drawn."""
    joined = dict(enumerate(pieces))
    for row in _rows(pieces):
        held = row[0]
        for index in row[1:]:
            left, right = joined[held], joined[index]
            gap = (right.left - left.right) / right.height
            if abs(gap) > _ADJOINING:
                held = index
                continue
            del joined[max(held, index)]
            held = min(held, index)
            text = left.text + " " * (gap > 0.1) + right.text
            joined[held] = replace(left, text=text, right=right.right, line=min(left.line, right.line))
    return list(joined.values())


def _without_running_heads(pages: list[list[Piece]]) -> Iterator[list[Piece]]:
    margins = [_margin_rows(page) for page in pages]
    pages_having = Counter(shape for rows in margins for shape in rows)
    least = max(2, _RUNNING_SHARE * len(pages))
    for page, rows in zip(pages, margins, strict=True):
        running = (row for shape, row in rows.items() if pages_having[shape] >= least or _PAGE_NUMBER.fullmatch(shape))
        dropped = {index for row in running for index in row}
        yield [piece for index, piece in enumerate(page) if index not in dropped]


def _margin_rows(page: list[Piece]) -> dict[str, list[int]]:
    """Return the first and the last rows, by their text with each number as 0."""
    rows = _rows(page)
    outer = rows[:_MARGIN_ROWS] + rows[-_MARGIN_ROWS:]
    return {_DIGITS.sub("0", " ".join(page[index].text for index in row)): row for row in outer}


def _by_columns(pieces: list[Piece]) -> list[Piece]:
    """Put the left column before the right, between the pieces that reach across the gutter, such as titles."""
    gutter = _gutter(pieces)
    if gutter is None:
        return pieces
    ordered = []
    for _, run in groupby(pieces, key=lambda piece: piece.left < gutter < piece.right):
        stretch = list(run)
        left, right = ([piece for piece in stretch if (piece.left < gutter) == side] for side in (True, False))
        switches = sum((a.left < gutter) != (b.left < gutter) for a, b in pairwise(stretch))
        if _is_column(left) and _is_column(right) and switches >= _ALTERNATING * 2 * min(len(left), len(right)):
            stretch = _by_columns(left) + _by_columns(right)
        ordered += stretch
    return ordered


def _gutter(pieces: list[Piece]) -> float | None:
    """Return a place just left of where most pieces begin, in the middle half of the text."""
    if not pieces:
        return None
    left, right = min(piece.left for piece in pieces), max(piece.right for piece in pieces)
    quarter = (right - left) / 4
    starts = Counter(round(piece.left) for piece in pieces if left + quarter < piece.left < right - quarter)
    return next((start - 2 for start, count in starts.most_common(1) if count >= _COLUMN_LINES), None)


def _is_column(pieces: list[Piece]) -> bool:
    """Whether the lines are long and go on from each other, unlike the cells of a table."""
    if len(pieces) < _COLUMN_LINES or not all(piece.is_level for piece in pieces):
        return False
    continuing = mean(piece.text[0].islower() for piece in pieces)
    return mean(len(piece.text.split()) for piece in pieces) >= 3.5 and continuing >= 0.25
