"""Work that is done once for each distinct segment or document, and again when its version changes.

Start at `Stage`. The stages here read pages, tokenize and count; the analyses have theirs beside their code.
"""

from policytopics.corpus.stages.extraction import Reextraction, load_structured
from policytopics.corpus.stages.lemmatization import (
    DistinctProse,
    DocumentWordCounts,
    PipelineLemmas,
    SegmentTokens,
    stored_lemmas,
    stored_prose,
    stored_sentences,
    stored_tokens,
    stored_topic_lemmas,
)
from policytopics.corpus.stages.stage import DocumentStage, SegmentStage, Stage, packed_rows, unpacked_rows

__all__ = [
    "DistinctProse",
    "DocumentStage",
    "DocumentWordCounts",
    "PipelineLemmas",
    "Reextraction",
    "SegmentStage",
    "SegmentTokens",
    "Stage",
    "load_structured",
    "packed_rows",
    "stored_lemmas",
    "stored_prose",
    "stored_sentences",
    "stored_tokens",
    "stored_topic_lemmas",
    "unpacked_rows",
]
