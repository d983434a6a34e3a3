"""A view for each kind of page. Start at `catalogue`, which finds the view for an address."""

from policytopics.explorer.views.analysis import analysis_page, stored_analysis_page
from policytopics.explorer.views.catalogue import corpus_pages, corpus_tables, prepare, view_at
from policytopics.explorer.views.front import front_page
from policytopics.explorer.views.history import comparison_page, history_page, history_pages
from policytopics.explorer.views.search import search_page
from policytopics.explorer.views.site import SitePage, site_views
from policytopics.explorer.views.words import lexicon_page, reference_sites_page, related_page

__all__ = [
    "SitePage",
    "analysis_page",
    "comparison_page",
    "corpus_pages",
    "corpus_tables",
    "front_page",
    "history_page",
    "history_pages",
    "lexicon_page",
    "prepare",
    "reference_sites_page",
    "related_page",
    "search_page",
    "site_views",
    "stored_analysis_page",
    "view_at",
]
