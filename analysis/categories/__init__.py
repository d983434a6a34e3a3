"""The categories of Liu et al. (2016): labels for segments, vocabularies, and their alignment with topics.

Start at `CategoryModel`.
"""

from policytopics.analysis.categories.alignment import Alignment, align_topics
from policytopics.analysis.categories.evaluation import Evaluation, cross_validate
from policytopics.analysis.categories.importance import passage_importance
from policytopics.analysis.categories.labels import CategoryScores, Labels
from policytopics.analysis.categories.model import CategoryModel, bundled_categories
from policytopics.analysis.categories.training import Examples, fit_categories

__all__ = [
    "Alignment",
    "CategoryModel",
    "CategoryScores",
    "Evaluation",
    "Examples",
    "Labels",
    "align_topics",
    "bundled_categories",
    "cross_validate",
    "fit_categories",
    "passage_importance",
]
