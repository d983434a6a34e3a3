"""Pages, documents and segments: the values that pass between the stages."""

import hashlib
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import deflate

from policytopics.corpus.blocks import Block, pack_blocks, unpack_blocks
from policytopics.corpus.characters import unspaced_words

# Raise this when extraction, segmentation or the policy classifier changes: stored pages are then read again.
EXTRACTOR_VERSION = 5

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
class Segment:
    """A passage of about a paragraph.

    :ivar heading: The heading of the section that it stands in, or an empty string.
    :ivar text: Its own text.
    :ivar blocks: Its lists' items and its tables' cells, in order. Any other line is a paragraph.
    """

    heading: str
    text: str
    # Most readers of a segment need no blocks, and a string is far quicker to load, compare and send to a worker.
    _packed_blocks: str | None = field(default=None, repr=False)

    @classmethod
    def of(cls, heading: str, text: str, blocks: Sequence[Block]) -> Self:
        """Return the segment that has these blocks."""
        return cls(heading, text, pack_blocks(blocks, text + heading) if blocks else None)

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        return unpack_blocks(self._packed_blocks, self.text + self.heading) if self._packed_blocks else ()

    @property
    def row(self) -> tuple[str, str, str | None]:
        """What the store keeps, from which `Segment(*row)` makes it again."""
        return self.heading, self.text, self._packed_blocks

    @cached_property
    def hash(self) -> bytes:
        return digest(*(part.encode() for part in self.row if part is not None))


@dataclass(frozen=True)
class Document:
    """The text of one policy.

    :ivar segments: Its passages, in order.
    :ivar language: Its ISO 639-1 code, or `und` if that cannot be told.
    :ivar chosen_for: If its pages also had translations of it, the language that was asked for.
    :ivar text: The segments between empty lines, with each heading once.
    :ivar words: The length of that text.
    """

    segments: tuple[Segment, ...]
    language: str
    chosen_for: str | None = field(default=None, compare=False)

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


def distinct_segments(documents: Iterable[Document]) -> list[Segment]:
    """Return each of the documents' segments once, in order."""
    return list(dict.fromkeys(segment for document in documents for segment in document.segments))
