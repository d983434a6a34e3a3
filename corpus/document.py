"""Pages, documents and segments: the values that pass between the stages."""

import hashlib
import zlib
from dataclasses import dataclass, field
from functools import cached_property

from policytopics.corpus.characters import unspaced_words

# Raise this when extraction, segmentation or the policy classifier changes: stored pages are then read again.
EXTRACTOR_VERSION = 4

HTML = "text/html"
PDF = "application/pdf"
TEXT = "text/plain"
MARKDOWN = "text/markdown"
OPP115 = "text/x-opp115"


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
        return PackedPage(self.hash, self.content_type, zlib.compress(self.body))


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
        return digest(self.heading.encode(), self.text.encode())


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
