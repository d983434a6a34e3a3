"""LSI, NMF and LDA, each of which learns from a stream in batches. Start at `TopicModel`."""

from policytopics.models.algorithms.base import TopicModel
from policytopics.models.algorithms.lda import Lda
from policytopics.models.algorithms.lsi import Lsi
from policytopics.models.algorithms.nmf import Nmf
from policytopics.models.algorithms.streams import SAMPLE_ROWS, Reiterable, Stream, Vector, gensim_vectors
from policytopics.models.algorithms.subtopics import Subtopics

__all__ = [
    "SAMPLE_ROWS",
    "Lda",
    "Lsi",
    "Nmf",
    "Reiterable",
    "Stream",
    "Subtopics",
    "TopicModel",
    "Vector",
    "gensim_vectors",
]
