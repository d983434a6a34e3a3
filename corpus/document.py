"""Pages, documents and segments: the values that pass between the stages."""

import hashlib
import json
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import deflate

from policytopics.corpus.characters import unspaced_words

# Raise this when extraction, segmentation or the policy classifier changes: stored pages are then read again.
EXTRACTOR_VERSION = 5

HTML = "text/html"
PDF = "application/pdf"
TEXT = "text/plain"
MARKDOWN = "text/markdown"
OPP115 = "text/x-opp115"
_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def digest(*parts: bytes) -> bytes:
    """A 128-bit content hash of several parts."""
    with_lengths = b"".join([len(part).to_bytes(8, "big") + part for part in parts])
    return hashlib.sha256(with_lengths).digest()[:16]


@dataclass(frozen=True)
class Page:
    """Raw bytes as they were fetched or imported."""

    body: bytes
    content_type: str = ""

    @cached_property
    def hash(self) -> bytes:
        return digest(self.content_type.encode(), self.body)

    def pack(self) -> "PackedPage":
        # libdeflate writes zlib's format in half of zlib's time.
        return PackedPage(self.hash, self.content_type, bytes(deflate.zlib_compress(self.body, 6)))


@dataclass(frozen=True)
class PackedPage:
    """A page as the store keeps it."""

    hash: bytes
    content_type: str
    compressed: bytes

    def unpack(self) -> Page:
        return Page(zlib.decompress(self.compressed), self.content_type)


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


@dataclass(frozen=True)
class Segment:
    """A passage of about a paragraph.

    :ivar heading: The heading of the section that it stands in, or an empty string.
    :ivar text: Its own text.
    :ivar blocks: Its lists' items and its tables' cells, in order. Any other line is a paragraph.
    """

    heading: str
    text: str
    blocks: tuple[Block, ...] = field(default=(), repr=False)

    @cached_property
    def hash(self) -> bytes:
        parts = self.heading.encode(), self.text.encode()
        return digest(*parts, self.packed_blocks.encode()) if self.blocks else digest(*parts)

    @cached_property
    def packed_blocks(self) -> str:
        """The blocks as the store keeps them.

        It is JSON: a list of names, and then a list for each run of blocks with the same introductions and cell. A run
        has those two, with names by their index, and then each block's distance from the one before and its length. A
        name that stands in the text or the heading is given as its offset and its length.
        """
        indices: dict[str, int] = {}

        def index(name: str) -> int:
            return indices.setdefault(name, len(indices))

        runs: list[list[object]] = []
        context, position = None, 0
        for block in self.blocks:
            if context != (block.introductions, block.cell):
                context = introductions, cell = block.introductions, block.cell
                place = cell and (cell.column, cell.width, cell.height, index(cell.row_name), index(cell.column_name))
                runs.append([list(map(index, introductions)), place or 0])
            runs[-1] += block.start - position, block.end - block.start
            position = block.end
        own = self.text + self.heading
        names = [(start, len(name)) if (start := own.find(name)) >= 0 else name for name in indices]
        return _JSON.encode([names, *runs])

    @classmethod
    def unpack(cls, heading: str, text: str, packed_blocks: str | None) -> Self:
        """The segment of a row in the store, which has null for no blocks."""
        if packed_blocks is None:
            return cls(heading, text)
        names, *runs = json.loads(packed_blocks)
        own = text + heading
        names = [name if isinstance(name, str) else own[name[0] : sum(name)] for name in names]
        blocks, end = [], 0
        for indices, place, *steps in runs:
            introductions = tuple(names[index] for index in indices)
            cell = Cell(place[0], place[1], place[2], names[place[3]], names[place[4]]) if place else None
            for distance, length in zip(steps[::2], steps[1::2], strict=True):
                end += distance + length
                blocks.append(Block(end - length, end, introductions, cell))
        return cls(heading, text, tuple(blocks))


@dataclass(frozen=True)
class Document:
    """The text of one policy.

    :ivar segments: Its passages, in order.
    :ivar language: Its ISO 639-1 code, or `und` if that cannot be told.
    :ivar text: The segments between empty lines, with each heading once.
    :ivar words: The length of that text.
    """

    segments: tuple[Segment, ...]
    language: str

    @cached_property
    def hash(self) -> bytes:
        return digest(*(segment.hash for segment in self.segments))

    @property
    def text(self) -> str:
        """The segments between empty lines, each heading once."""
        return self.layout()[0]

    @cached_property
    def words(self) -> int:
        text = self.text
        return text.count(" ") + text.count("\n") - text.count("\n\n") + bool(text) + unspaced_words(text)

    def keeps_most_of(self, other: "Document") -> bool:
        """Whether it has at least half of another document's passages."""
        texts = {segment.text for segment in self.segments}
        return 2 * sum(segment.text in texts for segment in other.segments) >= len(other.segments)

    def layout(self) -> tuple[str, list[int]]:
        """The text, and where each segment's own text starts in it."""
        parts, starts, position, heading = [], [], 0, ""
        for segment in self.segments:
            lead = f"{segment.heading}\n" if segment.heading and segment.heading != heading else ""
            heading = segment.heading
            parts.append(lead + segment.text)
            starts.append(position + len(lead))
            position += len(parts[-1]) + 2
        return "\n\n".join(parts), starts
