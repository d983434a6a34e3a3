"""Renders the pages that need script, in the Chromium on PATH.

The browser has no network of its own: it resolves no name, and Playwright hands each of its requests to the
crawler. So the address guard, robots.txt and the limits hold for it too, on every redirect.
"""

import asyncio
import shutil
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from policytopics.corpus.document import HTML, Page
from policytopics.corpus.outcomes import Outcome
from policytopics.crawler import settings
from policytopics.crawler.http.politeness import SiteFetcher
from policytopics.crawler.replies import FetchError, Reply
from policytopics.crawler.urls import absolute

OFFLINE = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
)
_TABS = 3
_LOADED = ("document", "script", "xhr", "fetch")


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

        fetcher = replace(fetcher, requests_left=settings.BROWSER_REQUESTS, paced=False)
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
        from playwright.async_api import Error

        async def answer(route: Any) -> None:
            request = route.request
            with suppress(Error):  # The page may be gone by now.
                try:
                    found = reply if request.url == reply.url else await _fetch(request, fetcher)
                except FetchError:
                    await route.abort()
                    return
                headers = {"content-type": found.page.content_type, "access-control-allow-origin": "*"}
                await route.fulfill(status=found.status, headers=headers, body=found.page.body)

        browser = await self._launched()
        context = await browser.new_context(
            user_agent=self._settings.user_agent, locale="en-US", service_workers="block", accept_downloads=False
        )
        try:
            async with asyncio.timeout(self._settings.timeout + 5):
                await context.route("**/*", answer)
                page = await context.new_page()
                await page.goto(reply.url, wait_until="domcontentloaded")
                with suppress(Error):  # Some pages never fall quiet.
                    await page.wait_for_load_state("networkidle", timeout=self._settings.timeout * 300)
                html = await page.content()
                url = absolute(reply.url, page.url) or reply.url
        finally:
            await context.close()
        return Reply(url, 200, {}, Page(html.encode(errors="replace"), f"{HTML}; charset=utf-8"))


async def _fetch(request: Any, fetcher: SiteFetcher) -> Reply:
    url = absolute(request.url, request.url)
    if url is None or request.resource_type not in _LOADED or request.method not in ("GET", "POST"):
        raise FetchError(Outcome.NEEDS_SCRIPT, request.url, "not needed for the text")
    if request.method == "GET":
        return await fetcher.get(url)
    headers = {"Content-Type": request.headers.get("content-type", "")}
    reply = await fetcher.send(url, headers, request.post_data_buffer or b"")
    if reply.status >= 300:
        raise FetchError(Outcome.HTTP_ERROR, url, f"HTTP {reply.status}")
    return reply
