"""The SQLite store. All of the product's SQL is here.

Start at `Store` and `schema.sql`. Each other module holds the queries on one subject, and is imported
whole, so that a call reads as `sites.lookup(store, name)`.
"""

from policytopics.corpus.store.admissions import Selection
from policytopics.corpus.store.connection import Migration, Store, now
from policytopics.corpus.store.crawl_scratch import CrawlScratch, temporary_scratch
from policytopics.corpus.store.crawls import DueSite, Schedule
from policytopics.corpus.store.generations import GenerationRecord
from policytopics.corpus.store.imports import Import
from policytopics.corpus.store.memo import memoized
from policytopics.corpus.store.observations import Observation, Version
from policytopics.corpus.store.search import Match, MatchCount
from policytopics.corpus.store.search_query import SearchQuery
from policytopics.corpus.store.site_lists import ListedSite
from policytopics.corpus.store.sites import Site
from policytopics.corpus.store.spans import Span
from policytopics.corpus.store.subsets import Condition

__all__ = [
    "Condition",
    "CrawlScratch",
    "DueSite",
    "GenerationRecord",
    "Import",
    "ListedSite",
    "Match",
    "MatchCount",
    "Migration",
    "Observation",
    "Schedule",
    "SearchQuery",
    "Selection",
    "Site",
    "Span",
    "Store",
    "Version",
    "memoized",
    "now",
    "temporary_scratch",
]
