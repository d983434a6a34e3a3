"""Reads the pieces of text on a PDF's pages with PDFium, in the order in which they are drawn."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass

import pypdfium2
from pypdfium2 import raw

from policytopics.corpus import limits
from policytopics.corpus.errors import InputError

_PDFIUM = threading.Lock()  # PDFium is not thread-safe, and the server answers on several threads.
# What PDFium gives for a hyphen at the end of a line.
_LINE_END_HYPHENS = "\x02\ufffe"
# In heights of the type: the gap, and the step back, that end a piece.
_GAP, _STEP_BACK = 0.7, 2
# A scan may have this much real text on each page, such as the scanner's stamp.
_STAMP_CHARACTERS = 40


@dataclass
class Piece:
    """Text without a wide gap. Places are in points from the page's lower left corner.

    `line` numbers the lines of a page as PDFium sees them. `is_level` is false for rotated and right-to-left text.
    """

    text: str
    line: int
    left: float
    right: float
    baseline: float
    height: float
    is_level: bool = True


def read_pieces(data: bytes) -> list[list[Piece]]:
    """Return the pieces of each page."""
    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as pdf:
            return _pages(pdf)
    except pypdfium2.PdfiumError as error:
        cause = "is protected by a password" if "password" in str(error).lower() else "is damaged"
        raise InputError(f"the PDF {cause}") from None


def _pages(pdf: pypdfium2.PdfDocument) -> list[list[Piece]]:
    limits.check(len(pdf), limits.PDF_PAGES, "PDF pages")
    characters = 0
    for page in pdf:
        characters += page.get_textpage().count_chars()
        limits.check(characters, limits.DOCUMENT_CHARACTERS, "characters of text")
    if characters <= _STAMP_CHARACTERS * len(pdf) and any(map(_has_image, pdf)):
        raise InputError("the PDF is a scanned image, with no text in it; run OCR on it first")
    return [list(_pieces(page.get_textpage())) for page in pdf]


def _has_image(page: pypdfium2.PdfPage) -> bool:
    return next(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]), None) is not None


def _is_raised(box: raw.FS_RECTF, piece: Piece) -> bool:
    """Whether a character is small, and stands high at the end of a piece, as the mark of a footnote does."""
    rise = (box.bottom - piece.baseline) / piece.height
    return bool(0.2 < rise < 0.7 and box.top - box.bottom < 0.9 * piece.height and abs(box.left - piece.right) < 2)


def _pieces(layer: pypdfium2.PdfTextPage) -> Iterator[Piece]:
    handle, box = layer.raw, raw.FS_RECTF()
    piece, line, space = None, 0, ""
    for index in range(layer.count_chars()):
        character = chr(min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF))
        if character.isspace():
            line += character == "\n"
            space = " "
            continue
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        shown = "-" if character in _LINE_END_HYPHENS else character
        if piece and character.isdigit() and not space and _is_raised(box, piece):
            piece.right = box.right
        elif piece and piece.line == line and -_STEP_BACK <= (box.left - piece.right) / piece.height <= _GAP:
            piece.text += space + shown
            piece.is_level &= box.left >= piece.left and abs(box.bottom - piece.baseline) < piece.height
            piece.right = box.right
        else:
            if piece:
                yield piece
            piece = Piece(shown, line, box.left, box.right, box.bottom, max(box.top - box.bottom, 1))
        line += character in _LINE_END_HYPHENS
        space = ""
    if piece:
        yield piece
