"""Makes a document from raw pages of any supported format."""

import re
from collections.abc import Sequence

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
    """The policy text of an HTML page or a PDF, in headed segments. Raises `InputError` if it cannot be read."""
    return extract_pages([Page(data)])


def extract_text(text: str) -> Document:
    """The document for plain text or Markdown."""
    return extract_pages([text_page(text)])


def text_page(text: str) -> Page:
    return Page(text.encode(errors="replace"), _DECODED)


def extract_pages(pages: Sequence[Page]) -> Document:
    """One document from the pages of a policy. What an earlier page already said is left out of the later ones."""
    segments: list[Segment] = []
    for page in pages:
        earlier = {segment.text for segment in segments}
        segments += (segment for segment in _segments(page) if segment.text not in earlier)
    return document_of(segments)


def document_of(segments: Sequence[Segment]) -> Document:
    limits.check(sum(len(segment.text) for segment in segments), limits.DOCUMENT_CHARACTERS, "characters of text")
    return Document(tuple(segments), detect_language(segments))


def decode(page: Page) -> str:
    return bytes_to_str(page.body, html_to_unicode(page.content_type, page.body[:4096])[0])


def is_pdf(page: Page) -> bool:
    return page.content_type == PDF or (b"%PDF-" in page.body[:1024] and page.content_type != _DECODED)


def _segments(page: Page) -> tuple[Segment, ...]:
    limits.check(len(page.body), limits.PAGE_BYTES, "bytes")
    if page.content_type == OPP115:
        return _opp115_segments(decode(page))
    return segment(_lines(page))


def html_of(page: Page) -> str | None:
    """The page's markup, if it is HTML. A page that claims to be text is HTML only if it begins like it."""
    if is_pdf(page):
        return None
    text, media_type = decode(page), _media_type(page)
    if _is_binary(text):
        return None
    if media_type == TEXT:
        return text if text.lstrip().startswith("<") and _MARKUP.search(text, 0, 500) and "</" in text else None
    return text if media_type == HTML or (media_type != MARKDOWN and _MARKUP.search(text)) else None


def _is_binary(text: str) -> bool:
    return text.count("\0", 0, 4096) > 8 or text.startswith("PK\x03\x04")


def _media_type(page: Page) -> str:
    return page.content_type.partition(";")[0].strip().lower()


def _lines(page: Page) -> list[Line]:
    if is_pdf(page):
        from policytopics.corpus.extraction.pdf import pdf_lines

        return pdf_lines(page.body)
    if (html := html_of(page)) is not None:
        return select(dom.parse(html))
    text = decode(page)
    if _is_binary(text) and page.content_type != _DECODED:
        raise InputError("this is not text, HTML or a PDF; save it as one of those")
    limits.check(len(text), limits.DOCUMENT_CHARACTERS, "characters of text")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return markdown_lines(text) if _media_type(page) == MARKDOWN or looks_like_markdown(text) else plain_lines(text)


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
