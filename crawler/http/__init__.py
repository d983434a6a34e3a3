"""Makes requests safely and politely: the address guard, robots.txt, pacing and the browser.

Start at `SiteFetcher`, through which every request of a visit goes.
"""

from policytopics.crawler.http.browser import Browser
from policytopics.crawler.http.downloader import BAD_CERTIFICATE, Downloader
from policytopics.crawler.http.politeness import Hosts, OutOfBudgetError, SiteFetcher

__all__ = ["BAD_CERTIFICATE", "Browser", "Downloader", "Hosts", "OutOfBudgetError", "SiteFetcher"]
