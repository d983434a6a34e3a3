"""Where a segment's lists and tables are, and the short text in which that is stored and sent."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


@dataclass(frozen=True)
class Cell:
    """The place of a block in a table. All cells of a row stand on one line of their segment's text.

    The block of a yes or a no begins with its column's name and a colon, as in "Sold: No". So does the first block of
    each cell in a row with gaps. A yes or a no that spans several rows is repeated in each of them.

    :ivar column: The number of its first column, counted from 0.
    :ivar width, height: How many columns and rows it spans.
    :ivar row_name: The text of the cell that names its row, or an empty string if it is that cell or there is none.
    :ivar column_name: The text of the header over it, or an empty string if it is a header or there is none.
    """

    column: int
    width: int = 1
    height: int = 1
    row_name: str = ""
    column_name: str = ""


@dataclass(frozen=True)
class Block:
    """An item of a list, or a paragraph in a table's cell. No sentence reaches past its ends.

    :ivar start, end: Its offsets in its segment's text, without its bullet and the bars between cells.
    :ivar introductions: The lines that introduce the lists around it, the outermost first, wherever they stand.
    :ivar cell: Its place in a table, or None for an item outside tables.
    """

    start: int
    end: int
    introductions: tuple[str, ...] = ()
    cell: Cell | None = None


def pack_blocks(blocks: Sequence[Block], own_text: str) -> str:
    """Return blocks as JSON: a list of names, and a list for each run of blocks with the same introductions and cell.

    A run has those two, with names by their index, and then each block's distance from the one before and its length.
    A name that stands in `own_text` is given as its offset and its length.
    """
    indices: dict[str, int] = {}

    def index(name: str) -> int:
        return indices.setdefault(name, len(indices))

    runs: list[list[object]] = []
    context, position = None, 0
    for block in blocks:
        if context != (block.introductions, block.cell):
            context = introductions, cell = block.introductions, block.cell
            place = cell and (cell.column, cell.width, cell.height, index(cell.row_name), index(cell.column_name))
            runs.append([list(map(index, introductions)), place or 0])
        runs[-1] += block.start - position, block.end - block.start
        position = block.end
    names = [(start, len(name)) if (start := own_text.find(name)) >= 0 else name for name in indices]
    return _JSON.encode([names, *runs])


def unpack_blocks(packed: str, own_text: str) -> tuple[Block, ...]:
    """Return the blocks that `pack_blocks` was given."""
    names, *runs = json.loads(packed)
    names = [name if isinstance(name, str) else own_text[name[0] : sum(name)] for name in names]
    blocks, end = [], 0
    for indices, place, *steps in runs:
        introductions = tuple(names[index] for index in indices)
        cell = Cell(place[0], place[1], place[2], names[place[3]], names[place[4]]) if place else None
        for distance, length in zip(steps[::2], steps[1::2], strict=True):
            end += distance + length
            blocks.append(Block(end - length, end, introductions, cell))
    return tuple(blocks)
