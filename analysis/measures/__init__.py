"""Reading grade and vagueness. Start at `sums`, which says how a document's measures follow from its segments."""

from policytopics.analysis.measures.sums import DocumentMeasures, Measures, MeasureSums, measures_of, segment_sums
from policytopics.analysis.measures.vagueness_model import bundled_vagueness, vagueness

__all__ = [
    "DocumentMeasures",
    "MeasureSums",
    "Measures",
    "bundled_vagueness",
    "measures_of",
    "segment_sums",
    "vagueness",
]
