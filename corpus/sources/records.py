"""Reads whatever `import` is given as one stream of records."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from w3lib.encoding import html_body_declared_encoding

from policytopics.corpus.document import HTML, MARKDOWN, PDF, TEXT, Page
from policytopics.corpus.errors import InputError
from policytopics.corpus.extraction import text_page
from policytopics.corpus.site_names import without_login
from policytopics.corpus.sources.dates import parse_time
from policytopics.corpus.sources.encodings import is_utf_8, require_western, text_pieces
from policytopics.corpus.sources.files import ZIP, Place, as_folder, children, is_hidden, read_bytes, suffix_of
from policytopics.corpus.sources.identity import Origin
from policytopics.corpus.sources.opp115 import is_opp115, read_opp115
from policytopics.corpus.sources.problems import Problem, Skipped
from policytopics.corpus.sources.tables import TABLES, Header, Row, begins_with_header, is_missing, read_rows
from policytopics.corpus.sources.web_archives import WEB_ARCHIVES, Capture, read_captures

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
    """A text to import. One that `is_archived` comes from a web archive, and is kept only if it is a policy."""

    source: str
    row: int | None
    origin: Origin
    url: str | None
    time: str | None
    page: Page
    columns: Mapping[str, str] = field(default_factory=dict)
    is_archived: bool = False
    is_cut_short: bool = False


@dataclass(frozen=True)
class Defaults:
    """What to assume where a file does not say. `roles` names the columns of tables that have other headers."""

    site: Origin | None = None
    time: str | None = None
    day_first: bool | None = None
    roles: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None


Item = Record | Problem | Skipped


def read_records(path: Path, defaults: Defaults) -> Iterator[Item]:
    try:
        if is_opp115(path):
            for policy in read_opp115(path, annotations=False):
                yield Record(str(path), None, Origin((policy.site,)), None, defaults.time, policy.page)
        elif path.is_dir() or suffix_of(path) == ZIP:
            yield from _folder(path, defaults)
        else:
            yield from _file(path, path.resolve().parent, PurePath(), defaults)
    except InputError as error:
        yield Problem(str(path), None, str(error))


def read_page(place: Place, encoding: str | None = None) -> Page:
    """Read a document. `encoding` is that of text which is not Unicode and does not declare its own."""
    body, content_type = read_bytes(place), CONTENT_TYPES.get(suffix_of(place), "")
    is_text = content_type in (HTML, MARKDOWN, TEXT) and not body.startswith(b"%PDF-")
    # A page that was saved in another encoding often goes on declaring UTF-8.
    if is_text and html_body_declared_encoding(body) in (None, "utf-8"):
        if encoding and (decoded := "".join(text_pieces(place, encoding)).encode()) != body:
            return Page(decoded, f"{content_type}; charset=utf-8")
        if not is_utf_8(body) and b"\0" not in body:
            require_western(place)
    return Page(body, content_type)


def _folder(path: Path, defaults: Defaults) -> Iterator[Item]:
    """Yield the records of a folder or a zip. A zip gives the same sites as the folder that was zipped."""
    is_empty = True
    with as_folder(path) as top:
        inside = [place for place in top.iterdir() if not is_hidden(place)]
        is_wrapped = top is not path and len(inside) == 1 and inside[0].is_dir()
        unpacked = path.resolve() if top is path else path.resolve().with_suffix("")
        folder, root = (inside[0], unpacked / inside[0].name) if is_wrapped else (top, unpacked)
        for item in _walk(folder, root, PurePath(), defaults):
            is_empty &= isinstance(item, Skipped)
            yield item
    if is_empty:
        raise InputError(f"it holds no file of a known format: {', '.join(_FORMATS)}")


def _walk(folder: Place, root: PurePath, within: PurePath, defaults: Defaults) -> Iterator[Item]:
    for place in children(folder):
        if cause := _why_skipped(place):
            yield Skipped(str(place), cause)
        elif place.is_dir():
            yield from _walk(place, root, within / place.name, defaults)
        else:
            yield from _file(place, root, within, defaults)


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


def _file(place: Place, root: PurePath, within: PurePath, defaults: Defaults) -> Iterator[Item]:
    """Yield a file's records. `within` leads to it from `root`, the folder that was given or that of a single file."""
    suffix, header = suffix_of(place), _header(defaults)
    try:
        if suffix in WEB_ARCHIVES:
            for capture in read_captures(place):
                yield capture if isinstance(capture, Problem) else _archived_record(str(place), capture, defaults)
        elif suffix in TABLES or (
            CONTENT_TYPES.get(suffix) == TEXT and begins_with_header(place, header, defaults.encoding)
        ):
            yield from _table(place, header, defaults)
        else:
            page = read_page(place, defaults.encoding)
            if suffix not in CONTENT_TYPES:
                raise InputError(f"unknown format; expected one of {', '.join((*_FORMATS, ZIP))}")
            name = within / place.name[: place.name.lower().rindex(suffix)]
            origin = defaults.site or Origin.of_file(name.as_posix(), root)
            yield Record(str(place), None, origin, None, defaults.time, page)
    except InputError as error:
        yield Problem(str(place), None, str(error))


def _archived_record(source: str, capture: Capture, defaults: Defaults) -> Record:
    origin = _page_origin(capture.url, defaults)
    record = Record(source, capture.number, origin, capture.url, capture.time, capture.page)
    return replace(record, is_archived=True, is_cut_short=capture.is_cut_short)


def _page_origin(url: str, defaults: Defaults) -> Origin:
    """Return an archived page's origin. With `--site` it is that site's, and a further policy is named after it."""
    origin = Origin.of_url(url) if url else Origin(("",))
    if defaults.site is None:
        return origin
    site = defaults.site.names[0]
    return Origin(tuple(site + name.removeprefix(origin.names[0]) for name in origin.names), origin.location)


def _header(defaults: Defaults) -> Header:
    def accepts(names: set[str]) -> bool:
        return "text" in names and (bool(defaults.site) or not names.isdisjoint((*_SITES, "url")))

    text = defaults.roles.get("text", "text")
    return Header(accepts, f"`{text}`, and `site` or `url`; --column text=NAME names another", defaults.roles)


def _table(place: Place, header: Header, defaults: Defaults) -> Iterator[Record | Problem]:
    records = read_rows(place, header, lambda row: _record(str(place), row, defaults), defaults.encoding)
    yield next(records, Problem(str(place), None, "the file has no rows"))
    yield from records


def _record(source: str, row: Row, defaults: Defaults) -> Record:
    date_column = "date" if "date" in row.values else "timestamp"
    text, site, url, date = row.values.get("text"), row.known(*_SITES), row.known("url"), row.known(date_column)
    if text is None:
        raise InputError("`text` is missing; --column text=NAME names another")
    if not isinstance(text, str):
        raise InputError("`text` must be text")
    url = url and without_login(url)
    origin = Origin.of_name(site) if site else defaults.site or (url and Origin.of_url(url))
    if not origin:
        raise InputError("the row has neither `site` nor `url`")
    time = parse_time(date, defaults.day_first) if date else defaults.time
    columns = row.rest("text", "url", date_column, *_SITES)
    return Record(source, row.number, origin, url, time, text_page("" if is_missing(text) else text), columns)
