"""Work that is done once for each distinct segment or document, and again when its version changes.

Start at `Stage`. The stages here read pages, lemmatize and count; the analyses have theirs beside their code.
"""

from policytopics.corpus.stages.extraction import Reextraction
from policytopics.corpus.stages.lemmatization import (
    DistinctProse,
    DocumentWordCounts,
    PipelineLemmas,
    SegmentLemmas,
    stored_prose,
    stored_topic_lemmas,
)
from policytopics.corpus.stages.stage import DocumentStage, SegmentStage, Stage, packed_rows, unpacked_rows

__all__ = [
    "DistinctProse",
    "DocumentStage",
    "DocumentWordCounts",
    "PipelineLemmas",
    "Reextraction",
    "SegmentLemmas",
    "SegmentStage",
    "Stage",
    "packed_rows",
    "stored_prose",
    "stored_topic_lemmas",
    "unpacked_rows",
]
