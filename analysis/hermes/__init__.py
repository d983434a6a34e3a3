"""Hermes (Stamey and Rossi 2009): one policy's ambiguities, typicality and neighbours, and relations between words.

Start at `Hermes`.
"""

from policytopics.analysis.hermes.ambiguities import Ambiguity, find_ambiguities
from policytopics.analysis.hermes.analyzer import (
    CAVEAT,
    SHORT_WORDS,
    Analysis,
    Hermes,
    analyze,
    percentiles,
    reference,
    refusal,
    topic_mix,
)
from policytopics.analysis.hermes.neighbours import WordCounts
from policytopics.analysis.hermes.relations import Lexicon, Relation
from policytopics.analysis.hermes.review import corpus_scores, review_documents
from policytopics.analysis.hermes.typicality import quantiles_of

__all__ = [
    "CAVEAT",
    "SHORT_WORDS",
    "Ambiguity",
    "Analysis",
    "Hermes",
    "Lexicon",
    "Relation",
    "WordCounts",
    "analyze",
    "corpus_scores",
    "find_ambiguities",
    "percentiles",
    "quantiles_of",
    "reference",
    "refusal",
    "review_documents",
    "topic_mix",
]
