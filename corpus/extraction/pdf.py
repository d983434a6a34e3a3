"""Reads a PDF's text layer into lines."""

import re
import threading
from collections import Counter

import pypdfium2

from policytopics.corpus import limits
from policytopics.corpus.errors import InputError
from policytopics.corpus.extraction.lines import Line
from policytopics.corpus.extraction.plain import plain_lines

_PDFIUM = threading.Lock()  # PDFium is not thread-safe, and the web page answers on several threads.
_DIGITS = re.compile(r"\d+")


def pdf_lines(data: bytes) -> list[Line]:
    try:
        with _PDFIUM:
            pages = _pages(data)
    except pypdfium2.PdfiumError as error:
        cause = "is protected by a password" if "password" in str(error).lower() else "is damaged"
        raise InputError(f"the PDF {cause}") from None
    return plain_lines("\n".join(_without_running_heads(pages)), typeset=True)


def _pages(data: bytes) -> list[list[str]]:
    pages, characters = [], 0
    with pypdfium2.PdfDocument(data) as pdf:
        limits.check(len(pdf), limits.PDF_PAGES, "PDF pages")
        for page in pdf:
            layer = page.get_textpage()
            characters += layer.count_chars()
            limits.check(characters, limits.DOCUMENT_CHARACTERS, "characters of text")
            pages.append([line for line in layer.get_text_range().splitlines() if line.strip()])
    return pages


def _without_running_heads(pages: list[list[str]]) -> list[str]:
    """Drop page numbers and titles that stand at the top or the foot of most pages."""
    edges = Counter(shape for page in pages for shape in {_DIGITS.sub("0", line) for line in page[:2] + page[-2:]})
    running = {shape for shape, count in edges.items() if count >= max(3, 0.6 * len(pages))}
    return [
        line
        for page in pages
        for index, line in enumerate(page)
        if 2 <= index < len(page) - 2 or _DIGITS.sub("0", line) not in running
    ]
