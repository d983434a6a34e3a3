"""Reads the pages in WARC and WET files, and tells which of them are policies."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import unquote, urlsplit

from policytopics.corpus import limits
from policytopics.corpus.characters import fold, unspaced_words
from policytopics.corpus.document import HTML, PDF, TEXT, Document, Page
from policytopics.corpus.errors import InputError
from policytopics.corpus.extraction import phrases, subject_mentions
from policytopics.corpus.site_names import parse_address
from policytopics.corpus.sources.dates import parse_time
from policytopics.corpus.sources.files import Place, opened
from policytopics.corpus.sources.problems import Problem
from policytopics.corpus.store import Observation, Store, observations, sites

WEB_ARCHIVES = (".warc", ".wet")
_READABLE = (HTML, "application/xhtml+xml", PDF, TEXT, "")
_NO_PAGE = Page(b"")
_NAME_WORDS = 6
_LEAST_WORDS, _LEAST_MENTIONS = 100, 3
# Two addresses that have different policies within this time of each other are two documents, and not a move.
_SIDE_BY_SIDE = timedelta(days=30)


@dataclass(frozen=True)
class Capture:
    """One answer of a server. Its `page` is empty if it is an error, a redirect, an image or the like."""

    number: int
    site: str = ""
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
    except (OSError, InputError) as error:
        return Problem(source, number, f"the record is damaged ({error})")


def _capture(number: int, record: Any) -> Capture:
    content_type, is_ok = record.headers.get("Content-Type", ""), record.headers.get("WARC-Type") != "revisit"
    if is_ok and record.is_http:
        record.parse_http(auto_decode="all", quirks_mode=True)
        content_type, is_ok = record.http_headers.get("Content-Type", ""), record.http_headers.status_code == 200
    address = _address(record.headers.get("WARC-Target-URI", "").strip("<>"))
    if not (is_ok and address and content_type.partition(";")[0].strip().lower() in _READABLE):
        return Capture(number)
    page = Page(record.reader.read(limits.PAGE_BYTES + 1), content_type)
    time = parse_time(record.headers.get("WARC-Date", ""))
    return Capture(number, *address, time, page, "WARC-Truncated" in record.headers)


def _address(uri: str) -> tuple[str, str] | None:
    """Archives also hold records such as `dns:` lookups and their tools' logs."""
    with suppress(InputError):
        return parse_address(uri)
    return None


def is_archived_policy(url: str, document: Document, verdict: bool | None) -> bool:
    """Where the classifier abstains, the page must be long and on the subject, and its address or title must say so."""
    if verdict is not None:
        return verdict
    if document.words < _LEAST_WORDS or subject_mentions(document) < _LEAST_MENTIONS:
        return False
    names = map(fold, [*unquote(urlsplit(url).path).split("/"), *document.text.split("\n", 2)[:2]])
    short = (name for name in names if len(re.findall(r"[^\W\d_]+", name)) + unspaced_words(name) <= _NAME_WORDS)
    return any(map(phrases("subject").search, short))


def under_own_name(store: Store, seen: Observation) -> Observation:
    """A site's further policies, such as one for children, are named by their addresses.

    As versions of the site's one policy they would be changes that never happened.
    """
    own_name = f"{seen.site}{_location(seen.url)}"[:255]
    if sites.id_of(store, own_name):
        return replace(seen, site=own_name)
    time = datetime.fromisoformat(str(seen.time))
    start, end = (time - _SIDE_BY_SIDE).isoformat(), (time + _SIDE_BY_SIDE).isoformat()
    near = observations.between(store, seen.site, start, end)
    is_same = any(_location(url) == _location(seen.url) or hash_ == seen.document.hash for url, hash_ in near)
    return seen if is_same or not near else replace(seen, site=own_name)


def _location(url: str | None) -> str:
    parts = urlsplit(url or "")
    return (parts.path.rstrip("/") or "/") + (parts.query and f"?{parts.query}")
