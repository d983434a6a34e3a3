"""What a crawl batch is given, and what it hands back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.store import DueSite, Observation
from policytopics.crawler.settings import CrawlSettings


@dataclass(frozen=True)
class CrawlBatch:
    """The sites that one process visits.

    No site is begun after `deadline`, in seconds since the epoch. `scratch` is the crawl's `CrawlScratch`.

    `host_waits` has the time until which each of some hosts has asked to be left alone. `language` is the
    version to keep of a policy that comes with its translations.
    """

    sites: list[DueSite]
    settings: CrawlSettings
    scratch: Path
    deadline: float | None = None
    host_waits: Mapping[str, float] = field(default_factory=dict)
    language: str = "en"


@dataclass(frozen=True)
class Attempt:
    """What came of one site's visit.

    `unchanged` is the earlier observation that the server said still holds.

    After one that `is_transient` the site is due again soon. `host_waits` are those that it was asked for.
    """

    site_id: int
    time: str
    outcome: Outcome
    url: str | None = None
    detail: str = ""
    observation: Observation | None = None
    unchanged: int | None = None
    is_transient: bool = False
    host_waits: Mapping[str, float] = field(default_factory=dict)
