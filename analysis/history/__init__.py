"""Policies over time and beside each other: changes, trends, comparisons, template families and copies.

Start at `changes`, which ranks the differences between versions, or at `panel`, which says who counts in a figure.
"""

from policytopics.analysis.history.changes import (
    COSMETIC,
    LEVELS,
    MAJOR,
    Change,
    Diffs,
    Edit,
    Finding,
    change_between,
    find_changes,
    rank_changes,
    stored_edits,
    unrated_edits,
    version_steps,
)
from policytopics.analysis.history.contrasts import SiteContrast, before_and_after, between_groups
from policytopics.analysis.history.copies import is_copy, is_stored, word_runs
from policytopics.analysis.history.families import (
    Family,
    FamilySignatures,
    family_numbers,
    find_families,
    store_families,
)
from policytopics.analysis.history.panel import Panel, Period, day_after, days_after
from policytopics.analysis.history.phrase_trends import PhraseTrend, moving_phrases
from policytopics.analysis.history.phrases import alternatives, documents_with_phrase
from policytopics.analysis.history.points import MEASURE, Point, Sample, Series
from policytopics.analysis.history.trends import Trends, having_series, share_by_period, standing_series, trend_points

__all__ = [
    "COSMETIC",
    "LEVELS",
    "MAJOR",
    "MEASURE",
    "Change",
    "Diffs",
    "Edit",
    "Family",
    "FamilySignatures",
    "Finding",
    "Panel",
    "Period",
    "PhraseTrend",
    "Point",
    "Sample",
    "Series",
    "SiteContrast",
    "Trends",
    "alternatives",
    "before_and_after",
    "between_groups",
    "change_between",
    "day_after",
    "days_after",
    "documents_with_phrase",
    "family_numbers",
    "find_changes",
    "find_families",
    "having_series",
    "is_copy",
    "is_stored",
    "moving_phrases",
    "rank_changes",
    "share_by_period",
    "standing_series",
    "store_families",
    "stored_edits",
    "trend_points",
    "unrated_edits",
    "version_steps",
    "word_runs",
]
