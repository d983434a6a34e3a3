"""Tells which segments are prose, and which are copies of one template."""

import zlib
from functools import cache

import numpy as np

from policytopics.corpus.arrays import Flags, Ints, list_sums
from policytopics.corpus.language.inflections import lookup_table
from policytopics.corpus.language.rules import rules_of
from policytopics.corpus.tokens import Tokens

# A body needs this many everyday words, and this share of them, to be known by them alone.
_TELLING_WORDS, _TELLING_SHARE = 8, 0.4
_ODD_MULTIPLIER = 0x2545F491
_PROSE_WORDS, _PROSE_FUNCTION_SHARE, _PROSE_SENTENCE_LENGTH = 5, 0.15, 3.5


def template_hashes(code: str, tokens: Tokens) -> Ints:
    """Return a hash for each segment, which is the same for those that differ only in names and numbers.

    It is made of the body's everyday lower-case words or, where those are too few to tell it from others, of all.
    """
    words = tokens.in_body & (tokens.is_word | tokens.ends_sentence)
    everyday = words & tokens.text_flags(str.islower) & tokens.lemma_flags(_everyday_lemmas(code).__contains__)
    hashes = _spread(np.array([zlib.crc32(lemma.encode()) for lemma in tokens.lemmas], np.uint32))[tokens.numbers]
    everyday_counts, lengths = list_sums(everyday, tokens.offsets), list_sums(words, tokens.offsets)
    is_telling = (everyday_counts >= _TELLING_WORDS) & (everyday_counts >= _TELLING_SHARE * lengths)
    return list_sums(hashes * np.where(is_telling[tokens.rows], everyday, words), tokens.offsets)


@cache
def _everyday_lemmas(code: str) -> frozenset[str]:
    return frozenset(lookup_table(code).values()) | rules_of(code).stop_words


def _spread(hashes: Ints) -> Ints:
    """Widen 32 bits to 64, so that sums of different hashes seldom collide."""
    wide = hashes.astype(np.int64)
    spread: Ints = (wide << 31) ^ (wide * wide * _ODD_MULTIPLIER)
    return spread


def is_prose(code: str, tokens: Tokens) -> Flags:
    """Return whether each segment is rich in function words, which menus, cookie tables and other languages lack."""

    def count(flags: Flags) -> Ints:
        return list_sums(flags & tokens.in_body, tokens.offsets)

    sentences, words = count(tokens.ends_sentence), count(tokens.is_word)
    function_counts = count(tokens.lemma_flags(rules_of(code).function_words.__contains__))
    prose: Flags = (
        (words >= _PROSE_WORDS)
        & (function_counts >= _PROSE_FUNCTION_SHARE * words)
        & (words >= _PROSE_SENTENCE_LENGTH * sentences)
    )
    return prose
