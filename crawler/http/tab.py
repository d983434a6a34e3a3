"""Shows one page in the browser: answers its requests, waits until it has settled, and reads it."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any

from playwright.async_api import BrowserContext, Error, Frame, Request, Route

from policytopics.corpus.document import HTML, Page
from policytopics.corpus.outcomes import Outcome
from policytopics.crawler.http.downloader import Query
from policytopics.crawler.http.fetcher import SiteFetcher
from policytopics.crawler.patterns import pattern
from policytopics.crawler.replies import FetchError, Reply
from policytopics.crawler.urls import absolute

_SNAPSHOT = (files("policytopics.crawler") / "data" / "snapshot.js").read_text("utf-8")
_OPEN_SHADOW_ROOTS = """{
  const attach = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) { return attach.call(this, { ...options, mode: "open" }); };
}"""
_LOADED = ("document", "script", "xhr", "fetch")
_PARALLEL_REQUESTS = 6
# A page has settled when it has been quiet for this long, or for longer if it has too little text to be a policy.
_QUIET_SECONDS, _EMPTY_QUIET_SECONDS, _POLICY_CHARACTERS = 0.75, 2.5, 3000
_POLL_SECONDS = 0.25


@dataclass
class Tab:
    reply: Reply
    fetcher: SiteFetcher
    _parallel: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(_PARALLEL_REQUESTS))
    _asked: set[str] = field(default_factory=set)
    _pending: int = 0
    _failure: FetchError | None = None

    async def show(self, context: BrowserContext, seconds: float) -> Reply:
        """Return the page as it is shown. It has `seconds` to load, and as long again to settle."""
        await context.route("**/*", self._answer)
        await context.add_init_script(_OPEN_SHADOW_ROOTS)
        page = await context.new_page()
        await page.goto(self.reply.url, wait_until="domcontentloaded", timeout=1000 * seconds)
        await self._settled(page.main_frame, time.monotonic() + seconds)
        if self._failure:
            # A script sent the browser on to a page that could not be had, and it now shows an error of its own.
            raise self._failure
        html = (await _snapshot(page.main_frame))["html"]
        url = absolute(self.reply.url, page.url) or self.reply.url
        return Reply(url, 200, {}, Page(html.encode(errors="replace"), f"{HTML}; charset=utf-8"))

    async def _settled(self, frame: Frame, deadline: float) -> None:
        characters, quiet_since = 0, time.monotonic()
        while (now := time.monotonic()) < deadline:
            earlier = characters
            with suppress(Error):  # The page may be on its way to another.
                characters = (await _snapshot(frame))["characters"]
            # A clock or a counter changes the length a little.
            if self._pending or abs(characters - earlier) > 10:
                quiet_since = now
            if now - quiet_since >= (_QUIET_SECONDS if characters >= _POLICY_CHARACTERS else _EMPTY_QUIET_SECONDS):
                return
            await asyncio.sleep(_POLL_SECONDS)

    async def _answer(self, route: Route) -> None:
        # Some pages ask the same address for ever, and are not waited for.
        address = route.request.url.partition("?")[0]
        is_first = address not in self._asked
        self._asked.add(address)
        self._pending += is_first
        with suppress(Error):  # The page may be gone by now.
            try:
                found = await self._fetch(route.request)
                headers = {"content-type": found.page.content_type, "access-control-allow-origin": "*"}
                await route.fulfill(status=found.status, headers=headers, body=found.page.body)
            except FetchError as error:
                if route.request.is_navigation_request() and route.request.frame.parent_frame is None:
                    self._failure = error
                await route.abort()
            finally:
                self._pending -= is_first

    async def _fetch(self, request: Request) -> Reply:
        url = absolute(request.url, request.url)
        if url == self.reply.url and request.resource_type == "document" and request.method == "GET":
            return self.reply
        is_needed = request.resource_type in _LOADED and request.method in ("GET", "POST")
        if url is None or not is_needed or pattern("no_text").search(url.lower()):
            raise FetchError(Outcome.NEEDS_SCRIPT, request.url, "not needed for the text")
        async with self._parallel:
            if request.method == "GET":
                return await self.fetcher.get(url)
            headers = {"Content-Type": request.headers.get("content-type", "")}
            reply = await self.fetcher.send(Query(url, headers, request.post_data_buffer or b""))
        if reply.status >= 300:
            raise FetchError(Outcome.HTTP_ERROR, url, f"HTTP {reply.status}")
        return reply


async def _snapshot(frame: Frame) -> dict[str, Any]:
    """Return the frame's `html` and the number of its `characters`.

    An iframe with more text than its page is part of it.
    """
    own: dict[str, Any] = await frame.evaluate(_SNAPSHOT)
    inner = []
    for child in frame.child_frames:
        with suppress(Error, TimeoutError):  # A frame may be gone, or never load.
            async with asyncio.timeout(2):
                inner.append((await _snapshot(child), await child.frame_element()))
    longer = [
        (shown, element)
        for shown, element in inner
        if shown["characters"] >= min(own["characters"], _POLICY_CHARACTERS)
    ]
    for shown, element in longer:
        await element.evaluate("(element, html) => { element.policytopicsContent = html; }", shown["html"])
    return await frame.evaluate(_SNAPSHOT) if longer else own
