"""Renders the pages that need script, in the Chromium on PATH.

The browser has no network of its own: it resolves no name, and Playwright hands each of its requests to the
crawler. So the address guard, robots.txt and the limits hold for it too, on every redirect.
"""

import asyncio
import shutil
from contextlib import AsyncExitStack
from importlib.util import find_spec
from typing import Any

from policytopics.corpus.outcomes import Outcome
from policytopics.crawler import settings
from policytopics.crawler.http.fetcher import SiteFetcher
from policytopics.crawler.replies import FetchError, Reply

OFFLINE = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
)
_TABS = 3
_SPARE_SECONDS = 10


def chromium() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


class Browser:
    def __init__(self, crawl: settings.CrawlSettings) -> None:
        self._settings = crawl
        self._exit = AsyncExitStack()
        self._starting, self._tabs = asyncio.Lock(), asyncio.Semaphore(_TABS)
        self._browser: Any = None

    async def close(self) -> None:
        await self._exit.aclose()

    async def render(self, reply: Reply, fetcher: SiteFetcher) -> Reply:
        if not self._settings.browser:
            raise FetchError(Outcome.NEEDS_SCRIPT, reply.url, "the `browser` setting is off")
        if find_spec("playwright") is None or chromium() is None:
            raise FetchError(Outcome.NEEDS_SCRIPT, reply.url, "run pip install '.[browser]', and put Chromium on PATH")
        from playwright.async_api import Error

        fetcher.stalled.set()
        try:
            async with self._tabs:
                return await self._render(reply, fetcher)
        except (Error, TimeoutError) as error:
            cause = str(error).partition("\n")[0] or "it took too long"
            raise FetchError(Outcome.NEEDS_SCRIPT, reply.url, f"the browser could not show it: {cause}") from None

    async def _launched(self) -> Any:
        from playwright.async_api import async_playwright

        async with self._starting:
            if self._browser is None or not self._browser.is_connected():
                driver = await self._exit.enter_async_context(async_playwright())
                self._browser = await driver.chromium.launch(executable_path=chromium(), args=OFFLINE)
                self._exit.push_async_callback(self._browser.close)
        return self._browser

    async def _render(self, reply: Reply, fetcher: SiteFetcher) -> Reply:
        from policytopics.crawler.http.tab import Tab

        browser, seconds = await self._launched(), self._settings.timeout
        context = await browser.new_context(
            user_agent=self._settings.user_agent, locale="en-US", service_workers="block", accept_downloads=False
        )
        try:
            async with asyncio.timeout(2 * seconds + _SPARE_SECONDS):
                return await Tab(reply, fetcher.for_browser()).show(context, seconds)
        finally:
            await context.close()
