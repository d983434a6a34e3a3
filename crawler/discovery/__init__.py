"""Decides where a site's policy may be, and what a fetched page turned out to be. It makes no request.

Start at `policy_links`, which ranks a page's links, and `Candidate`, which judges the page behind one.
"""

from policytopics.crawler.discovery.candidates import Candidate
from policytopics.crawler.discovery.links import find_policy_links, legal_links, policy_links
from policytopics.crawler.discovery.parts import may_have_next, next_link, part_links
from policytopics.crawler.discovery.sitemaps import sitemap_links

__all__ = [
    "Candidate",
    "find_policy_links",
    "legal_links",
    "may_have_next",
    "next_link",
    "part_links",
    "policy_links",
    "sitemap_links",
]
