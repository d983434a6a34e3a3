"""Reads whatever `import` is given as one stream of records."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from policytopics.corpus.document import HTML, MARKDOWN, PDF, TEXT, Page
from policytopics.corpus.errors import InputError
from policytopics.corpus.extraction import text_page
from policytopics.corpus.site_names import parse_address, site_name
from policytopics.corpus.sources.dates import parse_time
from policytopics.corpus.sources.files import ZIP, Place, as_folder, children, is_hidden, read_bytes, suffix_of
from policytopics.corpus.sources.opp115 import is_opp115, read_opp115
from policytopics.corpus.sources.problems import Problem, Skipped
from policytopics.corpus.sources.tables import TABLES, Header, Row, begins_with_header, read_rows
from policytopics.corpus.sources.web_archives import WEB_ARCHIVES, read_captures

# Where the type is empty, the content tells it.
CONTENT_TYPES = {
    ".html": HTML,
    ".htm": HTML,
    ".xhtml": HTML,
    ".pdf": PDF,
    ".txt": TEXT,
    ".text": TEXT,
    ".md": MARKDOWN,
    ".markdown": MARKDOWN,
    ".docx": "",
    ".rtf": "",
    ".mhtml": "",
    ".mht": "",
}
ROLES = ("text", "site", "url", "date")
_FORMATS = (*CONTENT_TYPES, *TABLES, *WEB_ARCHIVES)
_SITES = ("site", "domain")


@dataclass(frozen=True)
class Record:
    """A page that `is_archived` comes from a web archive, and is kept only if it is a policy."""

    source: str
    row: int | None
    site: str
    url: str | None
    time: str | None
    page: Page
    columns: Mapping[str, str] = field(default_factory=dict)
    is_archived: bool = False
    is_cut_short: bool = False


@dataclass(frozen=True)
class Defaults:
    """What to assume where a file does not say. `roles` names the columns of tables that have other headers."""

    site: str | None = None
    time: str | None = None
    day_first: bool | None = None
    roles: Mapping[str, str] = field(default_factory=dict)


Item = Record | Problem | Skipped


def read_records(path: Path, defaults: Defaults) -> Iterator[Item]:
    try:
        if is_opp115(path):
            for policy in read_opp115(path, annotations=False):
                yield Record(str(path), None, policy.site, None, defaults.time, policy.page)
        elif path.is_dir() or suffix_of(path) == ZIP:
            yield from _folder(path, defaults)
        else:
            yield from _file(path, PurePath(path.name), defaults)
    except InputError as error:
        yield Problem(str(path), None, str(error))


def read_page(place: Place) -> Page:
    return Page(read_bytes(place), CONTENT_TYPES.get(suffix_of(place), ""))


def _folder(path: Path, defaults: Defaults) -> Iterator[Item]:
    """A zip gives the same sites as the folder that was zipped."""
    is_empty = True
    with as_folder(path) as top:
        inside = [place for place in top.iterdir() if not is_hidden(place)]
        is_wrapped = top is not path and len(inside) == 1 and inside[0].is_dir()
        for item in _walk(inside[0] if is_wrapped else top, PurePath(), defaults):
            is_empty &= isinstance(item, Skipped)
            yield item
    if is_empty:
        raise InputError(f"it holds no file of a known format: {', '.join(_FORMATS)}")


def _walk(folder: Place, within: PurePath, defaults: Defaults) -> Iterator[Item]:
    for place in children(folder):
        if cause := _why_skipped(place):
            yield Skipped(str(place), cause)
        elif place.is_dir():
            yield from _walk(place, within / place.name, defaults)
        else:
            yield from _file(place, within / place.name, defaults)


def _why_skipped(place: Place) -> str | None:
    if is_hidden(place):
        return "a hidden or temporary file"
    if place.is_dir():
        if isinstance(place, Path) and place.is_symlink():
            return "a link to another folder"
        return "the frames and images of a saved page" if place.name.endswith("_files") else None
    if suffix_of(place) == ZIP:
        return "a zip is read only if it is named by itself"
    return None if place.is_file() and suffix_of(place) in _FORMATS else "not a known format"


def _file(place: Place, name: PurePath, defaults: Defaults) -> Iterator[Item]:
    suffix, header = suffix_of(place), _header(defaults)
    try:
        if suffix in WEB_ARCHIVES:
            yield from _web_archive(place, defaults)
        elif suffix in TABLES or (CONTENT_TYPES.get(suffix) == TEXT and begins_with_header(place, header)):
            yield from _table(place, header, defaults)
        else:
            page = read_page(place)
            if suffix not in CONTENT_TYPES:
                raise InputError(f"unknown format; expected one of {', '.join((*_FORMATS, ZIP))}")
            stem = name.as_posix()[: name.as_posix().lower().rindex(suffix)]
            yield Record(str(place), None, defaults.site or site_name(stem), None, defaults.time, page)
    except InputError as error:
        yield Problem(str(place), None, str(error))


def _web_archive(place: Place, defaults: Defaults) -> Iterator[Record | Problem]:
    for one in read_captures(place):
        if isinstance(one, Problem):
            yield one
        else:
            site = defaults.site or one.site
            yield Record(str(place), one.number, site, one.url, one.time, one.page, {}, True, one.is_cut_short)


def _header(defaults: Defaults) -> Header:
    def accepts(names: set[str]) -> bool:
        return "text" in names and (bool(defaults.site) or not names.isdisjoint((*_SITES, "url")))

    text = defaults.roles.get("text", "text")
    return Header(accepts, f"`{text}`, and `site` or `url`; --column text=NAME names another", defaults.roles)


def _table(place: Place, header: Header, defaults: Defaults) -> Iterator[Record | Problem]:
    empty = True
    for row in read_rows(place, header):
        empty = False
        try:
            yield row if isinstance(row, Problem) else _record(str(place), row, defaults)
        except InputError as error:
            yield Problem(str(place), row.number if isinstance(row, Row) else None, str(error))
    if empty:
        yield Problem(str(place), None, "the file has no rows")


def _record(source: str, row: Row, defaults: Defaults) -> Record:
    date_column = "date" if "date" in row.values else "timestamp"
    text, site, url, date = row.values.get("text"), row.text(*_SITES), row.text("url"), row.text(date_column)
    if text is None:
        raise InputError("`text` is missing; --column text=NAME names another")
    if not isinstance(text, str):
        raise InputError("`text` must be text")
    if site or defaults.site:
        site = site_name(site or defaults.site or "")
    elif url:
        site = parse_address(url)[0]
    else:
        raise InputError("the row has neither `site` nor `url`")
    time = parse_time(date, defaults.day_first) if date else defaults.time
    columns = row.rest("text", "url", date_column, *_SITES)
    return Record(source, row.number, site, url, time, text_page(text), columns)
