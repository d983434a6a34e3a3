"""The columns of every matrix: which words and pairs are terms, how they are counted, and their weights.

Start at `Vocabulary`.
"""

from policytopics.models.terms.matrices import Matrix, padded, unit, unit_rows, with_data
from policytopics.models.terms.usage import MAX_WORDS, TermUsage, term_names
from policytopics.models.terms.vocabulary import Vocabulary, term_words
from policytopics.models.terms.weighting import Weighting
from policytopics.models.terms.weights import TermSums

__all__ = [
    "MAX_WORDS",
    "Matrix",
    "TermSums",
    "TermUsage",
    "Vocabulary",
    "Weighting",
    "padded",
    "term_names",
    "term_words",
    "unit",
    "unit_rows",
    "with_data",
]
