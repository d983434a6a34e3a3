"""Reads whatever `import` is given as one stream of records."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from policytopics.corpus.document import HTML, MARKDOWN, PDF, TEXT, Page
from policytopics.corpus.errors import InputError
from policytopics.corpus.extraction import text_page
from policytopics.corpus.site_names import parse_address, site_name
from policytopics.corpus.sources.dates import parse_time
from policytopics.corpus.sources.opp115 import is_opp115, read_opp115
from policytopics.corpus.sources.problems import Problem
from policytopics.corpus.sources.tables import TABLES, Row, read_bytes, read_rows, suffix_of

CONTENT_TYPES = {
    ".html": HTML,
    ".htm": HTML,
    ".xhtml": HTML,
    ".pdf": PDF,
    ".txt": TEXT,
    ".text": TEXT,
    ".md": MARKDOWN,
    ".markdown": MARKDOWN,
}
_SITES = ("site", "domain")


@dataclass(frozen=True)
class Record:
    source: str
    row: int | None
    site: str
    url: str | None
    time: str | None
    page: Page
    columns: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Defaults:
    """What to assume where a file does not say."""

    site: str | None = None
    time: str | None = None
    day_first: bool | None = None


def read_records(path: Path, defaults: Defaults) -> Iterator[Record | Problem]:
    try:
        if is_opp115(path):
            for policy in read_opp115(path, annotations=False):
                yield Record(str(path), None, policy.site, None, defaults.time, policy.page)
        elif path.is_dir():
            yield from _folder(path, defaults)
        else:
            yield from _file(path, Path(path.name), defaults)
    except InputError as error:
        yield Problem(str(path), None, str(error))


def read_page(path: Path) -> Page:
    return Page(read_bytes(path), CONTENT_TYPES.get(suffix_of(path), ""))


def _folder(folder: Path, defaults: Defaults) -> Iterator[Record | Problem]:
    # A browser saves a page's frames and images in NAME_files.
    files = sorted(
        file
        for file in folder.rglob("*")
        if suffix_of(file) in (*CONTENT_TYPES, *TABLES)
        and file.is_file()
        and not any(part.startswith((".", "~$")) or part.endswith("_files") for part in file.relative_to(folder).parts)
    )
    if not files:
        raise InputError("the folder holds no HTML, PDF, text, Markdown, JSON Lines, CSV or xlsx file")
    for file in files:
        yield from _file(file, file.relative_to(folder), defaults)


def _file(path: Path, name: Path, defaults: Defaults) -> Iterator[Record | Problem]:
    suffix = suffix_of(path)
    if suffix in TABLES:
        yield from _table(path, defaults)
        return
    try:
        page = read_page(path)
        if suffix not in CONTENT_TYPES:
            raise InputError(f"unknown format; expected one of {', '.join((*CONTENT_TYPES, *TABLES))}")
        stem = name.as_posix()[: name.as_posix().lower().rindex(suffix)]
        yield Record(str(path), None, defaults.site or site_name(stem), None, defaults.time, page)
    except InputError as error:
        yield Problem(str(path), None, str(error))


def _table(path: Path, defaults: Defaults) -> Iterator[Record | Problem]:
    def is_header(names: set[str]) -> bool:
        return "text" in names and (bool(defaults.site) or not names.isdisjoint((*_SITES, "url")))

    empty = True
    for row in read_rows(path, is_header, expected="`text`, and `site` or `url`"):
        empty = False
        try:
            yield row if isinstance(row, Problem) else _record(path, row, defaults)
        except InputError as error:
            yield Problem(str(path), row.number if isinstance(row, Row) else None, str(error))
    if empty:
        yield Problem(str(path), None, "the file has no rows")


def _record(path: Path, row: Row, defaults: Defaults) -> Record:
    text, site, url, date = row.values.get("text"), row.text(*_SITES), row.text("url"), row.text("date")
    if not isinstance(text, str):
        raise InputError("`text` is missing" if text is None else "`text` must be text")
    if site or defaults.site:
        site = site_name(site or defaults.site or "")
    elif url:
        site = parse_address(url)[0]
    else:
        raise InputError("the row has neither `site` nor `url`")
    time = parse_time(date, defaults.day_first) if date else defaults.time
    columns = row.rest("text", "url", "date", *_SITES)
    return Record(str(path), row.number, site, url, time, text_page(text), columns)
