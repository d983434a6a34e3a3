"""The Scrapy spider, and the process that runs one batch with it.

The process reads a pickled `CrawlBatch` from standard input and writes a pickled `Attempt` for each site. Scrapy's
reactor cannot be restarted and its caches never shrink, so each batch has a process of its own.
"""

import asyncio
import os
import pickle
import sys
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from typing import IO, Any

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess

from policytopics.corpus import limits
from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.runtime import follow_parent
from policytopics.corpus.store import DueSite, now
from policytopics.crawler.attempts import Attempt, CrawlBatch
from policytopics.crawler.http import Browser, Downloader, Hosts, SiteFetcher
from policytopics.crawler.settings import CrawlSettings
from policytopics.crawler.visit import Visit

_GRACE_SECONDS = 30


def scrapy_settings(settings: CrawlSettings) -> dict[str, Any]:
    middleware = "scrapy.downloadermiddlewares"
    return {
        "POLICYTOPICS": settings,
        "USER_AGENT": settings.user_agent,
        "DEFAULT_REQUEST_HEADERS": {
            "Accept": "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8",
            "Accept-Language": "en-US,en;q=0.9",
            # Scrapy would keep an idle socket for every host that it has visited.
            "Connection": "close",
        },
        # Redirects, retries and robots.txt are left to `http.politeness`, which checks every step.
        "DOWNLOADER_MIDDLEWARES_BASE": {
            f"{middleware}.downloadtimeout.DownloadTimeoutMiddleware": 350,
            f"{middleware}.defaultheaders.DefaultHeadersMiddleware": 400,
            f"{middleware}.useragent.UserAgentMiddleware": 500,
            f"{middleware}.httpcompression.HttpCompressionMiddleware": 590,
            f"{middleware}.cookies.CookiesMiddleware": 700,
        },
        "DOWNLOAD_HANDLERS": dict.fromkeys(("data", "file", "ftp", "s3")),
        # Two of the extensions would listen on ports.
        "EXTENSIONS_BASE": {},
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "TWISTED_DNS_RESOLVER": "policytopics.crawler.http.addresses.GuardedResolver",
        "DNS_TIMEOUT": settings.timeout,
        "REACTOR_THREADPOOL_MAXSIZE": 32,
        "CONCURRENT_REQUESTS": 2 * settings.concurrency,
        "CONCURRENT_REQUESTS_PER_DOMAIN": settings.concurrency,
        "DOWNLOAD_TIMEOUT": settings.timeout,
        "DOWNLOAD_MAXSIZE": limits.PAGE_BYTES,
        "DOWNLOAD_WARNSIZE": limits.PAGE_BYTES,
        "DOWNLOAD_VERIFY_CERTIFICATES": True,
        "LOG_LEVEL": "ERROR",
    }


class PolicySpider(Spider):
    name = "policies"
    batch: CrawlBatch
    results: IO[bytes]

    async def start(self) -> AsyncIterator[Any]:
        """Visit a bounded number of sites at a time. Scrapy would queue every request that this yielded at once."""
        assert self.crawler.engine is not None
        hosts, browser = Hosts(Downloader(self.crawler.engine, self.batch.settings)), Browser(self.batch.settings)
        sites, deadline = iter(self.batch.sites), self.batch.deadline
        with suppress(TimeoutError):
            async with asyncio.timeout(deadline and deadline + _GRACE_SECONDS - time.time()):
                await asyncio.gather(
                    *(self._work(sites, hosts, browser) for _ in range(self.batch.settings.concurrency))
                )
        await browser.close()
        self._hand_back(None)
        return
        yield

    async def _work(self, sites: Iterator[DueSite], hosts: Hosts, browser: Browser) -> None:
        for site in sites:
            if self.batch.deadline and time.time() > self.batch.deadline:
                return
            try:
                attempt = await Visit(site, SiteFetcher(hosts, site.id), browser).run()
            except Exception as error:  # No one site's pages may cost the rest of the batch.
                attempt = Attempt(site.id, now(), Outcome.UNREADABLE, site.home_url, f"{type(error).__name__}: {error}")
            self._hand_back(attempt)

    def _hand_back(self, attempt: Attempt | None) -> None:
        pickle.dump(attempt, self.results)
        self.results.flush()


def main() -> None:
    follow_parent(os.getppid())
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    batch = pickle.load(sys.stdin.buffer)
    process = AsyncCrawlerProcess(scrapy_settings(batch.settings))
    process.crawl(PolicySpider, batch=batch, results=results)
    process.start(install_signal_handlers=False)


if __name__ == "__main__":
    main()
