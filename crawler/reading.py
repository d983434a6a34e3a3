"""Gets one site's pages as candidates, fetched or rendered."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass

from policytopics.crawler.discovery import Candidate, readable_address
from policytopics.crawler.http import Browser, SiteFetcher
from policytopics.crawler.replies import Reply


@dataclass(frozen=True)
class PageReader:
    """Reads one site's pages. All the visits of a process share `parsing`."""

    fetcher: SiteFetcher
    browser: Browser
    parsing: asyncio.Lock
    language: str

    async def get(self, url: str, conditions: Mapping[str, Mapping[str, str]] | None = None) -> Candidate:
        return await self._in_turn(await self.fetcher.get(readable_address(url), conditions))

    async def render(self, reply: Reply) -> Candidate:
        return await self._in_turn(await self.browser.render(reply, self.fetcher))

    async def _in_turn(self, reply: Reply) -> Candidate:
        """Let one page be parsed in each round of the event loop, so that the others' requests do not time out."""
        async with self.parsing:
            await asyncio.sleep(0)
        return Candidate.of(reply, self.language)
