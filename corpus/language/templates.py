"""Tells which segments are prose, and which are copies of one template."""

import zlib
from collections.abc import Set

import numpy as np

from policytopics.corpus.arrays import Flags, Ints, list_sums
from policytopics.corpus.lemmas import END_OF_SENTENCE, Lemmas

# A body needs this many everyday words, and this share of them, to be known by them alone.
_TELLING_WORDS, _TELLING_SHARE = 8, 0.4
_ODD_MULTIPLIER = 0x2545F491
_PROSE_WORDS, _PROSE_FUNCTION_SHARE, _PROSE_SENTENCE_LENGTH = 5, 0.15, 3.5


def template_hashes(bodies: Lemmas, everyday: Ints, everyday_offsets: Ints) -> Ints:
    """A hash of each body's everyday words or, where those are too few to tell it from others, of all its words.

    `everyday` has a hash for each everyday word of the bodies, and 0 in any other place.
    """
    word_hashes = np.array([zlib.crc32(word.encode()) for word in bodies.words], dtype=np.uint32)
    of_all_words = list_sums(_spread(word_hashes)[bodies.tokens], bodies.offsets)
    of_everyday_words = list_sums(_spread(everyday), everyday_offsets)
    everyday_counts = list_sums(everyday != 0, everyday_offsets)
    lengths = np.diff(bodies.offsets)
    telling = (everyday_counts >= _TELLING_WORDS) & (everyday_counts >= _TELLING_SHARE * lengths)
    return np.where(telling, of_everyday_words, of_all_words)


def _spread(hashes: Ints) -> Ints:
    """Widen 32 bits to 64, so that sums of different hashes seldom collide. Zero stays zero."""
    wide = hashes.astype(np.int64)
    spread: Ints = (wide << 31) ^ (wide * wide * _ODD_MULTIPLIER)
    return spread


def is_prose(bodies: Lemmas, function_words: Set[str]) -> Flags:
    """Sentences are rich in function words, which menus, tables of cookies and other languages lack."""
    sentences = list_sums(bodies.where(END_OF_SENTENCE), bodies.offsets)
    words = np.diff(bodies.offsets) - sentences
    function_counts = list_sums(bodies.flags(function_words.__contains__), bodies.offsets)
    prose: Flags = (
        (words >= _PROSE_WORDS)
        & (function_counts >= _PROSE_FUNCTION_SHARE * words)
        & (words >= _PROSE_SENTENCE_LENGTH * sentences)
    )
    return prose
