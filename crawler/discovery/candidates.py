"""Reads a fetched page, and says what kind of page it is."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Self

from policytopics.corpus.document import Document
from policytopics.corpus.errors import InputError, TooLargeError
from policytopics.corpus.extraction import (
    Element,
    Notice,
    ParsedPage,
    guess_notice,
    is_policy,
    join_pages,
    notice_in,
    policy_languages,
    subject_mentions,
    text_of,
)
from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.wordlists import words
from policytopics.crawler.discovery.embedded import script_redirect
from policytopics.crawler.patterns import pattern
from policytopics.crawler.replies import FetchError, Reply
from policytopics.crawler.urls import owner

# A page with fewer words may be no more than the way to a policy.
HUB_WORDS = 500
_SENTENCE_WORDS, _EMPTY_WORDS, _SHELL_WORDS = 15, 50, 250
_LEAST_WORDS, _LEAST_LINKED_WORDS = 100, 50
_SMALL_PAGE_CHARACTERS = 3000
_OUTCOMES = {
    Notice.CHALLENGE: (Outcome.BLOCKED, "a challenge page"),
    Notice.PARKED: (Outcome.PARKED, "the domain is parked or for sale, or shows a server's default page"),
    Notice.REGION: (Outcome.REGION, "the page is not shown in this region"),
    Notice.CONSENT_WALL: (Outcome.CONSENT_WALL, "the page asks for consent first"),
    Notice.MOVED: (Outcome.NOT_A_POLICY, "the page says that the policy has moved, or the service has closed"),
    Notice.MISSING: (Outcome.NOT_A_POLICY, "an error page or a sign-in form"),
    Notice.UNAVAILABLE: (Outcome.UNAVAILABLE, "the page says that it is unavailable for now"),
}


def outcome_of(notice: Notice | None) -> tuple[Outcome, str]:
    """Return the outcome, and its detail, for a page that is no policy."""
    return _OUTCOMES[notice] if notice else (Outcome.NOT_A_POLICY, "")


def notice_error(notice: Notice | None, url: str) -> FetchError:
    """Return the failure that a notice at this address amounts to."""
    outcome, detail = outcome_of(notice)
    return FetchError(outcome, url, detail)


@dataclass(frozen=True)
class Candidate:
    """One page, or the pages of one policy. What is said of markup is said of the last."""

    replies: tuple[Reply, ...]
    _parsed: tuple[ParsedPage, ...]
    _language: str

    @classmethod
    def of(cls, reply: Reply, language: str = "en") -> Self:
        return cls((reply,), (ParsedPage(reply.page, keep_tree=True),), language)

    def joined(self, other: Self) -> Self:
        return type(self)(self.replies + other.replies, self._parsed + other._parsed, self._language)

    @property
    def url(self) -> str:
        return self.replies[0].url

    @property
    def html(self) -> str:
        """The markup, which is empty for a PDF or plain text."""
        return self._parsed[-1].html

    @property
    def root(self) -> Element:
        try:
            return self._parsed[-1].root
        except InputError as error:
            raise self._unreadable(error) from None

    @property
    def title(self) -> str:
        return " ".join((self.root.findtext("head/title") or "").split())

    @cached_property
    def document(self) -> Document:
        try:
            return join_pages(self._parsed, self._language)
        except InputError as error:
            raise self._unreadable(error) from None

    @cached_property
    def verdict(self) -> bool | None:
        return is_policy(self.document)

    def is_policy(self, *, linked: bool) -> bool:
        """Whether it is a policy. Without a verdict it needs some length and, if we know its language, the subject."""
        if self.verdict is not None:
            return self.verdict
        if self.document.words < (_LEAST_LINKED_WORDS if linked else _LEAST_WORDS):
            return False
        if subject_mentions(self.document) >= (2 if linked else 3):
            return True
        # A PDF whose font shuffles the letters also looks like some unknown language.
        is_foreign = bool(self.html) and self.document.language not in policy_languages()
        return linked and is_foreign and self.document.words >= _LEAST_WORDS

    @cached_property
    def notice(self) -> Notice | None:
        return notice_in(self.document.text)

    def likely_notice(self) -> Notice | None:
        """Return the kind of a page that is no policy. A notice in a dialog or a header is not in `document`."""
        lines = filter(None, map(str.strip, self.root.itertext()))
        return self.notice or notice_in("\n".join(lines)) or guess_notice(self.document)

    def is_small(self) -> bool:
        """Whether the page has little text. That is told without extraction, which most home pages never need."""
        lengths = accumulate(len(word) + 1 for text in self.root.itertext() for word in text.split())
        return all(length <= _SMALL_PAGE_CHARACTERS for length in lengths)

    def is_parked(self, asked_url: str) -> bool:
        if owner(self.url) != owner(asked_url) and owner(self.url) in words("crawler", "links", "domain_sellers"):
            return True
        return notice_in(self.title) is Notice.PARKED or (self.is_small() and self.notice is Notice.PARKED)

    def redirect(self) -> str | None:
        """Return where the page sends a browser by itself, sooner or later."""
        reply = self.replies[-1]
        return refresh.url if (refresh := reply.refresh()) else script_redirect(self.html, reply.url)

    def has_script(self) -> bool:
        return "<script" in self.html.lower()

    def is_empty_shell(self) -> bool:
        """Whether a script has yet to fill it. A section may be one sentence, so this asks less than `needs_script`."""
        return self.document.words < _SENTENCE_WORDS and self.needs_script()

    def needs_script(self) -> bool:
        """Whether the page is an empty shell, or a template whose main part a script has yet to fill."""
        if self.document.words >= HUB_WORDS:
            return False
        html = self.html.lower()
        if pattern("policy_widget").search(html):
            return True
        if self.verdict or self.notice:
            return False
        if self.document.words < _SHELL_WORDS and pattern("needs_script").search(html):
            return True
        main = self.root.find(".//main")
        own_words = self.document.words if main is None else min(self.document.words, len(text_of(main)) // 5)
        return own_words < _EMPTY_WORDS and self.has_script()

    def _unreadable(self, error: InputError) -> FetchError:
        outcome = Outcome.TOO_LARGE if isinstance(error, TooLargeError) else Outcome.UNREADABLE
        return FetchError(outcome, self.url, str(error))
