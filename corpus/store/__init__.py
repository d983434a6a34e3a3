"""The SQLite store. All of the product's SQL is here.

Start at `Store` and the `format_N.sql` files. Each other module holds the queries on one subject, and is imported
whole, so that a call reads as `sites.lookup(store, name)`.
"""

from policytopics.corpus.store.admissions import Selection
from policytopics.corpus.store.connection import Store, now
from policytopics.corpus.store.crawl_scratch import CrawlScratch, temporary_scratch
from policytopics.corpus.store.crawls import DueSite, Schedule
from policytopics.corpus.store.generations import GenerationRecord
from policytopics.corpus.store.observations import Observation, Version
from policytopics.corpus.store.search import Match
from policytopics.corpus.store.sites import ListedSite, Site

__all__ = [
    "CrawlScratch",
    "DueSite",
    "GenerationRecord",
    "ListedSite",
    "Match",
    "Observation",
    "Schedule",
    "Selection",
    "Site",
    "Store",
    "Version",
    "now",
    "temporary_scratch",
]
