"""Makes paragraphs and tables of a PDF's pieces of text, by their places on the page."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, repeat
from statistics import mode

from policytopics.corpus.characters import tidy
from policytopics.corpus.extraction.lines import COLONS, ITEM_ENDS, Line, ends_clause
from policytopics.corpus.extraction.lists import BULLET_SIGN, is_numbered, marked
from policytopics.corpus.extraction.pdf.layer import Piece
from policytopics.corpus.extraction.tables import SourceCell, is_marker, table_lines

# A paragraph ends where lines are this much further apart than usual, or where their type differs this much in size.
_WIDE_STEP, _OTHER_SIZE = 1.2, 1.15
# In heights of the type. Text further right than the deepest indent is centred, or in another column.
_LEAST_STEP, _DEEPEST_INDENT = 0.7, 8
# Text with more lines than these beside other text is a column of the page, and no cell.
_CELL_LINES = 12
# Lines, one below the other. A row has one of them for each cell, and other text has one alone.
_Stack = list[Piece]


def typeset_lines(pages: list[list[Piece]], mend: Callable[[str], str]) -> Iterator[Line]:
    """Yield the lines of pages whose pieces are in reading order. `mend` joins the words that a line's end has cut."""
    pages = [list(_printed_lines(page)) for page in pages]
    lines = [line for page in pages for line in page]
    if not lines:
        return
    # Within a sentence, the step from one line to the next has no space between paragraphs in it.
    pairs = [(above, below) for above, below in pairwise(lines) if not ends_clause(above.text)]
    steps = [round((above.baseline - below.baseline) / below.height, 1) for above, below in pairs]
    step = mode([step for step in steps if step > _LEAST_STEP] or [1])
    setting = _Setting(mode(round(line.left) for line in lines), step, mend)
    page_margin = sorted(line.right for line in lines)[-1 - len(lines) // 20]
    page_rows = [row for page in pages for row in _rows(page, step)]
    for has_cells, group in groupby(page_rows, key=lambda row: len(row) > 1 and len(row[0]) <= _CELL_LINES):
        rows = list(group)
        if has_cells and len(rows) > 1:
            yield from table_lines([list(map(setting.cell, row)) for row in _aligned(rows)])
        else:
            stacks = [(stack, page_margin if len(row) == 1 else _right_edge(stack)) for row in rows for stack in row]
            yield from setting.paragraphs([(line, margin) for stack, margin in stacks for line in stack])


def _right_edge(stack: _Stack) -> float:
    return max((line.right for line in stack), default=0)


def _printed_lines(pieces: list[Piece]) -> Iterator[Piece]:
    """Join the pieces of one line, but not one that begins where others do, as the cells of a column do."""
    starts = Counter(round(piece.left) for piece in pieces)
    for _, group in groupby(pieces, key=lambda piece: piece.line):
        held, *rest = group
        for piece in rest:
            is_cell = starts[round(piece.left)] > 1 or piece.left - held.right > 3 * piece.height
            if is_cell and held.is_level and not (is_marker(held.text) or (held.text.isdigit() and len(rest) == 1)):
                yield held
                held = piece
            else:
                held = replace(held, text=f"{held.text} {piece.text}", right=max(held.right, piece.right))
        yield held


def _rows(lines: list[Piece], step: float) -> Iterator[list[_Stack]]:
    """Yield a page's rows of cells, and the text between them. A cell begins right of the last, and no lower."""
    row: list[_Stack] = [[]]
    for line in lines:
        stack = row[-1]
        if stack and line.left > stack[-1].right and line.baseline > stack[-1].baseline - line.height / 2:
            count = len(stack) if len(row) > 1 else _first_cell_lines(stack, line, step)
            if stack[:-count]:
                yield [stack[:-count]]
            row[-1:] = [stack[-count:], []]
        elif len(row) > 1 and line.left < _right_edge(row[-2][-_CELL_LINES:]):
            yield row
            row = [[]]
        row[-1].append(line)
    yield row


def _first_cell_lines(stack: _Stack, beside: Piece, step: float) -> int:
    """Return how many of the last lines of a text form the cell to the left of another."""
    count = 1
    for below, above in pairwise(reversed(stack)):
        is_close = above.baseline - below.baseline < (step + 0.1) * above.height and abs(above.left - below.left) < 1
        if above.right > beside.left or not (is_close or above.baseline < beside.baseline + beside.height / 2):
            break
        count += 1
    return count


def _aligned(rows: list[list[_Stack]]) -> Iterator[list[_Stack]]:
    """Yield the rows with their empty cells, which the places of the last full row's cells show."""
    full = rows[0]
    for row in rows:
        if len(row) >= len(full):
            full = row
        cells: list[_Stack] = [[] for _ in full]
        for index, stack in enumerate(row):
            distances = [abs(stack[0].left - other[0].left) for other in full]
            cells[index if row is full else distances.index(min(distances))] += stack
        yield cells


@dataclass(frozen=True)
class _Setting:
    """How a document is set: its left margin, and the usual step from line to line in heights of the type."""

    left: float
    step: float
    mend: Callable[[str], str]

    def cell(self, stack: _Stack) -> SourceCell:
        paragraphs = self.paragraphs(list(zip(stack, repeat(_right_edge(stack)))))
        return SourceCell([line._replace(level=0) for line in paragraphs])

    def paragraphs(self, lines: list[tuple[Piece, float]]) -> Iterator[Line]:
        """Yield the paragraphs of lines that come with their right margins."""
        groups = [[line] for line, _ in lines[:1]]
        for (above, margin), (below, _) in pairwise(lines):
            if self._is_wrapped(above, below, margin):
                groups[-1].append(below)
            else:
                groups.append([below])
        for group in groups:
            indent = (min(line.left for line in group) - self.left) / group[0].height
            if text := tidy(self.mend("\n".join(line.text for line in group))):
                yield marked(text, round(indent) if 0 < indent < _DEEPEST_INDENT else 0)

    def _is_wrapped(self, above: Piece, below: Piece, margin: float) -> bool:
        """Whether a line goes on from the one above: it is close, and its first word did not fit there."""
        if BULLET_SIGN.match(below.text) or (is_numbered(below.text) and ends_clause(above.text)):
            return False
        if above.text.endswith(("-", "\xad", "‐")) and above.text[-2:-1].isalpha():
            return True
        is_apart = above.baseline - below.baseline > _WIDE_STEP * self.step * below.height
        is_other_size = max(above.height, below.height) > _OTHER_SIZE * min(above.height, below.height)
        is_next_item = below.left > self.left + 1 and above.text.endswith((*COLONS, *ITEM_ENDS))
        if is_apart or is_other_size or is_next_item:
            return False
        word_width = (below.right - below.left) * (len(below.text.partition(" ")[0]) + 3) / len(below.text)
        return above.right + word_width > margin
