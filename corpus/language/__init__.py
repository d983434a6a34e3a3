"""Sentences and their tokens, from spaCy, and the matcher of word patterns.

Start at `Language`, which reads segments into `Sentences`. Each file in `data` defines a language, and `pipeline`
builds its spaCy pipeline.
"""

from policytopics.corpus.language.detection import UNKNOWN, detect_language, english_name, has_sentences
from policytopics.corpus.language.dictionary import american_spellings, dictionary_words
from policytopics.corpus.language.inflections import inflections
from policytopics.corpus.language.language import ENGLISH, Language, language_for
from policytopics.corpus.language.matcher import Matcher, Pattern, PatternStep, Spans, parse_pattern
from policytopics.corpus.language.numbers import NUMBER_WORDS, spelt_number
from policytopics.corpus.language.sentences import SHORT_ROW, Sentence, Sentences, block_at
from policytopics.corpus.language.templates import is_prose, template_hashes
from policytopics.corpus.language.words import Words, pattern_words, words_in

__all__ = [
    "ENGLISH",
    "NUMBER_WORDS",
    "SHORT_ROW",
    "UNKNOWN",
    "Language",
    "Matcher",
    "Pattern",
    "PatternStep",
    "Sentence",
    "Sentences",
    "Spans",
    "Words",
    "american_spellings",
    "block_at",
    "detect_language",
    "dictionary_words",
    "english_name",
    "has_sentences",
    "inflections",
    "is_prose",
    "language_for",
    "parse_pattern",
    "pattern_words",
    "spelt_number",
    "template_hashes",
    "words_in",
]
