"""One site's visit: from its home page to its policy, or to the reason why not."""

from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urljoin, urlsplit

from policytopics.corpus.outcomes import TRANSIENT, Outcome
from policytopics.corpus.site_names import is_ip_address
from policytopics.corpus.store import DueSite, Observation, now
from policytopics.corpus.wordlists import wordlist
from policytopics.crawler.attempts import Attempt
from policytopics.crawler.discovery import (
    Candidate,
    legal_links,
    may_have_next,
    next_link,
    part_links,
    policy_links,
    sitemap_links,
)
from policytopics.crawler.http import BAD_CERTIFICATE, Browser, OutOfBudgetError, SiteFetcher
from policytopics.crawler.replies import FetchError, Reply
from policytopics.crawler.settings import PAGES_PER_POLICY
from policytopics.crawler.urls import absolute, same_owner

_CANDIDATES = 3
_HUB_WORDS = 500
# Of the failures of a home page's addresses, the earliest here says most.
_TELLING = (Outcome.HTTP_ERROR, Outcome.TIMEOUT, Outcome.TLS, Outcome.CONNECTION, Outcome.DNS)


def home_addresses(url: str) -> list[str]:
    parts = urlsplit(url)
    hosts, schemes = [parts.netloc], dict.fromkeys((parts.scheme, "http"))
    if "." in (parts.hostname or "") and not is_ip_address(parts.hostname or ""):
        hosts.append(parts.netloc[4:] if parts.netloc.startswith("www.") else f"www.{parts.netloc}")
    return [parts._replace(scheme=scheme, netloc=host).geturl() for scheme in schemes for host in hosts]


def _is_gone(error: FetchError) -> bool:
    return error.status in (404, 410) or error.outcome is Outcome.DNS


def _is_shut(error: FetchError) -> bool:
    """A refusal that lasts. A page that is a policy by itself is not given up for what it links to."""
    return error.status in (401, 403) or error.outcome in (Outcome.ROBOTS, Outcome.NEEDS_SCRIPT)


@dataclass
class Visit:
    site: DueSite
    fetcher: SiteFetcher
    browser: Browser
    seen: set[str] = field(default_factory=set)
    # The first miss is the best link's, and so the one to report.
    misses: list[Attempt] = field(default_factory=list)

    async def run(self) -> Attempt:
        try:
            found = await self._search()
        except FetchError as error:
            self.misses.append(self._failed(error))
            found = None
        return found or next(iter(self.misses), None) or self._attempt(Outcome.NO_LINK, self.site.home_url)

    async def _search(self) -> Attempt | None:
        if self.site.policy_url:
            return await self._try(self.site.policy_url, linked=True)
        home = await self._home()
        candidates = policy_links(home.root, home.url)
        if not candidates and home.is_blocked():
            raise FetchError(Outcome.BLOCKED, home.url, "a challenge page")
        if not candidates and home.needs_script():
            try:
                home = Candidate((await self.browser.render(home.replies[0], self.fetcher),))
                candidates = policy_links(home.root, home.url)
            except FetchError as error:
                self.misses.append(self._failed(error))
        for url in candidates[:_CANDIDATES]:
            if found := await self._try(url, linked=True):
                return found
        if home.verdict and urlsplit(self.site.home_url).path != "/":
            return self._observed(home, Outcome.FOUND)
        with suppress(OutOfBudgetError):
            async for url in self._guesses(home):
                if found := await self._try(url, linked=False):
                    return found
        return None

    async def _home(self) -> Candidate:
        failures = []
        for url in home_addresses(self.site.home_url):
            try:
                return Candidate((await self.fetcher.get(url),))
            except FetchError as error:
                if error.outcome not in _TELLING:
                    raise
                failures.append(error)
        raise min(failures, key=lambda error: (error.detail != BAD_CERTIFICATE, _TELLING.index(error.outcome)))

    async def _guesses(self, home: Candidate) -> AsyncIterator[str]:
        if self.site.last_fetch:
            yield self.site.last_fetch.url
        for path in wordlist("crawler", "links")["usual_paths"]:
            yield urljoin(home.url, path)
        for url in legal_links(home.root, home.url)[:1]:
            with suppress(FetchError):
                legal = Candidate((await self.fetcher.get(url),))
                for link in policy_links(legal.root, legal.url)[:1]:
                    yield link
        with suppress(FetchError):
            sitemaps = [*(await self.fetcher.rules(home.url)).sitemaps][:2] or ["/sitemap.xml"]
            for _ in range(3):
                if not sitemaps or (sitemap := absolute(home.url, sitemaps.pop(0))) is None:
                    return
                listed = sitemap_links(await self.fetcher.get(sitemap), home.url)
                for link in listed.policies[:2]:
                    yield link
                sitemaps += listed.sitemaps

    async def _try(self, url: str, *, linked: bool) -> Attempt | None:
        """The policy at or behind `url`. A guess that fails is forgotten; a link that fails is reported."""
        if url in self.seen:
            return None
        self.seen.add(url)
        try:
            return await self._follow(url, linked)
        except FetchError as error:
            if linked and not _is_gone(error):
                # The policy is probably there. To take the next best page would look like a change.
                raise
            if linked or (self.site.last_fetch and url == self.site.last_fetch.url and error.outcome in TRANSIENT):
                self.misses.append(self._failed(error))
            return None

    async def _follow(self, url: str, linked: bool) -> Attempt | None:
        reply = await self.fetcher.get(url, self._conditions())
        if reply.status == 304 and self.site.last_fetch:
            last = self.site.last_fetch
            return Attempt(self.site.id, now(), Outcome.FOUND, last.url, unchanged=last.observation)
        self.seen.add(reply.url)
        candidate = await self._read(reply)
        if candidate.document.words < _HUB_WORDS or not candidate.is_policy(linked=linked):
            if found := await self._behind_hub(candidate, linked):
                return found
            candidate = await self._with_parts(candidate)
        candidate = await self._with_next_pages(candidate)
        if candidate.is_policy(linked=linked):
            return self._observed(candidate, Outcome.FOUND)
        if linked:
            self.misses.append(self._observed(candidate, Outcome.NOT_A_POLICY))
        return None

    async def _read(self, reply: Reply) -> Candidate:
        candidate = Candidate((reply,))
        if not candidate.verdict:
            if candidate.is_blocked():
                raise FetchError(Outcome.BLOCKED, reply.url, "a challenge page")
            if candidate.needs_script():
                return Candidate((await self.browser.render(reply, self.fetcher),))
        return candidate

    async def _behind_hub(self, hub: Candidate, linked: bool) -> Attempt | None:
        is_policy = hub.is_policy(linked=linked)
        for url in policy_links(hub.root, hub.url, named=True)[:2]:
            if url in self.seen or (is_policy and not same_owner(url, hub.url)):
                continue
            misses = len(self.misses)
            try:
                found = await self._try(url, linked=linked)
            except FetchError as error:
                if not (is_policy and _is_shut(error)):
                    raise
                found = None
            del self.misses[misses:]
            if found and not (
                is_policy and found.observation and found.observation.document.words <= hub.document.words
            ):
                return found
        return None

    async def _with_parts(self, contents: Candidate) -> Candidate:
        parts = part_links(contents.root, contents.url)
        if len(parts) < 2 or contents.document.words >= _HUB_WORDS:
            return contents
        replies = list(contents.replies)
        for url in parts:
            try:
                replies.append(await self._further_page(url, len(replies)))
            except FetchError as error:
                if not (_is_gone(error) or (contents.verdict and _is_shut(error))):
                    raise
        return Candidate(tuple(replies))

    async def _with_next_pages(self, candidate: Candidate) -> Candidate:
        while may_have_next(candidate.html):
            url = next_link(candidate.root, candidate.replies[-1].url, candidate.url, len(candidate.replies) + 1)
            if url is None or any(url == reply.url for reply in candidate.replies):
                break
            candidate = Candidate((*candidate.replies, await self._further_page(url, len(candidate.replies))))
        return candidate

    async def _further_page(self, url: str, pages_so_far: int) -> Reply:
        """A policy is whole or not stored: a lost page would read as a section that the site removed."""
        if pages_so_far >= PAGES_PER_POLICY:
            raise FetchError(Outcome.TOO_LARGE, url, f"the policy has more than {PAGES_PER_POLICY} pages")
        return (await self._read(await self.fetcher.get(url))).replies[0]

    def _conditions(self) -> dict[str, dict[str, str]]:
        last = self.site.last_fetch
        if last is None:
            return {}
        headers = {"If-None-Match": last.etag, "If-Modified-Since": last.last_modified}
        return {last.url: {name: value for name, value in headers.items() if value}}

    def _attempt(self, outcome: Outcome, url: str, detail: str = "") -> Attempt:
        return Attempt(self.site.id, now(), outcome, url, detail)

    def _failed(self, error: FetchError) -> Attempt:
        return self._attempt(error.outcome, error.url, error.detail)

    def _observed(self, candidate: Candidate, outcome: Outcome) -> Attempt:
        # One page's validators say nothing about the others.
        headers = candidate.replies[0].headers if len(candidate.replies) == 1 else {}
        observation = Observation(
            site=self.site.name,
            url=candidate.url,
            time=now(),
            pages=tuple((reply.url, reply.page.pack()) for reply in candidate.replies),
            document=candidate.document,
            is_policy=candidate.verdict,
            rejected=outcome is not Outcome.FOUND,
            etag=headers.get("etag"),
            last_modified=headers.get("last-modified"),
        )
        return Attempt(self.site.id, observation.time or "", outcome, candidate.url, observation=observation)
