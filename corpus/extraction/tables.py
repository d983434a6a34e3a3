"""Makes a line of each row of a table, in any format: "Location | Collected: ✓ | Sold: No"."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from policytopics.corpus.blocks import Block, Cell
from policytopics.corpus.extraction.lines import (
    BULLET,
    CELL_BREAK,
    HEADING,
    ROW,
    Line,
    ends_clause,
    plain_words,
    word_count,
)
from policytopics.corpus.extraction.lists import BULLET_SIGN, body, is_numbered, marked, with_blocks, with_items
from policytopics.corpus.wordlists import words

_YES_AND_NO = words("corpus.extraction", "marks", "yes") | words("corpus.extraction", "marks", "no")
_COLUMN_WORDS = words("corpus.extraction", "structure", "column_words")
_LONGEST_NAME, _NAME_WORDS, MOST_COLUMNS = 200, 25, 100
# A cell with more words than these is a part of the page: in a table with a header, and in one without.
_HEADED_CELL_WORDS, _CELL_WORDS = 1000, 200


@dataclass(eq=False)
class SourceCell:
    """A cell as its source has it. `is_header` says that the markup declares it as one."""

    lines: list[Line]
    width: int = 1
    height: int = 1
    is_header: bool = False

    @cached_property
    def _content(self) -> Line:
        """Its paragraphs and items on one line, without bullets, and each with a block."""
        text, blocks = "", []
        for line in with_blocks(with_items(self.lines)):
            if text:
                text += " " if ends_clause(text) or text.endswith((" and", " or")) else "; "
            text += line.text.removeprefix(BULLET)
            introductions = line.blocks[0].introductions if line.blocks else ()
            blocks.append(Block(len(text) - len(body(line)), len(text), introductions))
        return Line(text, blocks=tuple(blocks))

    @property
    def text(self) -> str:
        return self._content.text

    def blocks(self, offset: int, place: Cell) -> list[Block]:
        """Return its blocks in a row's line, where its text begins at `offset`."""
        return [
            Block(offset + block.start, offset + block.end, block.introductions, place)
            for block in self._content.blocks
        ]

    @property
    def is_mark(self) -> bool:
        return is_yes_or_no(self.text)


# The cell in each column. One that spans columns or rows stands in all of them.
_Row = dict[int, SourceCell]


def is_yes_or_no(text: str) -> bool:
    return len(text) < 6 and text.lower().strip("\ufe0f.") in _YES_AND_NO


def is_data_table(rows: list[list[SourceCell]]) -> bool:
    """Whether a table sets things side by side to be compared, and does not merely lay out a page or a list."""
    cells = [cell for row in rows for cell in row if cell.lines]
    wide = [row for row in rows if len(row) > 1 and any(cell.lines for cell in row)]
    if not any(sum(bool(cell.lines) for cell in row) > 1 for row in wide) or max(map(len, rows)) > MOST_COLUMNS:
        return False
    lengths = [sum(word_count(line.text) for line in cell.lines) for cell in cells]
    if max(lengths) > _HEADED_CELL_WORDS:
        return False
    if len(wide) > 1 and (all(cell.is_header for cell in wide[0]) or names_columns(cell.text for cell in wide[0])):
        return True
    longest = cells[lengths.index(max(lengths))]
    has_sections = any(line.kind is HEADING for line in longest.lines[:-1])
    holds_page = 2 * max(lengths) > sum(lengths) and (max(lengths) > _CELL_WORDS or has_sections)
    return not holds_page and not any(line.kind is ROW for cell in cells for line in cell.lines)


def table_lines(source: list[list[SourceCell]]) -> Iterator[Line]:
    """Yield a line for each row that has text. A bullet or a number beside one cell is an item."""
    rows = [row for row in _grid(source) if any(cell.text for cell in row.values())]
    header_count = _header_count(rows)
    names = _column_names(rows[:header_count])
    written: set[SourceCell] = set()
    for number, row in enumerate(rows):
        first, *rest = (cell for cell in dict.fromkeys(row.values()) if cell.text)
        if len(rest) == 1 and not names and is_marker(first.text):
            yield marked(f"{first.text} {rest[0].text}")
        elif (line := _row_line(row, names if number >= header_count else None, written)).blocks:
            yield line
        written.update(row.values())


def is_marker(text: str) -> bool:
    """Whether a cell has only a bullet, or the number of an item or a section."""
    is_number = is_numbered(f"{text} ") or ("." in text and is_numbered(f"{text}. "))
    return " " not in text and (is_number or BULLET_SIGN.fullmatch(text) is not None)


def _row_line(row: _Row, names: dict[int, str] | None, written: set[SourceCell]) -> Line:
    """Return a row's line. A header has no `names`. Of the cells `written` in a row above, only marks are repeated."""
    columns = {cell: column for column, cell in sorted(row.items(), reverse=True)}
    naming = row.get(0) if names is not None else None
    has_gaps = not all(cell.text for cell, column in columns.items() if column and names and names.get(column))
    text = ""
    blocks: list[Block] = []
    for index, cell in enumerate(cell for cell in reversed(columns) if cell.is_mark or cell not in written):
        column_name = names.get(columns[cell], "") if names else ""
        # Text that was extracted before has its labels already.
        written_name, _, answer = cell.text.rpartition(": ")
        column_name = column_name or (written_name[:_LONGEST_NAME] if is_yes_or_no(answer) else "")
        row_name = naming.text[:_LONGEST_NAME] if naming and cell is not naming else ""
        place = Cell(columns[cell], cell.width, 1 if cell.is_mark else cell.height, row_name, column_name)
        # A mark says nothing without its column's name, and after a gap a cell's place no longer shows its column.
        label = f"{column_name}: " if column_name and columns[cell] and (has_gaps or cell.is_mark) else ""
        if cell.text.startswith(label):
            label = ""
        if index and blocks:
            text = text.rstrip() + CELL_BREAK
        if own := cell.blocks(len(text + label), place):
            blocks += [replace(own[0], start=len(text)) if label else own[0], *own[1:]]
            text += label + cell.text
    return Line(text[: blocks[-1].end] if blocks else "", ROW, blocks=tuple(blocks))


def _grid(source: list[list[SourceCell]]) -> Iterator[_Row]:
    from_above: dict[int, tuple[SourceCell, int]] = {}
    for number, cells in enumerate(source):
        from_above = {column: span for column, span in from_above.items() if span[1] >= number}
        row = {column: cell for column, (cell, _) in from_above.items()}
        column = 0
        for cell in cells:
            for _ in range(cell.width if column < MOST_COLUMNS else 1):
                while column in row:
                    column += 1
                row[column] = cell
                if cell.height > 1:
                    from_above[column] = cell, number + cell.height - 1
        yield dict(sorted(row.items()))


def _header_count(rows: list[_Row]) -> int:
    """Return how many of the first rows name the columns, or give the table a title."""
    declared = next((number for number, row in enumerate(rows) if not all(map(_is_title, row.values()))), 0)
    if _column_names(rows[:declared]) or len(rows) < declared + 2:
        return declared
    # Word processors seldom mark a header, and plain text cannot. Over a column of ticks, a row without any is one.
    texts = [cell.text for cell in rows[declared].values()]
    has_marks = [any(cell.is_mark for cell in row.values()) for row in rows[declared : declared + 4]]
    return declared + (not has_marks[0] and (any(has_marks) or names_columns(texts)))


def _is_title(cell: SourceCell) -> bool:
    return cell.is_header or (not cell.is_mark and all(line.kind is HEADING for line in cell.lines))


def names_columns(cells: Iterable[str]) -> bool:
    """Whether a row reads like a header: "Category | Why we use it"."""
    texts = list(filter(None, cells))
    if len(texts) < 2 or any(word_count(text) > _NAME_WORDS or text.endswith(".") for text in texts):
        return False
    return 2 * sum(not _COLUMN_WORDS.isdisjoint(plain_words(text)) for text in texts) > len(texts)


def _column_names(headers: list[_Row]) -> dict[int, str]:
    """Return each column's name, with that of any header over several. A header over all of them is only a title."""
    headers = [row for row in headers if any(cell.text and cell is not row.get(0) for cell in row.values())]
    names = {}
    for column in {column for row in headers for column in row}:
        parts = dict.fromkeys(row[column].text.rstrip(":?") for row in headers if column in row)
        names[column] = ", ".join(filter(None, parts))[:_LONGEST_NAME]
    return names
