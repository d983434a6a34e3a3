"""Makes a document from raw pages of any supported format."""

import re
from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property

import ftfy.bad_codecs  # noqa: F401 - It registers the codec.
from resiliparse.parse.encoding import bytes_to_str
from w3lib.encoding import html_to_unicode

from policytopics.corpus import limits
from policytopics.corpus.characters import visible
from policytopics.corpus.document import HTML, MARKDOWN, OPP115, PDF, Document, Page, Segment
from policytopics.corpus.errors import InputError
from policytopics.corpus.extraction import dom
from policytopics.corpus.extraction.elements import Element
from policytopics.corpus.extraction.formats import DECODED, is_pdf, text_format, unpacked
from policytopics.corpus.extraction.lines import HEADING, Line
from policytopics.corpus.extraction.lists import marked, with_blocks, with_items
from policytopics.corpus.extraction.markdown import markdown_lines
from policytopics.corpus.extraction.plain import plain_lines
from policytopics.corpus.extraction.segmenter import joined, segment
from policytopics.corpus.extraction.selection import select
from policytopics.corpus.extraction.text_tables import lines_with_tables
from policytopics.corpus.extraction.trimming import in_one_language
from policytopics.corpus.language import ENGLISH

_OPP_HEADING = re.compile(r"\s*(?:<br>\s*)*(?:<strong>[^<]{1,200}</strong>\s*(?:<br>\s*)*)+")


def extract(data: bytes, language: str = "en") -> Document:
    """Extract a policy's text, in headed segments and without the page's menus and banners.

    :param data: The bytes of an HTML page, a PDF, a Word, RTF or MHTML file, Markdown or plain text.
    :param language: The version to keep of a policy that comes with its translations. Without a version in this
        language, it is the English one, or else the first.
    :raises InputError: If they are none of these, are damaged, or are past a limit.

    Example::

        document = extract(Path("examples/policy.md").read_bytes())
        print(document.language, document.segments[0].heading)
    """
    return extract_pages([Page(data)], language)


def extract_text(text: str, language: str = ENGLISH.code) -> Document:
    """Return the document for plain text or Markdown."""
    return extract_pages([text_page(text)], language)


def passage(text: str, heading: str = "") -> Segment:
    """Return one segment of exactly this text, with the blocks of the lists and tables that it is seen to have."""

    def read(part: str) -> list[Line]:
        return [marked(row.strip(), len(row) - len(row.lstrip())) for row in part.split("\n") if row.strip()]

    lines = lines_with_tables(text, read, least_rows=1)
    blocks, position = [], 0
    for line in _structured(lines, heading):
        # The reader rewrites bullets and names the columns of marks, so its offsets are not those of `text`.
        if not line.blocks:
            position = max(position, text.find(line.text, position) + len(line.text))
        for block in line.blocks:
            written = line.text[block.start : block.end]
            if block.cell and not text[position:].lstrip("| \t\r\n").startswith(written):
                written = written.removeprefix(f"{block.cell.column_name}: ")
            if (start := text.find(written, position)) >= 0:
                position = start + len(written)
                blocks.append(replace(block, start=start, end=position))
    return Segment.of(heading, text, blocks)


def _structured(lines: list[Line], heading: str) -> list[Line]:
    """Return the lines of one passage with their blocks. Its heading may introduce them."""
    before = [Line(text, HEADING) for text in heading.splitlines()]
    return with_blocks(with_items([*before, *lines]))[len(before) :]


def text_page(text: str) -> Page:
    return Page(text.encode(errors="replace"), DECODED)


@dataclass(frozen=True)
class ParsedPage:
    """A page that is decoded and parsed once. With `keep_tree`, `root` is still whole after `segments` are read."""

    page: Page
    keep_tree: bool = False

    @cached_property
    def _content(self) -> tuple[str, str]:
        """The format, and the text or the markup. A PDF has none, and bytes that are not text have no format."""
        if is_pdf(self.page):
            return PDF, ""
        limits.check(len(self.page.body), limits.PAGE_BYTES, "bytes")
        page = unpacked(self.page)
        text = decode(page)
        is_binary = text.count("\0", 0, 4096) > 8 and page.content_type != DECODED
        return ("", "") if is_binary else (text_format(page, text), text)

    @property
    def html(self) -> str:
        """The markup, or nothing if this is not HTML."""
        try:
            format_, text = self._content
        except InputError:
            return ""
        return text if format_ == HTML else ""

    @cached_property
    def root(self) -> Element:
        return dom.parse(self.html)

    @cached_property
    def segments(self) -> tuple[Segment, ...]:
        limits.check(len(self.page.body), limits.PAGE_BYTES, "bytes")
        if self.page.content_type == OPP115:
            return _opp115_segments(decode(self.page))
        return segment(self._lines())

    def _lines(self) -> list[Line]:
        format_, text = self._content
        if format_ == PDF:
            from policytopics.corpus.extraction.pdf import pdf_lines

            return pdf_lines(self.page.body)
        if format_ == HTML:
            # Selecting the text strips the tree of frames and images. A copy costs less than half of a parse.
            return select(deepcopy(self.root) if self.keep_tree else self.root)
        if not format_:
            raise InputError("this is not text, HTML, a PDF or a Word document; save it as one of those")
        limits.check(len(text), limits.DOCUMENT_CHARACTERS, "characters of text")
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        return markdown_lines(text) if format_ == MARKDOWN else plain_lines(text)


def extract_pages(pages: Sequence[Page], language: str = ENGLISH.code) -> Document:
    """Return one document from the pages of a policy. Of a policy with translations, `language`'s is kept."""
    return join_pages(map(ParsedPage, pages), language)


def join_pages(pages: Iterable[ParsedPage], language: str) -> Document:
    """Return one document from parsed pages, without what an earlier page already said and without translations."""
    segments: list[Segment] = []
    for page in pages:
        earlier = {segment.text for segment in segments}
        segments += (segment for segment in page.segments if segment.text not in earlier)
    limits.check(sum(len(segment.text) for segment in segments), limits.DOCUMENT_CHARACTERS, "characters of text")
    return in_one_language(segments, language)


def decode(page: Page) -> str:
    """Return a page's text.

    The last encoding loses no byte, so `tidy` can repair UTF-8 that a stray byte sent there.
    """
    declared = html_to_unicode(page.content_type, page.body[:4096])[0]
    return bytes_to_str(page.body, declared, fallback_encodings=("utf-8", "sloppy-windows-1252"))


def _opp115_segments(text: str) -> tuple[Segment, ...]:
    """Return OPP-115's own segments, one for one, so that its labels still fit."""

    def lines_of(html: str) -> list[Line]:
        return dom.outline(dom.parse(html)).lines

    segments, heading = [], ""
    for html in visible(text).split("|||"):
        match = _OPP_HEADING.match(html)
        body = lines_of(html[match.end() :]) if match else []
        if match:
            heading = "\n".join(line.text for line in lines_of(match.group()))
        segments.append(joined(heading, _structured(body or lines_of(html), heading if body else "")))
    return tuple(segments)
