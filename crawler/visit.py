"""One site's visit: from its home page to its policy, or to the reason why not."""

from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urljoin, urlsplit

from policytopics.corpus.extraction import Notice, entries, guess_notice
from policytopics.corpus.outcomes import TRANSIENT, Outcome
from policytopics.corpus.store import DueSite, Observation, now
from policytopics.crawler.attempts import Attempt
from policytopics.crawler.discovery import (
    Candidate,
    PolicyLink,
    frames,
    language_choice,
    legal_links,
    notice_error,
    outcome_of,
    policy_links,
    sitemap_links,
)
from policytopics.crawler.following import LinkFollower, is_gone
from policytopics.crawler.home import Home, home_pages, is_home_address
from policytopics.crawler.reading import PageReader
from policytopics.crawler.replies import FetchError, OutOfBudgetError
from policytopics.crawler.urls import absolute

_CANDIDATES, _ENTRANCES, _SITEMAPS = 3, 4, 3


@dataclass
class Visit:
    site: DueSite
    reader: PageReader
    home: Home | None = None
    seen: set[str] = field(default_factory=set)
    # The first miss is the best link's, and so the one to report.
    misses: list[Attempt] = field(default_factory=list)

    async def run(self) -> Attempt:
        try:
            result = await self._search()
        except FetchError as error:
            self.misses.append(_failed(self.site, error))
            result = None
        no_link = Attempt(self.site.id, now(), Outcome.NO_LINK, self.site.home_url)
        return result or next(iter(self.misses), no_link)

    async def _search(self) -> Attempt | None:
        if self.site.policy_url:
            return await self._try(self.site.policy_url, linked=True)
        async for home in home_pages(self.site.home_url, self.reader):
            self.home = home
            if (result := await self._search_from(home)) or not home.is_bare:
                return result
        return None

    async def _search_from(self, home: Home) -> Attempt | None:
        """Look for the policy from a home page, by the cheapest ways first and with the browser last."""
        links = home.links or await self._links_behind(home)
        if result := await self._try_links(links):
            return result
        if urlsplit(self.site.home_url).path != "/" and (page := home.page()).verdict:
            return _observed(self.site, page, Outcome.FOUND)
        with suppress(OutOfBudgetError):
            async for url in self._guesses(home):
                if result := await self._try(url, linked=False):
                    return result
        return None if links else await self._try_links(await self._links_by_script(home))

    async def _links_behind(self, home: Home) -> list[PolicyLink]:
        """Return the links behind a home page that is only a redirect, a set of frames or a choice of language."""
        page = home.page()
        entrances, notice = _entrances(page), None
        if page.is_small():
            notice = page.notice or (None if entrances else guess_notice(page.document))
        if notice not in (None, Notice.MISSING, Notice.MOVED):
            if page.notice is Notice.CHALLENGE:
                raise notice_error(notice, home.url)
            self.misses.append(_failed(self.site, notice_error(notice, home.url)))
        for url in entrances:
            with suppress(FetchError):
                page = await self.reader.get(url)
                if page.is_parked(self.site.home_url):
                    self.misses.append(_failed(self.site, notice_error(Notice.PARKED, page.url)))
                elif links := policy_links(page.root, page.url):
                    return links
                else:
                    further = [url for url in _entrances(page) if url not in entrances]
                    entrances += further[: max(0, _ENTRANCES - len(entrances))]
        return []

    async def _links_by_script(self, home: Home) -> list[PolicyLink]:
        """Return the links of a page, or only of its footer, that a script builds."""
        if not home.page().has_script():
            return []
        try:
            page = await self.reader.render(home.reply)
        except FetchError as error:
            if home.page().needs_script():
                self.misses.append(_failed(self.site, error))
            return []
        return policy_links(page.root, page.url)

    async def _try_links(self, links: list[PolicyLink]) -> Attempt | None:
        """Try the best links. A notice for some readers is taken only if the site has never shown a better one."""
        last = self.site.last_fetch
        for rank, link in enumerate(links[:_CANDIDATES]):
            if link.is_special and (rank or (last and last.url != link.url)):
                continue
            if result := await self._try(link.url, linked=True):
                return result
        return None

    async def _guesses(self, home: Home) -> AsyncIterator[str]:
        if self.site.last_fetch:
            yield self.site.last_fetch.url
        # German sites must have a policy, and many of the older ones declare no language.
        language = home.page().root.get("lang", "de")[:2].lower()
        for path in entries("paths", ["en", language]):
            yield urljoin(home.url, path)
        for url in legal_links(home.page().root, home.url)[:1]:
            with suppress(FetchError):
                for link in Home.of(await self.reader.get(url)).links[:1]:
                    if not link.is_special:
                        yield link.url
        with suppress(FetchError):
            async for url in self._in_sitemaps(home):
                yield url

    async def _in_sitemaps(self, home: Home) -> AsyncIterator[str]:
        fetcher = self.reader.fetcher
        sitemaps = [*(await fetcher.rules(home.url)).sitemaps][:2] or ["/sitemap.xml", "/sitemap.txt"]
        for _ in range(_SITEMAPS):
            if not sitemaps or (sitemap := absolute(home.url, sitemaps.pop(0))) is None:
                return
            with suppress(FetchError):
                listed = sitemap_links(await fetcher.get(sitemap), home.url)
                for link in listed.policies[:2]:
                    yield link
                sitemaps[:0] = listed.sitemaps

    async def _try(self, url: str, *, linked: bool) -> Attempt | None:
        """Return what ends the visit: the policy at or behind `url`, or a notice in its place.

        A guess that fails is forgotten, unless the policy was there last time. A link that fails is reported.
        """
        if url in self.seen:
            return None
        self.seen.add(url)
        last = self.site.last_fetch
        is_expected = linked or (last is not None and url == last.url)
        try:
            attempt = await self._follow(url, is_expected)
        except FetchError as error:
            if is_expected and not (is_gone(error) or (error.outcome is Outcome.DNS and last is None)):
                # The policy is probably there. To take the next best page would look like a change.
                raise
            attempt = _failed(self.site, error)
        else:
            if attempt.outcome is Outcome.FOUND or (is_expected and attempt.outcome is not Outcome.NOT_A_POLICY):
                return attempt
        if is_expected:
            self.misses.append(attempt)
        return None

    async def _follow(self, url: str, linked: bool) -> Attempt:
        page = await self.reader.get(url, self._conditions())
        if page.replies[0].status == 304 and (last := self.site.last_fetch):
            return Attempt(self.site.id, now(), Outcome.FOUND, last.url, unchanged=last.observation)
        if page.url != url and page.is_parked(url):
            return _observed(self.site, page, *outcome_of(Notice.PARKED))
        if not self._leads_home(url, page):
            page = await LinkFollower(self.reader, linked, self.seen).whole(page)
        if self._leads_home(url, page):
            return Attempt(self.site.id, now(), Outcome.NOT_A_POLICY, url, "the link leads to the home page")
        if page.is_policy(linked=linked):
            return _observed(self.site, page, Outcome.FOUND)
        return _observed(self.site, page, *outcome_of(page.likely_notice()))

    def _leads_home(self, url: str, page: Candidate) -> bool:
        """Whether a link only leads back home. A policy may be on the home page, if that is where the link points."""
        if is_home_address(url, self.site.home_url) or (self.home and url == self.home.url):
            return False
        if is_home_address(page.url, self.site.home_url):
            return True
        return self.home is not None and not page.needs_script() and self.home.is_shown_by(page)

    def _conditions(self) -> dict[str, dict[str, str]]:
        last = self.site.last_fetch
        if last is None:
            return {}
        headers = {"If-None-Match": last.etag, "If-Modified-Since": last.last_modified}
        return {last.url: {name: value for name, value in headers.items() if value}}


def _entrances(page: Candidate) -> list[str]:
    if not page.is_small():
        return []
    ways = [page.redirect(), *frames(page.root, page.url), language_choice(page.root, page.url)]
    return [url for url in dict.fromkeys(ways) if url][:_ENTRANCES]


def _failed(site: DueSite, error: FetchError) -> Attempt:
    return Attempt(site.id, now(), error.outcome, error.url, error.detail, is_transient=error.is_transient)


def _observed(site: DueSite, page: Candidate, outcome: Outcome, detail: str = "") -> Attempt:
    """Return the attempt that saw a page. One that is no policy is kept as rejected, for the user to look at."""
    # One page's validators say nothing about the others.
    time, headers = now(), page.replies[0].headers if len(page.replies) == 1 else {}
    observation = Observation(
        site=site.name,
        url=page.url,
        time=time,
        pages=tuple((reply.url, reply.page.pack()) for reply in page.replies),
        document=page.document,
        is_policy=page.verdict,
        rejected=outcome is not Outcome.FOUND,
        etag=headers.get("etag"),
        last_modified=headers.get("last-modified"),
    )
    return Attempt(site.id, time, outcome, page.url, detail, observation, is_transient=outcome in TRANSIENT)
