"""Sentences, lemmas and stop words, from spaCy.

Start at `Language`. Each file in `data` defines one, and `pipeline` builds its spaCy pipeline.
"""

from policytopics.corpus.language.detection import ENGLISH, UNKNOWN, language_of
from policytopics.corpus.language.lemmatizer import LemmatizedSegments, lemmatize, lemmatize_segments, sentence_spans

__all__ = [
    "ENGLISH",
    "UNKNOWN",
    "LemmatizedSegments",
    "language_of",
    "lemmatize",
    "lemmatize_segments",
    "sentence_spans",
]
