"""Hermes (Stamey and Rossi 2009): one policy's ambiguities, typicality and neighbours, and relations between words.

Start at `Hermes`.
"""

from policytopics.analysis.hermes.ambiguities import Ambiguity, find_ambiguities
from policytopics.analysis.hermes.analyzer import (
    CAVEAT,
    ENGLISH_ONLY,
    SHORT_WORDS,
    AnalysedPolicy,
    Analysis,
    Hermes,
    PolicyReading,
    TopicShare,
    analyze,
    reference,
    refusal,
)
from policytopics.analysis.hermes.percentiles import (
    QUANTILE_SAMPLE,
    corpus_quantiles,
    percentile_sample,
    percentiles_of,
)
from policytopics.analysis.hermes.relations import Lexicon, Relation
from policytopics.analysis.hermes.review import Review, Scores
from policytopics.analysis.hermes.sample_rates import AmbiguityRates
from policytopics.analysis.hermes.typicality import Typicality

__all__ = [
    "CAVEAT",
    "ENGLISH_ONLY",
    "QUANTILE_SAMPLE",
    "SHORT_WORDS",
    "Ambiguity",
    "AmbiguityRates",
    "AnalysedPolicy",
    "Analysis",
    "Hermes",
    "Lexicon",
    "PolicyReading",
    "Relation",
    "Review",
    "Scores",
    "TopicShare",
    "Typicality",
    "analyze",
    "corpus_quantiles",
    "find_ambiguities",
    "percentile_sample",
    "percentiles_of",
    "reference",
    "refusal",
]
