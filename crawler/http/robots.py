"""Reads each origin's robots.txt once, as RFC 9309 has it."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

from protego import Protego

from policytopics.corpus.outcomes import Outcome
from policytopics.crawler import settings
from policytopics.crawler.http.downloader import Query
from policytopics.crawler.replies import FetchError, RecentFailures, Reply
from policytopics.crawler.urls import absolute, host_of

_REDIRECTS = 5
Fetch = Callable[[Query], Awaitable[Reply]]
_AGENT_LINE = re.compile(r"\s*user[ -]?agent\s*[:\s]\s*([\w-]+|[^\s#]*)", re.IGNORECASE)


def parse_robots(text: str) -> Protego:
    """Parse a robots.txt in which a group is ours only if it names our whole product token.

    Protego would also take `policy` for us, and would not take `policytopics/1.0`. So each agent is spelt out for it.
    """
    lines = []
    for line in text.splitlines():
        if agent := _AGENT_LINE.match(line):
            name = agent[1].lower()
            line = f"user-agent: {name if name in ('*', settings.PRODUCT_TOKEN) else 'another'}"
        lines.append(line)
    return Protego.parse("\n".join(lines))


class Robots:
    def __init__(self) -> None:
        self.crawl_delays: dict[str, float] = {}
        self._rules: dict[str, Protego] = {}
        self._failures = RecentFailures()
        self._reading: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def rules(self, url: str, fetch: Fetch) -> Protego:
        parts = urlsplit(url)
        address = f"{parts.scheme}://{parts.netloc}/robots.txt"
        async with self._reading[address]:
            if address not in self._rules:
                with self._failures.shared(address):
                    self._rules[address] = await self._read(address, fetch)
        return self._rules[address]

    async def _read(self, address: str, fetch: Fetch) -> Protego:
        reply = await fetch(Query(address))
        for _ in range(_REDIRECTS):
            if reply.is_redirect and (onward := absolute(reply.url, reply.headers["location"])):
                reply = await fetch(Query(onward))
        if reply.status == 429 or reply.status >= 500:
            detail = f"robots.txt answered HTTP {reply.status}, which disallows everything for now"
            raise FetchError(Outcome.ROBOTS, reply.url, detail, is_transient=True)
        rules = parse_robots(reply.text(settings.ROBOTS_BYTES) if reply.status < 300 else "")
        delay = rules.crawl_delay(settings.PRODUCT_TOKEN) or 0
        if delay > settings.LONGEST_WAIT_SECONDS:
            raise FetchError(Outcome.ROBOTS, reply.url, f"robots.txt asks for {delay:g} s between requests")
        if delay > self.crawl_delays.get(host_of(address), 0):
            self.crawl_delays[host_of(address)] = delay
        return rules
