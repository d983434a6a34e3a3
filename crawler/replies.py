"""What a request gives: a reply, or an error that names its outcome."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from policytopics.corpus.document import Page
from policytopics.corpus.extraction import ParsedPage, decode
from policytopics.corpus.outcomes import Outcome


@dataclass(frozen=True)
class Reply:
    """Header names are in lower case."""

    url: str
    status: int
    headers: Mapping[str, str]
    page: Page

    @cached_property
    def parsed(self) -> ParsedPage:
        return ParsedPage(self.page, keep_tree=True)

    def text(self, most_bytes: int | None = None) -> str:
        """The body, or its beginning, in the encoding that the reply declares."""
        return decode(replace(self.page, body=self.page.body[:most_bytes]))


class FetchError(Exception):
    def __init__(self, outcome: Outcome, url: str, detail: str, status: int | None = None) -> None:
        super().__init__(detail)
        self.outcome, self.url, self.detail, self.status = outcome, url, detail, status
