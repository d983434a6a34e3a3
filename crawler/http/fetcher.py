"""Fetches one site's pages politely: by robots.txt, in turn, with one retry, and within the site's limits."""

import asyncio
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from email.utils import mktime_tz, parsedate_tz
from typing import Self

from protego import Protego

from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.store import DueSite
from policytopics.crawler import settings
from policytopics.crawler.http.challenges import is_challenge
from policytopics.crawler.http.downloader import Query
from policytopics.crawler.http.handler import CUT_SHORT
from policytopics.crawler.http.hosts import Hosts
from policytopics.crawler.replies import FetchError, OutOfBudgetError, Reply
from policytopics.crawler.urls import absolute, host_of

_REFUSALS = (401, 403, 429, 451)
_PASSING = (408, 429, 500, 502, 503, 504)
# A small page that refreshes this soon is only a redirect.
_REFRESH_SECONDS, _REFRESH_BYTES = 5, 5000
_BACKOFF_DELAYS = 5


@dataclass
class SiteFetcher:
    """The requests of one site. `stalled` is set once any of them has taken long.

    `host_waits` has the time until which each host has asked for a wait that is too long for this crawl.
    """

    hosts: Hosts
    site: DueSite
    requests_left: int = settings.REQUESTS_PER_SITE
    seconds_left: float = settings.SECONDS_PER_SITE
    stalled: asyncio.Event = field(default_factory=asyncio.Event)
    host_waits: dict[str, float] = field(default_factory=dict)
    _is_hurried: bool = False
    _is_paced: bool = True
    _asked: set[str] = field(default_factory=set)

    def for_browser(self) -> Self:
        """Return a fetcher that does not space out its requests, since they all belong to one view of a page."""
        return replace(self, requests_left=settings.BROWSER_REQUESTS, seconds_left=float("inf"), _is_paced=False)

    @contextmanager
    def hurried(self) -> Iterator[None]:
        """Wait only briefly for the answers inside."""
        self._is_hurried = True
        try:
            yield
        finally:
            self._is_hurried = False

    async def get(self, url: str, conditions: Mapping[str, Mapping[str, str]] | None = None) -> Reply:
        """Return the page at the end of any redirects. `conditions` gives conditional headers by URL."""
        for _ in range(settings.REDIRECTS + 1):
            headers = (conditions or {}).get(url, {})
            reply = await self.send(Query(url, headers))
            onward = _redirect(reply)
            if onward is None:
                return reply if reply.status == 304 and headers else _successful(reply)
            url = onward
        raise FetchError(Outcome.HTTP_ERROR, url, "too many redirects")

    async def send(self, query: Query) -> Reply:
        """Make one request, if robots.txt allows it."""
        if not (await self.rules(query.url)).can_fetch(query.url, settings.PRODUCT_TOKEN):
            raise FetchError(Outcome.ROBOTS, query.url, "robots.txt disallows it")
        reply = await self._with_retry(query)
        if is_challenge(reply):
            raise FetchError(Outcome.BLOCKED, query.url, "a challenge page")
        return reply

    async def rules(self, url: str) -> Protego:
        return await self.hosts.robots.rules(url, self._with_retry)

    async def _with_retry(self, query: Query) -> Reply:
        if not self._is_paced:
            return await self._download(query)
        # A site that asks for an address again has been sent back with a cookie, and needs an answer of its own.
        may_reuse = query.url not in self._asked
        self._asked.add(query.url)
        timer = asyncio.get_running_loop().call_later(settings.STALL_SECONDS + self._delay, self.stalled.set)
        try:
            reply = await self._in_turn(query, may_reuse)
            if reply.status not in _PASSING or is_challenge(reply):
                return reply
        except FetchError as error:
            if error.detail != CUT_SHORT:
                raise
        finally:
            timer.cancel()
        self.stalled.set()
        self.hosts.failures.forget(query.url)
        return await self._in_turn(query, may_reuse)

    async def _in_turn(self, query: Query, may_reuse: bool) -> Reply:
        if may_reuse and (reply := self.hosts.shared_reply(query)):
            return reply
        is_shared = host_of(query.url) != host_of(self.site.home_url)
        async with self.hosts.turn(query.url) as turn:
            if may_reuse and (reply := self.hosts.shared_reply(query)):
                return reply
            with self.hosts.failures.shared(query.url) if is_shared and may_reuse else nullcontext():
                turn.pause = 0
                reply = await self._download(query)
            if reply.status in _PASSING:
                asked = min(_retry_after(reply), settings.LONGEST_RETRY_AFTER_SECONDS)
                turn.pause = asked or max(1, min(_BACKOFF_DELAYS * self._delay, 30))
                if asked > settings.LONGEST_WAIT_SECONDS:
                    self.host_waits[host_of(query.url)] = time.time() + asked
            if is_shared:
                self.hosts.share(query, reply)
            return reply

    async def _download(self, query: Query) -> Reply:
        if self.seconds_left <= 0:
            raise OutOfBudgetError(Outcome.TIMEOUT, query.url, f"the site took over {settings.SECONDS_PER_SITE} s")
        if self.requests_left <= 0:
            raise OutOfBudgetError(Outcome.TOO_LARGE, query.url, "the site took more requests than the limit")
        self.requests_left -= 1
        seconds = min(self.hosts.settings.timeout, settings.HURRIED_SECONDS if self._is_hurried else float("inf"))
        started = time.monotonic()
        try:
            return await self.hosts.downloader.request(query, self.site.id, seconds)
        finally:
            self.seconds_left -= time.monotonic() - started

    @property
    def _delay(self) -> float:
        return self.hosts.settings.delay


def _retry_after(reply: Reply) -> float:
    value = reply.headers.get("retry-after", "").strip()
    if value.isdecimal():
        return float(value)
    date = parsedate_tz(value)
    return max(0, mktime_tz(date) - time.time()) if date and date[0] <= 9999 else 0


def _redirect(reply: Reply) -> str | None:
    if reply.is_redirect:
        if (onward := absolute(reply.url, reply.headers["location"])) is None:
            raise FetchError(Outcome.HTTP_ERROR, reply.url, "it redirects to an address that is not HTTP or HTTPS")
        return onward
    if reply.status == 200 and len(reply.page.body) < _REFRESH_BYTES and (refresh := reply.refresh()):
        return refresh.url if refresh.seconds <= _REFRESH_SECONDS else None
    return None


def _successful(reply: Reply) -> Reply:
    if 200 <= reply.status < 300:
        return reply
    outcome = Outcome.BLOCKED if reply.status in _REFUSALS else Outcome.HTTP_ERROR
    raise FetchError(outcome, reply.url, f"HTTP {reply.status}", reply.status, is_transient=reply.status in _PASSING)
