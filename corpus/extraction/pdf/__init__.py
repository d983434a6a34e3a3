"""Reads a PDF's text layer into lines.

Start at `pdf_lines`. `layer` reads pieces of text with their places, `layout` puts them in reading order,
`paragraphs` makes paragraphs and tables of them, and `words` mends the words that a line break has cut.
"""

from policytopics.corpus.errors import InputError
from policytopics.corpus.extraction.lines import Line
from policytopics.corpus.extraction.pdf.layer import read_pieces
from policytopics.corpus.extraction.pdf.layout import reading_order
from policytopics.corpus.extraction.pdf.paragraphs import typeset_lines
from policytopics.corpus.extraction.pdf.words import is_gibberish, word_mender

__all__ = ["pdf_lines"]


def pdf_lines(data: bytes) -> list[Line]:
    pages = reading_order(read_pieces(data))
    text = "\n".join(piece.text for page in pages for piece in page)
    if is_gibberish(text):
        raise InputError("the PDF's text is gibberish, as its fonts do not say which letters they show; run OCR on it")
    return list(typeset_lines(pages, word_mender(text)))
