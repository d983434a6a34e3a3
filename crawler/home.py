"""Reaches a site's home page, at whichever of its addresses shows one."""

from collections.abc import AsyncIterator
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from policytopics.corpus.extraction import Notice
from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.site_names import is_ip_address
from policytopics.crawler.discovery import Candidate, PolicyLink, notice_error, policy_links
from policytopics.crawler.http import BAD_CERTIFICATE, NO_CONNECTION
from policytopics.crawler.patterns import pattern
from policytopics.crawler.reading import PageReader
from policytopics.crawler.replies import FetchError, Reply
from policytopics.crawler.urls import host_of

# After these failures another address is tried. Of several, the earliest here says most.
_TELLING = (
    *(Outcome.PARKED, Outcome.BLOCKED, Outcome.ROBOTS, Outcome.HTTP_ERROR, Outcome.TIMEOUT, Outcome.TLS),
    *(Outcome.CONNECTION, Outcome.PRIVATE_ADDRESS, Outcome.DNS),
)
_LEAST_LINKS = 2


@dataclass(frozen=True)
class Home:
    """A home page, which `is_bare` with hardly a link. It keeps no tree, since hundreds of visits wait at a time."""

    reply: Reply
    title: str
    links: list[PolicyLink]
    is_bare: bool

    @classmethod
    def of(cls, page: Candidate) -> Self:
        is_bare = len(page.root.findall(".//a[@href]")) < _LEAST_LINKS
        return cls(page.replies[0], page.title, policy_links(page.root, page.url), is_bare)

    @property
    def url(self) -> str:
        return self.reply.url

    def page(self) -> Candidate:
        return Candidate.of(self.reply)

    def is_shown_by(self, page: Candidate) -> bool:
        """Whether a page is this one. Some sites answer any address with their home page."""
        return page.url == self.url or (page.title == self.title and page.document == self.page().document)


def is_home_address(url: str, site_url: str) -> bool:
    parts = urlsplit(url)
    is_top = parts.path in ("/", "", "/index.html", "/home") or pattern("language_path").match(parts.path.lower())
    return bool(is_top) and host_of(url) == host_of(site_url) and "=" not in parts.query


async def home_pages(url: str, reader: PageReader) -> AsyncIterator[Home]:
    """Yield the page at `url`, then that with or without `www.`, by plain HTTP where HTTPS fails. Raise if all fail."""
    waiting = _host_variants(url)
    reached: set[str] = set()
    failures: list[FetchError] = []
    while waiting:
        address = waiting.pop(0)
        has_hung = any(error.outcome is Outcome.TIMEOUT for error in failures)
        try:
            with reader.fetcher.hurried() if has_hung or reached else nullcontext():
                home = await _home(address, reader)
        except FetchError as error:
            failures.append(error.copy())
            if not _may_work_elsewhere(error):
                break
            if address.startswith("https:") and _may_work_without_tls(error):
                waiting.append(address.replace("https:", "http:", 1))
            continue
        if home.url not in reached:
            reached.add(home.url)
            yield home
    if not reached:
        raise min(failures, key=_rank)


async def _home(url: str, reader: PageReader) -> Home:
    page = await reader.get(url)
    if page.is_parked(url):
        raise notice_error(Notice.PARKED, page.url)
    return Home.of(page)


def _host_variants(url: str) -> list[str]:
    parts = urlsplit(url)
    if "." not in (parts.hostname or "") or is_ip_address(parts.hostname or ""):
        return [url]
    other = parts.netloc[4:] if parts.netloc.startswith("www.") else f"www.{parts.netloc}"
    return [url, parts._replace(netloc=other).geturl()]


def _may_work_elsewhere(error: FetchError) -> bool:
    """Whether to try another address. A site that says no, in robots.txt or by a challenge, is taken at its word."""
    if error.outcome is Outcome.BLOCKED:
        return error.status in (401, 403)
    if error.outcome is Outcome.ROBOTS:
        return error.is_transient
    return error.outcome in _TELLING


def _may_work_without_tls(error: FetchError) -> bool:
    is_unreached = error.outcome in (Outcome.TLS, Outcome.CONNECTION) or error.detail == NO_CONNECTION
    return is_unreached or error.outcome is Outcome.PARKED or error.status == 404


def _rank(error: FetchError) -> tuple[bool, int]:
    """Return a failure's rank. A bad certificate is told before the errors of plain HTTP at its port."""
    order = _TELLING.index(error.outcome) if error.outcome in _TELLING else -1
    return error.detail != BAD_CERTIFICATE and error.outcome is not Outcome.PARKED, order
