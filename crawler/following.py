"""Follows one link to the whole policy: through hubs, frames and scripts, and over all of its pages."""

from dataclasses import dataclass, field

from policytopics.corpus.extraction import Notice
from policytopics.corpus.outcomes import Outcome
from policytopics.crawler.discovery import (
    HUB_WORDS,
    Candidate,
    frames,
    linked_files,
    names_general_policy,
    names_only_policy,
    next_link,
    notice_error,
    part_links,
    policy_links,
)
from policytopics.crawler.reading import PageReader
from policytopics.crawler.replies import FetchError
from policytopics.crawler.settings import PAGES_PER_POLICY
from policytopics.crawler.urls import same_owner

# What is behind these notices is not to be had today, and their links lead to other people's policies.
_FINAL_NOTICES = (Notice.CHALLENGE, Notice.PARKED, Notice.REGION, Notice.UNAVAILABLE)
# A page with fewer words may be only the first part of a policy, or, with fewer still, its introduction.
_FIRST_PART_WORDS, _INTRODUCTION_WORDS = 1000, 120
_WAYS_ON, _DEPTH = 3, 3


def is_gone(error: FetchError) -> bool:
    return error.status in (404, 410)


@dataclass
class LinkFollower:
    """Follows no address twice. `linked` says that the site itself named the first one as its policy's."""

    reader: PageReader
    linked: bool
    seen: set[str] = field(default_factory=set)

    async def whole(self, page: Candidate, depth: int = 0) -> Candidate:
        """Return the policy that `page` is, begins or leads to. If there is none, the page."""
        self.seen.add(page.url)
        if page.notice in _FINAL_NOTICES:
            return page
        found = await self._beyond(page, depth)
        if found is None and page.needs_script():
            page = await self.reader.render(page.replies[0])
            found = None if page.notice in _FINAL_NOTICES else await self._beyond(page, depth)
        return found or await self._with_next_pages(page)

    async def _beyond(self, page: Candidate, depth: int) -> Candidate | None:
        is_policy, words = page.is_policy(linked=self.linked), page.document.words
        parts = part_links(page.root, page.url) if words < _FIRST_PART_WORDS else []
        if depth < _DEPTH and (words < HUB_WORDS or not is_policy):
            for url in self._ways_on(page, parts, is_policy)[:_WAYS_ON]:
                found = await self._policy_behind(page, url, depth)
                if found and not (is_policy and found.document.words <= words):
                    return found
        if parts and (whole := await self._with_parts(page, parts)).is_policy(linked=self.linked):
            return whole
        return None

    def _ways_on(self, page: Candidate, parts: list[str], is_policy: bool) -> list[str]:
        """Return where the policy may be. Links to other companies' policies are followed only from an introduction."""
        links = policy_links(page.root, page.url)
        named = [link.url for link in links if names_only_policy(link.text)]
        if not parts:
            loosely_named = (link.url for link in links if names_general_policy(link.text))
            named += [url for url in loosely_named if not is_policy or same_owner(url, page.url)]
            named += linked_files(page.root, page.url)
        if self._stands_alone(page):
            named = [url for url in named if same_owner(url, page.url)]
        ways = [page.redirect(), *frames(page.root, page.url, only_likely=is_policy), *named]
        return [url for url in dict.fromkeys(ways) if url and url not in self.seen]

    def _stands_alone(self, page: Candidate) -> bool:
        return page.is_policy(linked=self.linked) and page.document.words >= _INTRODUCTION_WORDS

    def _can_do_without(self, page: Candidate, error: FetchError) -> bool:
        """Whether to go on without a link. A page that is a policy is not given up for one that fails every day."""
        is_lasting = not error.is_transient and error.outcome is not Outcome.TOO_LARGE
        return is_gone(error) or (is_lasting and self._stands_alone(page))

    async def _policy_behind(self, page: Candidate, url: str, depth: int) -> Candidate | None:
        self.seen.add(url)
        try:
            found = await self.whole(await self.reader.get(url), depth + 1)
            if found.notice in _FINAL_NOTICES:
                raise notice_error(found.notice, found.url)
        except FetchError as error:
            if self._can_do_without(page, error):
                return None
            raise
        return found if found.is_policy(linked=self.linked) else None

    async def _with_parts(self, contents: Candidate, parts: list[str]) -> Candidate:
        whole = contents
        for url in parts:
            try:
                whole = whole.joined(await self._further_page(url, len(whole.replies)))
            except FetchError as error:
                if not self._can_do_without(contents, error):
                    raise
        return whole

    async def _with_next_pages(self, whole: Candidate) -> Candidate:
        while url := next_link(whole.root, whole.replies[-1].url, whole.url, len(whole.replies) + 1):
            if any(url == reply.url for reply in whole.replies):
                break
            whole = whole.joined(await self._further_page(url, len(whole.replies)))
        return whole

    async def _further_page(self, url: str, pages_so_far: int) -> Candidate:
        """Fetch a further page or raise, since a lost page would read as a section that the site removed."""
        if pages_so_far >= PAGES_PER_POLICY:
            raise FetchError(Outcome.TOO_LARGE, url, f"the policy has more than {PAGES_PER_POLICY} pages")
        page = await self.reader.get(url)
        if page.notice in _FINAL_NOTICES:
            raise notice_error(page.notice, page.url)
        return await self.reader.render(page.replies[0]) if page.is_empty_shell() else page
