"""Makes requests safely and politely: the address guard, TLS, robots.txt, pacing and the browser.

Start at `SiteFetcher`, through which every request of a visit goes. It takes its turn at `Hosts`, and `Downloader`
sends the request through Scrapy's middleware to the `handler`.
"""

from policytopics.crawler.http.browser import Browser
from policytopics.crawler.http.downloader import Downloader
from policytopics.crawler.http.fetcher import SiteFetcher
from policytopics.crawler.http.handler import BAD_CERTIFICATE, NO_CONNECTION, GuardedHandler
from policytopics.crawler.http.hosts import Hosts
from policytopics.crawler.http.tls import tls_context

__all__ = [
    "BAD_CERTIFICATE",
    "NO_CONNECTION",
    "Browser",
    "Downloader",
    "GuardedHandler",
    "Hosts",
    "SiteFetcher",
    "tls_context",
]
