"""Tells a file's format from its content, and turns Word, RTF and MHTML files into pages of HTML or text."""

import email
import re

from policytopics.corpus.document import HTML, MARKDOWN, PDF, TEXT, Page
from policytopics.corpus.errors import InputError
from policytopics.corpus.extraction.markdown import looks_like_markdown

# Text that came as a string, which is text whatever stray bytes it holds.
DECODED = f"{TEXT}; charset=utf-8; decoded"
_ZIP, _RTF, _OLD_OFFICE = b"PK\x03\x04", b"{\\rtf", b"\xd0\xcf\x11\xe0"
_MHTML = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*){0,20}?Content-Type: *multipart/related", re.IGNORECASE)
_WHOLE_PAGE = re.compile(r"<(?:!doctype|html|head|body)[\s>]", re.IGNORECASE)
_BLOCK_TAG = re.compile(r"<(?:div|p|h[1-6]|main|article|section|table|tr|ul|li|br)[\s/>]", re.IGNORECASE)
_TABLE_ROW = re.compile(r"^[ >]*\|.*", re.MULTILINE)


def is_pdf(page: Page) -> bool:
    return page.content_type == PDF or (b"%PDF-" in page.body[:1024] and page.content_type != DECODED)


def text_format(page: Page, text: str) -> str:
    """Return `HTML`, `MARKDOWN` or `TEXT`. What claims to be plain text may be any of them."""
    declared = page.content_type.partition(";")[0].strip().lower()
    if declared in (HTML, MARKDOWN):
        return declared
    text = text.replace("\r\n", "\n")
    begins_with_tag = text.lstrip().startswith("<")
    if begins_with_tag and _WHOLE_PAGE.search(text):
        return HTML
    is_markdown = looks_like_markdown(text)
    # A cell of a Markdown table can break its lines only with tags, so those are no sign of HTML.
    tags = len(_BLOCK_TAG.findall(_TABLE_ROW.sub("", text) if is_markdown else text))
    # Markdown may hold some tags, but it is empty lines that part its paragraphs.
    if tags and ((begins_with_tag and not is_markdown) or tags > max(2, text.count("\n\n"))):
        return HTML
    return MARKDOWN if is_markdown or tags else TEXT


def unpacked(page: Page) -> Page:
    """Return the HTML or the text that a Word, RTF or MHTML file holds. Any other page is given back as it is."""
    body = page.body
    if body.startswith(_OLD_OFFICE):
        raise InputError("this is an old or a password-protected Office file; save it as .docx without a password")
    if body.startswith(_ZIP):
        from policytopics.corpus.extraction.word import word_html

        return Page(word_html(body).encode(errors="replace"), f"{HTML}; charset=utf-8")
    if body.lstrip().startswith(_RTF):
        from policytopics.corpus.extraction.rtf import rtf_text

        return Page(rtf_text(body).encode(errors="replace"), DECODED)
    return _from_mhtml(body) if _MHTML.match(body, 0, 4096) else page


def _from_mhtml(body: bytes) -> Page:
    """Return the first page in it. The others are its frames."""
    for part in email.message_from_bytes(body).walk():
        if part.get_content_type() == HTML and isinstance(html := part.get_payload(decode=True), bytes):
            return Page(html, str(part["Content-Type"]))
    raise InputError("the MHTML file holds no page")
