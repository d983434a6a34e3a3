"""Decides where a site's policy may be, and what a fetched page turned out to be. It makes no request.

Start at `policy_links`, which ranks a page's links, and `Candidate`, which judges the page behind one.
"""

from policytopics.crawler.discovery.candidates import HUB_WORDS, Candidate, notice_error, outcome_of
from policytopics.crawler.discovery.embedded import frames, language_choice, linked_files, readable_address
from policytopics.crawler.discovery.links import PolicyLink, find_policy_links, legal_links, policy_links
from policytopics.crawler.discovery.parts import next_link, part_links
from policytopics.crawler.discovery.sitemaps import sitemap_links
from policytopics.crawler.discovery.wording import names_general_policy, names_only_policy

__all__ = [
    "HUB_WORDS",
    "Candidate",
    "PolicyLink",
    "find_policy_links",
    "frames",
    "language_choice",
    "legal_links",
    "linked_files",
    "names_general_policy",
    "names_only_policy",
    "next_link",
    "notice_error",
    "outcome_of",
    "part_links",
    "policy_links",
    "readable_address",
    "sitemap_links",
]
