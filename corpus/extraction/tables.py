"""Rewrites HTML tables so that a row's text keeps its meaning: "Location | Collected: ✓ | Sold: No"."""

import re
from collections.abc import Iterator

from policytopics.corpus.extraction.elements import Element, text_of
from policytopics.corpus.wordlists import wordlist

_MARKS = wordlist("corpus.extraction", "marks")
_YES_AND_NO = frozenset(f"{_MARKS['yes']} {_MARKS['no']}".split())
_TICK_ICON, _CROSS_ICON = re.compile(_MARKS["tick_icons"]), re.compile(_MARKS["cross_icons"])
_LONGEST_SPAN, _LONGEST_NAME = 50, 200
_Row = dict[int, Element]


def spell_out(table: Element) -> None:
    """Give a cell that has only an icon that icon's text, and a cell that says too little by itself its column's name.

    Those are a yes or a no, and any cell of a row with gaps, where its place no longer shows its column.
    """
    rows = list(_rows(table))
    texts = {cell: text_of(cell) for row in rows for cell in row.values()}
    for cell in [cell for cell, text in texts.items() if not text and cell.find(".//a") is None]:
        texts[cell] = cell.text = " ".join(filter(None, map(_icon_text, cell.iterdescendants())))
    header_count = _header_count(rows)
    names = _column_names(rows[:header_count])
    labels: dict[Element, str] = {}
    for row in rows[header_count:]:
        # The first column names the row.
        cells = {column: cell for column, cell in row.items() if column and names.get(column)}
        has_gaps = not all(texts[cell] for cell in cells.values())
        for column, cell in cells.items():
            if texts[cell] and (has_gaps or _is_mark(texts[cell])):
                labels.setdefault(cell, names[column])
    for cell, name in labels.items():
        if _is_mark(texts[cell]):
            # Without its paragraphs, so that it stays on its row's line.
            cell[:], cell.text = [], texts[cell]
        cell.text = f"{name}: {cell.text or ''}"


def _rows(table: Element) -> Iterator[_Row]:
    """The cell in each column of each row. One that spans columns or rows stands in all of them."""
    from_above: dict[int, tuple[Element, int]] = {}
    for number, tr in enumerate(table.xpath("tr | thead/tr | tbody/tr | tfoot/tr")):
        row = {column: cell for column, (cell, last_row) in from_above.items() if last_row >= number}
        column = 0
        for cell in tr.iterchildren("td", "th"):
            for _ in range(_span(cell, "colspan")):
                while column in row:
                    column += 1
                row[column] = cell
                if (height := _span(cell, "rowspan")) > 1:
                    from_above[column] = cell, number + height - 1
        yield row


def _span(cell: Element, name: str) -> int:
    value = cell.get(name, "1")
    return max(1, min(int(value), _LONGEST_SPAN)) if value.isdecimal() and len(value) < 9 else 1


def _icon_text(element: Element) -> str:
    if element.tag == "input":
        return "" if element.get("type") != "checkbox" else "✗" if element.get("checked") is None else "✓"
    if label := element.get("alt") or element.get("aria-label") or element.get("title"):
        return str(label)
    name = f"{element.get('class', '')} {element.get('src', '').rpartition('/')[2][:100]}".lower()
    return "✓" if _TICK_ICON.search(name) else "✗" if _CROSS_ICON.search(name) else ""


def _header_count(rows: list[_Row]) -> int:
    """How many of the first rows name the columns."""
    declared = next((number for number, row in enumerate(rows) if not _is_header(row)), 0)
    if declared or len(rows) < 2:
        return declared
    # Word processors seldom mark a header. Over a column of ticks, a row without any is one.
    has_marks = [any(_is_mark(text_of(cell)) for cell in row.values()) for row in rows[:4]]
    return int(not has_marks[0] and any(has_marks))


def _is_header(row: _Row) -> bool:
    def is_title(cell: Element) -> bool:
        in_bold = "".join(text_of(bold) for bold in cell.iter("b", "strong"))
        return bool(cell.tag == "th" or cell.getparent().getparent().tag == "thead" or in_bold == text_of(cell))

    return bool(row) and all(map(is_title, row.values()))


def _is_mark(text: str) -> bool:
    return text.lower().strip("\ufe0f.") in _YES_AND_NO


def _column_names(headers: list[_Row]) -> dict[int, str]:
    """Under a header that spans several columns, each has both names. One that spans them all is a title."""
    headers = [row for row in headers if len(set(row.values())) > 1]
    names = {}
    for column in {column for row in headers for column in row}:
        parts = dict.fromkeys(text_of(row[column]).rstrip(":?") for row in headers if column in row)
        names[column] = ", ".join(filter(None, parts))[:_LONGEST_NAME]
    return names
