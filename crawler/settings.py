"""What a crawl may do. docs/settings.md describes each setting, and docs/limits.md each limit."""

from dataclasses import dataclass, field

PRODUCT_TOKEN = "policytopics"
REQUESTS_PER_SITE = 50
PAGES_PER_POLICY = 24
REDIRECTS = 8
LONGEST_WAIT_SECONDS = 60
LONGEST_RETRY_AFTER_SECONDS = 365 * 24 * 3600
SECONDS_PER_SITE = 180
ROBOTS_BYTES = 512 * 1024
HEADER_BYTES = 64 * 1024
HEADERS = 2000
BROWSER_REQUESTS = 200
CONNECT_SECONDS = 10
# The wait at each of a site's other addresses, once one has timed out.
HURRIED_SECONDS = 5
# A site whose request takes this long, besides the delay, no longer counts toward `concurrency`.
STALL_SECONDS = 2


@dataclass(frozen=True)
class CrawlSettings:
    contact: str = ""
    delay: float = 1.0
    timeout: float = 30.0
    concurrency: int = 100
    allow_private: bool = False
    browser: bool = True
    hosts: dict[str, str | list[str]] = field(default_factory=dict)
    proxy: str = field(default="", repr=False)

    @property
    def most_sites(self) -> int:
        """How many sites a process may have in hand, with those that have stalled."""
        return 4 * self.concurrency

    @property
    def user_agent(self) -> str:
        from importlib.metadata import version

        contact = f"; +{self.contact}" if self.contact else ""
        return f"{PRODUCT_TOKEN}/{version('policytopics')} (privacy policy research crawler{contact})"
