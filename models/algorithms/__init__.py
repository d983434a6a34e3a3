"""LSI, NMF and LDA, each of which learns from a stream in batches. Start at `TopicModel`."""

from policytopics.models.algorithms.base import TopicModel
from policytopics.models.algorithms.lda import Lda
from policytopics.models.algorithms.lsi import Lsi
from policytopics.models.algorithms.nmf import Nmf
from policytopics.models.algorithms.streams import SAMPLE_ROWS, Corpus, Stream

__all__ = ["SAMPLE_ROWS", "Corpus", "Lda", "Lsi", "Nmf", "Stream", "TopicModel"]
