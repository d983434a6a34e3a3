"""Sentences, lemmas and stop words, from spaCy.

Start at `Language`. Each file in `data` defines one, and `pipeline` builds its spaCy pipeline.
"""

from policytopics.corpus.language.detection import UNKNOWN, detect_language
from policytopics.corpus.language.language import ENGLISH, Language, language_for

__all__ = ["ENGLISH", "UNKNOWN", "Language", "detect_language", "language_for"]
