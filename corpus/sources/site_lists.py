"""Reads site lists: bare domains or URLs, Tranco's `rank,domain`, CrUX's `origin,rank`, or a table with a header."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from urllib.parse import urlsplit

from policytopics.corpus.errors import InputError
from policytopics.corpus.site_names import is_url, owner_words, parse_address, site_name, split_address
from policytopics.corpus.sources.problems import Problem
from policytopics.corpus.sources.tables import Header, Row, checked_roles, parse_row, read_rows
from policytopics.corpus.store import ListedSite

ADDRESS_COLUMNS = (
    "url",
    "domain",
    "website",
    "homepage",
    "home_page",
    "host",
    "hostname",
    "domains",
    "urls",
    "websites",
)
NAME_COLUMNS = ("site", "sites")
_POLICIES = ("policy_url", "privacy_policy_url", "privacy_url", "policy")
_KNOWN = (*ADDRESS_COLUMNS, *NAME_COLUMNS, *_POLICIES)
# The address in a CrUX list. Beside another address it is one of the user's own columns, such as a country.
_CRUX = "origin"
_ROLES = ("url", "site", "policy_url")
_POLICY_PATH = re.compile(r"priva|datenschutz|confidentialit|data-protection", re.IGNORECASE)
_COMMENT = re.compile(r"\s+#.*")


def read_site_list(path: Path, columns: Mapping[str, str] | None = None) -> Iterator[ListedSite | Problem]:
    if not path.exists():
        raise InputError(f"{path}: no such file; a site list is a file with a domain or a URL on each line")
    header = Header(lambda names: not names.isdisjoint((*_KNOWN, _CRUX)), roles=checked_roles(columns, _ROLES))
    yield from read_rows(path, header, _site)


def listed_sites(addresses: Iterable[str]) -> Iterator[ListedSite | Problem]:
    for number, address in enumerate(addresses, 1):
        yield parse_row("sites", Row(number, {"url": address}), _site)


def _guess_columns(row: Row) -> Row:
    if _CRUX in row.values:
        return Row(row.number, {"url" if name == _CRUX else name: value for name, value in row.values.items()})
    if not all(map(str.isdigit, row.values)):
        raise InputError("the row has no `site`, `domain` or `url`")
    cells = _COMMENT.sub("", "\t".join(row.values.values())).split()
    values = {"rank": cells.pop(0)} if len(cells) > 1 and cells[0].isdigit() else {}
    if len(cells) == 2 and is_url(cells[1]):
        values["policy_url"] = cells.pop()
    if len(cells) != 1:
        raise InputError(f"{' '.join(cells)[:80]!r} is not one domain or URL; more columns need a header row")
    return Row(row.number, {**values, "url": cells[0]})


def _site(row: Row) -> ListedSite:
    if row.values.keys().isdisjoint(_KNOWN):
        row = _guess_columns(row)
    name, address, policy = row.known(*NAME_COLUMNS), row.known(*ADDRESS_COLUMNS), row.known(*_POLICIES)
    if not address:
        name, address = None, name
    site, url = parse_address(_COMMENT.sub("", address or policy or ""))
    named_after = None if name else url
    if name:
        site = site_name(name)
        host, location = split_address(site) or (site, "")
        site = site if owner_words(location) else host
    if not address or (not policy and _POLICY_PATH.search(url.split("/", 3)[3])):
        parts = urlsplit(url)
        policy, url = url, f"{parts.scheme}://{parts.netloc}/"
    if policy and policy.startswith("/"):
        policy = "/".join(url.split("/")[:3]) + policy
    policy_url = parse_address(policy)[1] if policy else None
    return listed_site(site, url, policy_url, row.rest(*_KNOWN), named_after, row.number)


def listed_site(
    name: str,
    home_url: str,
    policy_url: str | None,
    columns: Mapping[str, str],
    address: str | None = None,
    row: int | None = None,
) -> ListedSite:
    host = (policy_url or home_url).split("/")[2].removeprefix("www.")
    return ListedSite(name, home_url, host, policy_url, columns, address, row)
