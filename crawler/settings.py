"""What a crawl may do. docs/settings.md describes each setting, and docs/limits.md each limit."""

from dataclasses import dataclass, field

PRODUCT_TOKEN = "policytopics"
REQUESTS_PER_SITE = 30
PAGES_PER_POLICY = 12
REDIRECTS = 8
LONGEST_WAIT_SECONDS = 60
SECONDS_PER_SITE = 180
ROBOTS_BYTES = 512 * 1024
BROWSER_REQUESTS = 100


@dataclass(frozen=True)
class CrawlSettings:
    contact: str = ""
    delay: float = 1.0
    timeout: float = 30.0
    concurrency: int = 100
    allow_private: bool = False
    browser: bool = True
    hosts: dict[str, str] = field(default_factory=dict)

    @property
    def user_agent(self) -> str:
        from importlib.metadata import version

        contact = f"; +{self.contact}" if self.contact else ""
        return f"{PRODUCT_TOKEN}/{version('policytopics')} (privacy policy research crawler{contact})"
