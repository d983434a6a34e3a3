"""Makes a document from raw pages of any supported format."""

import re
from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property

from resiliparse.parse.encoding import bytes_to_str
from w3lib.encoding import html_to_unicode

from policytopics.corpus import limits
from policytopics.corpus.characters import visible
from policytopics.corpus.document import HTML, MARKDOWN, OPP115, PDF, TEXT, Document, Page, Segment
from policytopics.corpus.errors import InputError
from policytopics.corpus.extraction import dom
from policytopics.corpus.extraction.lines import Line
from policytopics.corpus.extraction.markdown import looks_like_markdown, markdown_lines
from policytopics.corpus.extraction.plain import plain_lines
from policytopics.corpus.extraction.segmenter import segment
from policytopics.corpus.extraction.selection import select
from policytopics.corpus.language import detect_language

# Text that came as a string, which is text whatever stray bytes it holds.
_DECODED = f"{TEXT}; charset=utf-8; decoded"
_MARKUP = re.compile(r"<(?:!doctype|html|head|body|div|p|h[1-6]|main|article|section|table|ul|br)[\s/>]", re.IGNORECASE)
_OPP_HEADING = re.compile(r"\s*(?:<br>\s*)*(?:<strong>[^<]{1,200}</strong>\s*(?:<br>\s*)*)+")


def extract(data: bytes) -> Document:
    """Extract a policy's text, in headed segments and without the page's menus and banners.

    :param data: The bytes of an HTML page, a PDF, Markdown or plain text.
    :raises InputError: If they are none of these, are damaged, or are past a limit.

    Example::

        document = extract(Path("privacy.html").read_bytes())
        print(document.language, document.segments[0].heading)
    """
    return extract_pages([Page(data)])


def extract_text(text: str) -> Document:
    """The document for plain text or Markdown."""
    return extract_pages([text_page(text)])


def text_page(text: str) -> Page:
    return Page(text.encode(errors="replace"), _DECODED)


@dataclass(frozen=True)
class ParsedPage:
    """A page that is decoded and parsed once. With `keep_tree`, `root` is still whole after `segments` are read."""

    page: Page
    keep_tree: bool = False

    @cached_property
    def text(self) -> str:
        return decode(self.page)

    @cached_property
    def html(self) -> str:
        """The markup, or nothing if this is not HTML. What claims to be text is HTML only if it begins like it."""
        if is_pdf(self.page) or _is_binary(self.text):
            return ""
        text, media_type = self.text, _media_type(self.page)
        if media_type == TEXT:
            is_html = text.lstrip().startswith("<") and bool(_MARKUP.search(text, 0, 500)) and "</" in text
        else:
            is_html = media_type == HTML or (media_type != MARKDOWN and bool(_MARKUP.search(text)))
        return text if is_html else ""

    @cached_property
    def root(self) -> dom.Element:
        return dom.parse(self.html)

    @cached_property
    def segments(self) -> tuple[Segment, ...]:
        limits.check(len(self.page.body), limits.PAGE_BYTES, "bytes")
        if self.page.content_type == OPP115:
            return _opp115_segments(self.text)
        return segment(self._lines())

    def _lines(self) -> list[Line]:
        if is_pdf(self.page):
            from policytopics.corpus.extraction.pdf import pdf_lines

            return pdf_lines(self.page.body)
        if self.html:
            # Selecting the text strips the tree of frames and images. A copy costs less than half of a parse.
            return select(deepcopy(self.root) if self.keep_tree else self.root)
        if _is_binary(self.text) and self.page.content_type != _DECODED:
            raise InputError("this is not text, HTML or a PDF; save it as one of those")
        limits.check(len(self.text), limits.DOCUMENT_CHARACTERS, "characters of text")
        text = self.text.replace("\r\n", "\n").replace("\r", "\n")
        is_markdown = _media_type(self.page) == MARKDOWN or looks_like_markdown(text)
        return markdown_lines(text) if is_markdown else plain_lines(text)


def extract_pages(pages: Sequence[Page]) -> Document:
    """One document from the pages of a policy."""
    return join_pages(map(ParsedPage, pages))


def join_pages(pages: Iterable[ParsedPage]) -> Document:
    """What an earlier page already said is left out of the later ones."""
    segments: list[Segment] = []
    for page in pages:
        earlier = {segment.text for segment in segments}
        segments += (segment for segment in page.segments if segment.text not in earlier)
    return document_of(segments)


def document_of(segments: Sequence[Segment]) -> Document:
    limits.check(sum(len(segment.text) for segment in segments), limits.DOCUMENT_CHARACTERS, "characters of text")
    return Document(tuple(segments), detect_language(segments))


def decode(page: Page) -> str:
    return bytes_to_str(page.body, html_to_unicode(page.content_type, page.body[:4096])[0])


def is_pdf(page: Page) -> bool:
    return page.content_type == PDF or (b"%PDF-" in page.body[:1024] and page.content_type != _DECODED)


def _is_binary(text: str) -> bool:
    return text.count("\0", 0, 4096) > 8 or text.startswith("PK\x03\x04")


def _media_type(page: Page) -> str:
    return page.content_type.partition(";")[0].strip().lower()


def _opp115_segments(text: str) -> tuple[Segment, ...]:
    """OPP-115's own segments, one for one, so that its labels still fit."""

    def plain(html: str) -> str:
        return "\n".join(line.text for line in dom.outline(dom.parse(html)).lines)

    segments, heading = [], ""
    for html in visible(text).split("|||"):
        match = _OPP_HEADING.match(html)
        body = plain(html[match.end() :]) if match else ""
        if match:
            heading = plain(match.group())
        segments.append(Segment(heading, body or plain(html)))
    return tuple(segments)
