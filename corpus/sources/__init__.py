"""Turns users' files into observations: tables, folders, web archives, site lists and OPP-115.

Start at `read_records`, which reads whatever `import` is given, and `import_records`, which stores it.
"""

from policytopics.corpus.sources.dates import parse_bound, parse_time
from policytopics.corpus.sources.encodings import checked_encoding
from policytopics.corpus.sources.identity import Origin
from policytopics.corpus.sources.importing import ImportResult, import_records
from policytopics.corpus.sources.labelled import LabelledSet, read_labelled
from policytopics.corpus.sources.list_names import ListNamer
from policytopics.corpus.sources.problems import Problem, Problems
from policytopics.corpus.sources.records import ROLES, Defaults, Record, read_page, read_records
from policytopics.corpus.sources.site_columns import SiteColumns, read_site_columns
from policytopics.corpus.sources.site_lists import listed_site, listed_sites, read_site_list
from policytopics.corpus.sources.stances import CheckedSample, read_checked_samples, read_labelled_stances
from policytopics.corpus.sources.tables import JSON_LINES, checked_roles

__all__ = [
    "JSON_LINES",
    "ROLES",
    "CheckedSample",
    "Defaults",
    "ImportResult",
    "LabelledSet",
    "ListNamer",
    "Origin",
    "Problem",
    "Problems",
    "Record",
    "SiteColumns",
    "checked_encoding",
    "checked_roles",
    "import_records",
    "listed_site",
    "listed_sites",
    "parse_bound",
    "parse_time",
    "read_checked_samples",
    "read_labelled",
    "read_labelled_stances",
    "read_page",
    "read_records",
    "read_site_columns",
    "read_site_list",
]
