"""The address of each page. It is the same path under a report's folder and on the server."""

import hashlib
import re
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import urlencode

FRONT = "index.html"
# These two lists are saved a file to a page, so that they can be read to the end without script.
SITE_PAGES, CHANGE_PAGES = "sites-{}.html", "changes-{}.html"
SITES, CHANGES = SITE_PAGES.format(1), CHANGE_PAGES.format(1)
OVERVIEWS = tuple(
    f"{name}.html"
    for name in (
        "practices",
        "flows",
        "categories",
        "topics",
        "themes",
        "trends",
        "families",
        "ambiguity",
        "crawl",
        "definitions",
    )
)
SITE_FOLDER = "sites/"


def _words(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower())[:60].strip("-")


def _code(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()


@lru_cache(maxsize=2048)
def slug(name: str | int) -> str:
    """Return a name that is safe on every file system, and that no other name gives."""
    name = str(name)
    if re.fullmatch(r"[a-z0-9_:-]{1,60}", name):
        return name.replace(":", ".")
    return f"{_words(name)}-{_code(name)[:8]}".lstrip("-")


def page(folder: str, name: str | int) -> str:
    return f"{folder}/{slug(name)}.html"


def themes(year: int | None) -> str:
    """Return the address of the themes since a year or, with None, of the default ones."""
    return "themes.html" if year is None else f"themes/since-{year}.html"


def theme_key(name: str, year: int) -> str:
    """Return the name under which the pages of a theme since that year are found."""
    return f"since-{year} {name}"


def theme_year(path: str) -> int | None:
    """Return the year whose themes a path may belong to."""
    match = re.match(r"(?:themes/|trends/theme-)since-([0-9]{4})\b", path)
    return int(match[1]) if match else None


def trend(kind: str, name: str | int, suffix: str = "html") -> str:
    return f"trends/{kind}-{slug(name)}.{suffix}"


def list_data(name: str) -> str:
    return f"lists/{name}.js"


def site(name: str) -> str:
    code = _code(name)
    return f"{SITE_FOLDER}{code[:2]}/{_words(name)}-{code[2:12]}.html"


def version(name: str, number: int) -> str:
    return site(name).replace(".html", f".version-{number}.html")


def change(name: str, number: int) -> str:
    """Return the address of the change that made this version."""
    return site(name).replace(".html", f".change-{number}.html")


def owner(path: str) -> str:
    """Return the address of the site that a version's or a change's page belongs to."""
    return re.sub(r"\.(version|change)-\d+\.html$", ".html", path)


@dataclass(frozen=True)
class Place:
    """Where a page stands. It is `live` on the server, and `alone` if it is downloaded, with no other to link to."""

    path: str
    live: bool = False
    alone: bool = False

    def to(self, path: str, anchor: str = "", **query: object) -> str:
        """Return a relative link, so that a report can be moved and the server can stand behind a proxy."""
        root = "../" * self.path.count("/")
        return root + path + (f"?{urlencode(query)}" if query else "") + (f"#{anchor}" if anchor else "")
