"""Limits on what is read. docs/limits.md states each of them."""

from policytopics.corpus.errors import TooLargeError

MEGABYTE = 1024 * 1024

PAGE_BYTES = 20 * MEGABYTE
DOCUMENT_CHARACTERS = 2_000_000
HTML_TAGS = 200_000
HTML_DEPTH = 2_048  # Set by libxml2.
PDF_PAGES = 500
SPREADSHEET_BYTES = 500 * MEGABYTE
TOKEN_CHARACTERS = 64
JSON_DEPTH = 100
FOLDER_DEPTH = 100
COMPRESSED_PARTS = 1000


def check(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise TooLargeError(f"too large: the limit is {limit:,} {unit}")
