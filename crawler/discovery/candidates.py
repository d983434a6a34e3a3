"""Reads a fetched page, and says what kind of page it is."""

import re
from dataclasses import dataclass
from functools import cached_property

from policytopics.corpus.characters import fold
from policytopics.corpus.document import Document
from policytopics.corpus.errors import InputError, TooLargeError
from policytopics.corpus.extraction import SUBJECT, Element, is_policy, join_pages
from policytopics.corpus.outcomes import Outcome
from policytopics.crawler.patterns import pattern
from policytopics.crawler.replies import FetchError, Reply

_LINK_LANGUAGES = ("de", "fr", "es", "it", "pt", "nl")
_NOTICE_WORDS = 250
_EMPTY_WORDS = 50


def unreadable(url: str, error: InputError) -> FetchError:
    return FetchError(Outcome.TOO_LARGE if isinstance(error, TooLargeError) else Outcome.UNREADABLE, url, str(error))


@dataclass(frozen=True)
class Candidate:
    """One page, or the pages of one policy."""

    replies: tuple[Reply, ...]

    @property
    def url(self) -> str:
        return self.replies[0].url

    @property
    def html(self) -> str:
        """The last page's markup; empty for a PDF or plain text."""
        return self.replies[-1].parsed.html

    @property
    def root(self) -> Element:
        try:
            return self.replies[-1].parsed.root
        except InputError as error:
            raise unreadable(self.url, error) from None

    @cached_property
    def document(self) -> Document:
        try:
            return join_pages(reply.parsed for reply in self.replies)
        except InputError as error:
            raise unreadable(self.url, error) from None

    @cached_property
    def verdict(self) -> bool | None:
        return is_policy(self.document)

    def is_policy(self, *, linked: bool) -> bool:
        """Where the classifier abstains, the text must be long and, if we know its language, on the subject."""
        if self.verdict is not None:
            return self.verdict
        text = self.document.text
        if len(text) < 800 or self.is_blocked():
            return False
        on_subject = len(SUBJECT.findall(fold(text))) >= 3
        return on_subject or (linked and self.document.language not in _LINK_LANGUAGES)

    def is_blocked(self) -> bool:
        return self.document.words < _NOTICE_WORDS and pattern("blocked").search(fold(self.document.text)) is not None

    def needs_script(self) -> bool:
        if self.document.words >= _NOTICE_WORDS or re.search(r"404|not found", self.document.text, re.IGNORECASE):
            return False
        html = self.html.lower()
        return bool(pattern("needs_script").search(html)) or (self.document.words < _EMPTY_WORDS and "<script" in html)
