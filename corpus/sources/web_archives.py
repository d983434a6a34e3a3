"""Reads the pages in WARC and WET files, and tells which of them are policies."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlsplit

from policytopics.corpus import limits
from policytopics.corpus.characters import fold, unspaced_words
from policytopics.corpus.compression import Body, decoded_body
from policytopics.corpus.document import HTML, PDF, TEXT, Document, Page
from policytopics.corpus.errors import InputError, TooLargeError
from policytopics.corpus.extraction import phrases, subject_mentions
from policytopics.corpus.site_names import parse_address
from policytopics.corpus.sources.dates import parse_time
from policytopics.corpus.sources.files import Place, opened
from policytopics.corpus.sources.problems import Problem

WEB_ARCHIVES = (".warc", ".wet")
_READABLE = (HTML, "application/xhtml+xml", PDF, TEXT, "")
_NO_PAGE = Page(b"")
_NAME_WORDS = 6
_LEAST_WORDS, _LEAST_MENTIONS = 100, 3
_CHUNK_SIZE = re.compile(rb"\s*([0-9a-fA-F]{1,8})[ \t]*(?:;[^\n]*)?\r?\n")


@dataclass(frozen=True)
class Capture:
    """One answer of a server. Its `page` is empty if it is an error, a redirect, an image or the like."""

    number: int
    url: str = ""
    time: str | None = None
    page: Page = _NO_PAGE
    is_cut_short: bool = False


def read_captures(place: Place) -> Iterator[Capture | Problem]:
    from fastwarc.warc import ArchiveIterator, WarcRecordType

    kinds: Any = WarcRecordType.response | WarcRecordType.resource | WarcRecordType.conversion | WarcRecordType.revisit
    with opened(place, unzip=False) as stream:
        number = 0
        try:
            for number, record in enumerate(ArchiveIterator(stream, record_types=kinds, parse_http=False), 1):
                yield _read(str(place), number, record)
        except OSError as error:
            state = f"damaged or cut short after page {number:,}" if number else "not a WARC or WET file"
            raise InputError(f"the file is {state} ({error})") from None


def _read(source: str, number: int, record: Any) -> Capture | Problem:
    if record.content_length > limits.PAGE_BYTES:
        return Capture(number)
    # Read before it is decoded, so that a fault in one page is told from a fault in the file.
    content = record.reader.read()
    if len(content) < record.content_length:
        raise OSError("its last record is not whole")
    record.set_bytes_content(content)
    try:
        return _capture(number, record)
    except TooLargeError:
        return Capture(number)
    except (OSError, InputError) as error:
        return Problem(source, number, f"the record is damaged ({error})")


def _capture(number: int, record: Any) -> Capture:
    content_type, is_ok = record.headers.get("Content-Type", ""), record.headers.get("WARC-Type") != "revisit"
    if is_ok and record.is_http:
        record.parse_http(auto_decode="none", quirks_mode=True)
        content_type, is_ok = record.http_headers.get("Content-Type", ""), record.http_headers.status_code == 200
    url = _address(record.headers.get("WARC-Target-URI", "").strip("<>"))
    if not (is_ok and url and content_type.partition(";")[0].strip().lower() in _READABLE):
        return Capture(number)
    data = record.reader.read()
    body = _http_body(data, record.http_headers) if record.is_http else Body(data, True)
    # The rest of a segmented record is in further ones, which may be in other files.
    is_cut = not body.is_whole or "WARC-Truncated" in record.headers or "WARC-Segment-Number" in record.headers
    time = parse_time(record.headers.get("WARC-Date", ""))
    return Capture(number, url, time, Page(body.data, content_type), is_cut)


def _http_body(data: bytes, headers: Any) -> Body:
    """Decode a body as it was sent, and hold it to the length that the server gave."""
    if "chunked" in headers.get("Transfer-Encoding", "").lower():
        sent = _unchunked(data)
    else:
        # Common Crawl moves the server's header aside, and writes the stored length in its place.
        length = headers.get("X-Crawler-Content-Length", headers.get("Content-Length", "")).partition(",")[0].strip()
        sent = Body(data, not length.isdecimal() or len(data) >= float(length))
    body = decoded_body(sent.data, headers.status_code, lambda name: headers.get(name, ""))
    return Body(body.data, sent.is_whole and body.is_whole)


def _unchunked(data: bytes) -> Body:
    """Join a body's chunks. It is whole if the empty one ends it, or if the archive has joined them already."""
    chunks: list[bytes] = []
    position = 0
    while match := _CHUNK_SIZE.match(data, position):
        size = int(match[1], 16)
        if not size:
            return Body(b"".join(chunks), True)
        position = match.end() + size
        chunks.append(data[match.end() : position])
    return Body(b"".join(chunks), False) if chunks else Body(data, True)


def _address(uri: str) -> str | None:
    """Return the URL, or None for the other records of an archive, such as `dns:` lookups and its tools' logs."""
    with suppress(InputError):
        return parse_address(uri)[1]
    return None


def is_archived_policy(url: str, document: Document, verdict: bool | None) -> bool:
    """Whether to keep a page. Without a verdict it must be long and on the subject, by its address or title too."""
    if verdict is not None:
        return verdict
    if document.words < _LEAST_WORDS or subject_mentions(document) < _LEAST_MENTIONS:
        return False
    names = map(fold, [*unquote(urlsplit(url).path).split("/"), *document.text.split("\n", 2)[:2]])
    short = (name for name in names if len(re.findall(r"[^\W\d_]+", name)) + unspaced_words(name) <= _NAME_WORDS)
    return any(map(phrases("subject").search, short))
