"""Fetches politely: robots.txt (RFC 9309), Crawl-delay, Retry-After, and a bound on each site's requests."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from urllib.parse import urlsplit

from protego import Protego
from w3lib.html import get_meta_refresh

from policytopics.corpus.outcomes import Outcome
from policytopics.crawler import settings
from policytopics.crawler.http.downloader import Downloader
from policytopics.crawler.patterns import pattern
from policytopics.crawler.replies import FetchError, Reply
from policytopics.crawler.urls import absolute

_REDIRECT = (301, 302, 303, 307, 308)
_REFUSALS = (401, 403, 407, 429, 451)


@dataclass
class _Host:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    last_answer: float = float("-inf")
    crawl_delay: float = 0
    not_before: float = 0


@dataclass
class Hosts:
    """What the sites of one batch share: each host's turn and each origin's rules."""

    downloader: Downloader
    by_name: defaultdict[str, _Host] = field(default_factory=lambda: defaultdict(_Host))
    rules: dict[str, Protego | FetchError] = field(default_factory=dict)
    reading_rules: defaultdict[str, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))

    def of(self, url: str) -> _Host:
        return self.by_name[urlsplit(url).netloc.lower().removeprefix("www.")]


class OutOfBudgetError(FetchError):
    """The site has had all of its requests or all of its time."""


@dataclass
class SiteFetcher:
    """The requests of one site."""

    hosts: Hosts
    site_id: int
    requests_left: int = settings.REQUESTS_PER_SITE
    seconds_left: float = settings.SECONDS_PER_SITE
    # What a browser loads for one page belongs to one view of it, and is not spaced out.
    paced: bool = True

    async def get(self, url: str, conditions: Mapping[str, Mapping[str, str]] | None = None) -> Reply:
        """The page at the end of any redirects. `conditions` gives conditional headers by URL."""
        for _ in range(settings.REDIRECTS + 1):
            headers = (conditions or {}).get(url, {})
            reply = await self.send(url, headers)
            onward = _redirect(reply)
            if onward is None:
                return reply if reply.status == 304 and headers else _successful(reply)
            url = onward
        raise FetchError(Outcome.HTTP_ERROR, url, "too many redirects")

    async def send(self, url: str, headers: Mapping[str, str], body: bytes | None = None) -> Reply:
        """One request that robots.txt allows, repeated once if the server asks for a short wait."""
        if not (await self.rules(url)).can_fetch(url, settings.PRODUCT_TOKEN):
            raise FetchError(Outcome.ROBOTS, url, "robots.txt disallows it")
        reply = await self._request(url, headers, body)
        if reply.status in (429, 503) and "retry-after" in reply.headers:
            return await self._request(url, headers, body)
        return reply

    async def rules(self, url: str) -> Protego:
        parts = urlsplit(url)
        origin = f"{parts.scheme}://{parts.netloc}"
        async with self.hosts.reading_rules[origin]:
            if origin not in self.hosts.rules:
                try:
                    self.hosts.rules[origin] = await self._read_rules(origin)
                except OutOfBudgetError:
                    raise
                except FetchError as error:
                    self.hosts.rules[origin] = FetchError(error.outcome, error.url, error.detail)
        rules = self.hosts.rules[origin]
        if isinstance(rules, FetchError):
            raise FetchError(rules.outcome, rules.url, rules.detail)
        return rules

    async def _read_rules(self, origin: str) -> Protego:
        url = f"{origin}/robots.txt"
        for _ in range(6):
            reply = await self._request(url, {})
            if reply.status not in _REDIRECT or (onward := absolute(url, reply.headers.get("location", ""))) is None:
                break
            url = onward
        if reply.status == 429 or reply.status >= 500:
            raise FetchError(
                Outcome.ROBOTS, url, f"robots.txt answered HTTP {reply.status}, which disallows everything"
            )
        text = reply.text(settings.ROBOTS_BYTES) if reply.status < 300 else ""
        rules = Protego.parse(text)
        delay = rules.crawl_delay(settings.PRODUCT_TOKEN) or 0
        if delay > settings.LONGEST_WAIT_SECONDS:
            raise FetchError(Outcome.ROBOTS, url, f"robots.txt asks for {delay:g} s between requests")
        host = self.hosts.of(origin)
        host.crawl_delay = max(host.crawl_delay, delay)
        return rules

    async def _request(self, url: str, headers: Mapping[str, str], body: bytes | None = None) -> Reply:
        if self.seconds_left <= 0:
            raise OutOfBudgetError(Outcome.TIMEOUT, url, f"the site took over {settings.SECONDS_PER_SITE} s")
        if self.requests_left <= 0:
            raise OutOfBudgetError(Outcome.TOO_LARGE, url, "the site took more requests than the limit")
        self.requests_left -= 1
        host, downloader = self.hosts.of(url), self.hosts.downloader
        async with host.turn:
            delay = max(downloader.settings.delay, host.crawl_delay) if self.paced else 0
            wait = max(host.last_answer + delay, host.not_before) - time.monotonic()
            if wait > max(settings.LONGEST_WAIT_SECONDS, delay):
                raise FetchError(Outcome.BLOCKED, url, f"the server asks to be left alone for {wait:.0f} s")
            if wait > 0:
                await asyncio.sleep(wait)
            started = time.monotonic()
            try:
                reply = await downloader.request(url, self.site_id, headers, body)
            finally:
                self.seconds_left -= time.monotonic() - started
            host.last_answer = time.monotonic()
            if reply.status in (429, 503):
                host.not_before = host.last_answer + _retry_after(reply)
        return reply


def _retry_after(reply: Reply) -> float:
    value = reply.headers.get("retry-after", "").strip()
    if value.isdecimal():
        return float(value)
    date = parsedate_tz(value)
    return mktime_tz(date) - time.time() if date and date[0] <= 9999 else 0


def _redirect(reply: Reply) -> str | None:
    if reply.status in _REDIRECT and "location" in reply.headers:
        if (onward := absolute(reply.url, reply.headers["location"])) is None:
            raise FetchError(Outcome.HTTP_ERROR, reply.url, "it redirects to an address that is not HTTP or HTTPS")
        return onward
    if reply.status == 200 and len(reply.page.body) < 5000:
        try:
            seconds, target = get_meta_refresh(reply.text(), reply.url)
        except ValueError:
            return None
        if seconds is not None and seconds <= 5 and (onward := absolute(reply.url, target or "")) != reply.url:
            return onward
    return None


def _successful(reply: Reply) -> Reply:
    if 200 <= reply.status < 300:
        return reply
    challenge = reply.status == 503 and pattern("blocked").search(reply.text(20_000).lower())
    outcome = Outcome.BLOCKED if reply.status in _REFUSALS or challenge else Outcome.HTTP_ERROR
    raise FetchError(outcome, reply.url, f"HTTP {reply.status}", reply.status)
