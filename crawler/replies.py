"""What a request gives: a reply, or an error that names its outcome."""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from html import escape
from typing import NamedTuple

from w3lib.html import get_meta_refresh

from policytopics.corpus.document import Page
from policytopics.corpus.extraction import decode
from policytopics.corpus.outcomes import TRANSIENT, Outcome
from policytopics.crawler.urls import absolute

_FAILURE_SECONDS = 60
_REFRESH = re.compile(rb"refresh", re.IGNORECASE)


class Refresh(NamedTuple):
    seconds: float
    url: str


@dataclass(frozen=True)
class Reply:
    """A server's answer. Header names are in lower case."""

    url: str
    status: int
    headers: Mapping[str, str]
    page: Page

    @property
    def is_redirect(self) -> bool:
        return self.status in (301, 302, 303, 307, 308) and "location" in self.headers

    def text(self, most_bytes: int | None = None) -> str:
        """Return the body, or its beginning, in the encoding that the reply declares."""
        return decode(replace(self.page, body=self.page.body[:most_bytes]))

    def refresh(self) -> Refresh | None:
        """Return the other address to which the Refresh header, or a tag in its place, sends a browser."""
        if header := self.headers.get("refresh"):
            markup = f'<meta http-equiv="refresh" content="{escape(header)}">'
        else:
            markup = self.text() if _REFRESH.search(self.page.body) else ""
        try:
            seconds, target = get_meta_refresh(markup, self.url)
        except ValueError:
            return None
        url = absolute(self.url, target or "")
        return None if seconds is None or url is None or url == self.url else Refresh(seconds, url)


class FetchError(Exception):
    """A failure with its outcome. One that `is_transient` is likely to pass, so its site is due again soon."""

    def __init__(
        self, outcome: Outcome, url: str, detail: str, status: int | None = None, *, is_transient: bool = False
    ) -> None:
        super().__init__(detail)
        self.outcome, self.url, self.detail, self.status = outcome, url, detail, status
        self.is_transient = is_transient or outcome in TRANSIENT

    def copy(self) -> "FetchError":
        """Return a copy without the traceback, which holds on to pages."""
        return FetchError(self.outcome, self.url, self.detail, self.status, is_transient=self.is_transient)


class OutOfBudgetError(FetchError):
    """The site has had all of its requests or all of its time."""


class RecentFailures:
    """Spares the sites that need one address from each waiting for it to fail. After a minute it is tried again."""

    def __init__(self) -> None:
        self._failed: dict[str, tuple[float, FetchError]] = {}

    def forget(self, url: str) -> None:
        self._failed.pop(url, None)

    @contextmanager
    def shared(self, url: str) -> Iterator[None]:
        if url in self._failed and time.monotonic() < self._failed[url][0]:
            raise self._failed[url][1].copy()
        try:
            yield
        except FetchError as error:
            if not isinstance(error, OutOfBudgetError):
                self._failed[url] = time.monotonic() + _FAILURE_SECONDS, error.copy()
            raise
