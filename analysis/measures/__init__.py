"""Reading grade and vagueness. Start at `sums`, which says how a document's measures follow from its segments."""

from policytopics.analysis.measures.sums import SUMS, grade_and_vagueness, segment_sums
from policytopics.analysis.measures.vagueness_model import bundled_vagueness, vagueness

__all__ = ["SUMS", "bundled_vagueness", "grade_and_vagueness", "segment_sums", "vagueness"]
