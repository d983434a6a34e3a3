"""Sentences, lemmas and stop words, from spaCy.

Start at `Language`. Each file in `data` defines one, and `pipeline` builds its spaCy pipeline.
"""

from policytopics.corpus.language.detection import UNKNOWN, detect_language, english_name, has_sentences
from policytopics.corpus.language.dictionary import american_spellings, dictionary_words
from policytopics.corpus.language.inflections import inflections
from policytopics.corpus.language.language import ENGLISH, Language, language_for
from policytopics.corpus.language.numbers import NUMBER_WORDS, spelt_number

__all__ = [
    "ENGLISH",
    "NUMBER_WORDS",
    "UNKNOWN",
    "Language",
    "american_spellings",
    "detect_language",
    "dictionary_words",
    "english_name",
    "has_sentences",
    "inflections",
    "language_for",
    "spelt_number",
]
