"""What a crawl batch is given, and what it hands back."""

from dataclasses import dataclass

from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.store.observations import Observation
from policytopics.corpus.store.sites import DueSite
from policytopics.crawler.settings import CrawlSettings


@dataclass(frozen=True)
class Batch:
    """No site is begun after `deadline`, in seconds since the epoch."""

    sites: list[DueSite]
    settings: CrawlSettings
    deadline: float | None = None


@dataclass(frozen=True)
class Attempt:
    """`unchanged` is the earlier observation that the server said still holds."""

    site_id: int
    time: str
    outcome: Outcome
    url: str | None = None
    detail: str = ""
    observation: Observation | None = None
    unchanged: int | None = None


class FetchError(Exception):
    def __init__(self, outcome: Outcome, url: str, detail: str, status: int | None = None) -> None:
        super().__init__(detail)
        self.outcome, self.url, self.detail, self.status = outcome, url, detail, status
