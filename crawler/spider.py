"""The Scrapy spider, and the process that runs one batch with it.

The process reads a pickled `CrawlBatch` from standard input and writes a pickled `Attempt` for each site. Scrapy's
caches never shrink, so each batch has a process of its own.
"""

import asyncio
import os
import pickle
import sys
import time
from asyncio.sslproto import SSLProtocol
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from typing import IO, Any

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess

from policytopics.corpus.compression import ACCEPTED_ENCODINGS
from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.runtime import follow_parent
from policytopics.corpus.store import CrawlScratch, now
from policytopics.crawler.attempts import Attempt, CrawlBatch
from policytopics.crawler.http import Browser, Downloader, GuardedHandler, Hosts, SiteFetcher, tls_context
from policytopics.crawler.reading import PageReader
from policytopics.crawler.settings import CrawlSettings
from policytopics.crawler.visit import Visit

_GRACE_SECONDS = 30
_OPEN_FILES = 8192
_TLS_BUFFER_BYTES = 32 * 1024


def scrapy_settings(settings: CrawlSettings) -> dict[str, Any]:
    middleware = "scrapy.downloadermiddlewares"
    return {
        "POLICYTOPICS": settings,
        "TWISTED_REACTOR_ENABLED": False,
        "USER_AGENT": settings.user_agent,
        "DEFAULT_REQUEST_HEADERS": {
            "Accept": "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8",
            "Accept-Language": "en-US,en;q=0.9",
            "Accept-Encoding": ACCEPTED_ENCODINGS,
        },
        # Redirects, retries and robots.txt are left to `SiteFetcher`, which checks every step.
        "DOWNLOADER_MIDDLEWARES_BASE": {
            f"{middleware}.defaultheaders.DefaultHeadersMiddleware": 400,
            f"{middleware}.useragent.UserAgentMiddleware": 500,
            f"{middleware}.cookies.CookiesMiddleware": 700,
        },
        "DOWNLOAD_HANDLERS": dict.fromkeys(("data", "file", "ftp", "s3"))
        | dict.fromkeys(("http", "https"), GuardedHandler),
        # Two of the extensions would listen on ports.
        "EXTENSIONS_BASE": {},
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        # The spider and `Hosts` set these limits themselves.
        "CONCURRENT_REQUESTS": 0,
        "CONCURRENT_REQUESTS_PER_DOMAIN": settings.most_sites,
        "LOG_LEVEL": "ERROR",
    }


class PolicySpider(Spider):
    name = "policies"
    batch: CrawlBatch
    results: IO[bytes]

    async def start(self) -> AsyncIterator[Any]:
        """Visit a bounded number of sites at a time. Scrapy would queue every request that this yielded at once."""
        assert self.crawler.engine is not None
        settings, deadline = self.batch.settings, self.batch.deadline
        hosts = Hosts(
            Downloader(self.crawler.engine), settings, CrawlScratch(self.batch.scratch), self.batch.host_waits
        )
        browser = Browser(settings)
        with suppress(TimeoutError):
            async with asyncio.timeout(deadline and deadline + _GRACE_SECONDS - time.time()):
                await self._visit_all(hosts, browser)
        await browser.close()
        self._hand_back(None)
        return
        yield

    async def _visit_all(self, hosts: Hosts, browser: Browser) -> None:
        """Visit the sites. One that stalls gives up its slot, so that hosts which hang do not hold up the others."""
        settings, deadline = self.batch.settings, self.batch.deadline
        slots, room = asyncio.Semaphore(settings.concurrency), asyncio.Semaphore(settings.most_sites)
        parsing = asyncio.Lock()

        async def free_slot(fetcher: SiteFetcher) -> None:
            await fetcher.stalled.wait()
            slots.release()

        async def visit(fetcher: SiteFetcher) -> None:
            self._hand_back(await _attempt(fetcher, PageReader(fetcher, browser, parsing, self.batch.language)))
            fetcher.stalled.set()
            room.release()

        async with asyncio.TaskGroup() as tasks:
            for site in self.batch.sites:
                await room.acquire()
                await slots.acquire()
                if deadline and time.time() > deadline:
                    return
                fetcher = SiteFetcher(hosts, site)
                tasks.create_task(visit(fetcher))
                tasks.create_task(free_slot(fetcher))

    def _hand_back(self, attempt: Attempt | None) -> None:
        pickle.dump(attempt, self.results)
        self.results.flush()


async def _attempt(fetcher: SiteFetcher, reader: PageReader) -> Attempt:
    site = fetcher.site
    try:
        return replace(await Visit(site, reader).run(), host_waits=fetcher.host_waits)
    except Exception as error:  # No one site's pages may cost the rest of the batch.
        return Attempt(site.id, now(), Outcome.UNREADABLE, site.home_url, f"{type(error).__name__}: {error}")


def _allow_many_sockets() -> None:
    """Raise the limit on open files, which is 256 on a Mac."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (_OPEN_FILES if hard < 0 else min(_OPEN_FILES, hard), hard))


def main() -> None:
    follow_parent(os.getppid())
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    batch = pickle.load(sys.stdin.buffer)
    _allow_many_sockets()
    # asyncio would give each of hundreds of connections 256 KiB, and has no setting for it.
    SSLProtocol.max_size = _TLS_BUFFER_BYTES
    # Scrapy would take a handler that cannot start for a scheme that it does not know, and fail every site.
    tls_context()
    process = AsyncCrawlerProcess(scrapy_settings(batch.settings))
    process.crawl(PolicySpider, batch=batch, results=results)
    process.start(install_signal_handlers=False)


if __name__ == "__main__":
    main()
