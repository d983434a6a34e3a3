"""What a crawl batch is given, and what it hands back."""

from dataclasses import dataclass

from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.store import DueSite, Observation
from policytopics.crawler.settings import CrawlSettings


@dataclass(frozen=True)
class CrawlBatch:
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
