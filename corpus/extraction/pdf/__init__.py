"""Reads a PDF's text layer into lines.

Start at `pdf_lines`. `layer` reads pieces of text with their places, `layout` puts them in reading order, and `words`
mends those that a line break has cut.
"""

from policytopics.corpus.errors import InputError
from policytopics.corpus.extraction.lines import Line
from policytopics.corpus.extraction.pdf.layer import read_pieces
from policytopics.corpus.extraction.pdf.layout import reading_order
from policytopics.corpus.extraction.pdf.words import is_gibberish, without_broken_words
from policytopics.corpus.extraction.plain import plain_lines

__all__ = ["pdf_lines"]


def pdf_lines(data: bytes) -> list[Line]:
    text = "\n".join(reading_order(read_pieces(data)))
    if is_gibberish(text):
        raise InputError("the PDF's text is gibberish, as its fonts do not say which letters they show; run OCR on it")
    return plain_lines(without_broken_words(text))
