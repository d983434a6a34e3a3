"""Policies over time and beside each other: changes, trends and template families.

Start at `changes`, which ranks the differences between versions, or at `trends`.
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
    version_steps,
)
from policytopics.analysis.history.families import Family, FamilySignatures, family_numbers, find_families
from policytopics.analysis.history.panel import Panel
from policytopics.analysis.history.phrase_trends import documents_with_lemmas
from policytopics.analysis.history.trends import (
    Point,
    Series,
    Trends,
    moving_phrases,
    share_by_period,
    standing_series,
    trend_points,
)

__all__ = [
    "COSMETIC",
    "LEVELS",
    "MAJOR",
    "Change",
    "Diffs",
    "Edit",
    "Family",
    "FamilySignatures",
    "Finding",
    "Panel",
    "Point",
    "Series",
    "Trends",
    "change_between",
    "documents_with_lemmas",
    "family_numbers",
    "find_changes",
    "find_families",
    "moving_phrases",
    "rank_changes",
    "share_by_period",
    "standing_series",
    "trend_points",
    "version_steps",
]
