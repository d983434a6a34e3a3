"""What the sites of a crawl share: each host's turn, and the answers of hosts that several sites link to."""

import asyncio
import pickle
import time
import zlib
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.store import CrawlScratch
from policytopics.crawler.http.downloader import Downloader, Query
from policytopics.crawler.http.robots import Robots
from policytopics.crawler.replies import FetchError, RecentFailures, Reply
from policytopics.crawler.settings import LONGEST_WAIT_SECONDS, CrawlSettings
from policytopics.crawler.urls import host_of

_POLL_SECONDS = 0.05
_SHARED_BYTES = 4 * 1024 * 1024


@dataclass
class Turn:
    """A turn at a host. Once it has made a request, its holder sets `pause`: the host's least time of rest."""

    pause: float | None = None


@dataclass
class Hosts:
    downloader: Downloader
    settings: CrawlSettings
    scratch: CrawlScratch
    waits: Mapping[str, float]
    robots: Robots = field(default_factory=Robots)
    failures: RecentFailures = field(default_factory=RecentFailures)
    _queues: defaultdict[str, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))

    @asynccontextmanager
    async def turn(self, url: str) -> AsyncIterator[Turn]:
        """Wait for a host's turn: one request at a time and a delay apart, whichever process makes it."""
        host, turn = host_of(url), Turn()
        if (seconds := self.waits.get(host, 0) - time.time()) > 0:
            raise _asked_to_wait(url, seconds)
        async with self._queues[host]:
            delay = max(self.settings.delay, self.robots.crawl_delays.get(host, 0))
            # A turn has a lookup and a request, and each may take the whole timeout.
            while wait := self.scratch.take_turn(host, delay, lease=2 * self.settings.timeout):
                if not wait.is_asking and wait.seconds > max(LONGEST_WAIT_SECONDS, delay):
                    raise _asked_to_wait(url, wait.seconds)
                await asyncio.sleep(_POLL_SECONDS if wait.is_asking else wait.seconds)
            try:
                yield turn
            finally:
                self.scratch.end_turn(host, turn.pause)

    def shared_reply(self, query: Query) -> Reply | None:
        """Return what another site was answered.

        The whole page will do for a request that would take "not modified".
        """
        for key in dict.fromkeys((query.url, _key(query))):
            if packed := self.scratch.answer(key):
                self.scratch.keep_answer(key, packed)
                reply: Reply = pickle.loads(zlib.decompress(packed))
                return reply
        return None

    def share(self, query: Query, reply: Reply) -> None:
        is_lasting = reply.status < 400 or reply.status in (404, 410)
        if is_lasting and len(reply.page.body) <= _SHARED_BYTES:
            key = _key(query) if reply.status == 304 else query.url
            self.scratch.keep_answer(key, zlib.compress(pickle.dumps(replace(reply)), 1))


def _asked_to_wait(url: str, seconds: float) -> FetchError:
    until = datetime.fromtimestamp(time.time() + seconds, UTC)
    detail = f"the server asks to be left alone until {until:%Y-%m-%d %H:%M} UTC"
    return FetchError(Outcome.BLOCKED, url, detail, is_transient=True)


def _key(query: Query) -> str:
    return " ".join([query.url, *query.headers.values()])
