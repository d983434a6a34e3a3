"""Policies over time and beside each other: trends, comparisons, phrases, template families and copies.

Start at `panel`, which says who counts in a figure.
"""

from policytopics.analysis.trends.contrasts import SiteContrast, before_and_after, between_groups, within_sample
from policytopics.analysis.trends.copies import is_copy, is_stored, word_runs
from policytopics.analysis.trends.families import (
    Family,
    FamilySignatures,
    family_numbers,
    find_families,
    store_families,
)
from policytopics.analysis.trends.panel import Panel, Period, day_after, days_after
from policytopics.analysis.trends.phrase_trends import PhraseTrend, moving_phrases
from policytopics.analysis.trends.phrases import alternatives, documents_with_phrase
from policytopics.analysis.trends.points import MEASURE, PREVALENCE, Point, Sample, Series
from policytopics.analysis.trends.trends import (
    Trends,
    having_series,
    prevalence_series,
    share_by_period,
    standing_series,
    topic_series,
    trend_points,
)

__all__ = [
    "MEASURE",
    "PREVALENCE",
    "Family",
    "FamilySignatures",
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
    "day_after",
    "days_after",
    "documents_with_phrase",
    "family_numbers",
    "find_families",
    "having_series",
    "is_copy",
    "is_stored",
    "moving_phrases",
    "prevalence_series",
    "share_by_period",
    "standing_series",
    "store_families",
    "topic_series",
    "trend_points",
    "within_sample",
    "word_runs",
]
