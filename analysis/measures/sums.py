"""Reading grade and vagueness, as sums over segments that can be cached and added up."""

from collections.abc import Sequence

import numpy as np

from policytopics.analysis.measures.vagueness_model import bundled_vagueness
from policytopics.corpus.arrays import Floats, offsets_of
from policytopics.corpus.document import Segment
from policytopics.corpus.lemmas import Lemmas

SUMS = ("words", "syllables", "sentences", "vagueness")


def _among(letters: bytes) -> np.ndarray:
    table = np.zeros(256, dtype=bool)
    table[list(letters)] = True
    return table


_LETTER, _VOWEL = _among(b"abcdefghijklmnopqrstuvwxyz'"), _among(b"aeiouy")
_SOUNDED_BEFORE_S, _SOUNDED_BEFORE_D = _among(b"cghsxz"), _among(b"dt")


def words_and_syllables(texts: Sequence[str]) -> tuple[Floats, Floats]:
    """A syllable is a run of vowels, unless it is the silent e of "share", "shares" or "shared"."""
    encoded = [text.replace("’", "'").encode("ascii", "ignore").lower() + b" " for text in texts]
    text = np.frombuffer(b"   " + b"".join(encoded) + b"  ", np.uint8)
    letter, vowel = _LETTER[text], _VOWEL[text]
    word_starts = np.flatnonzero(letter[1:] & ~letter[:-1]) + 1
    runs = np.flatnonzero(vowel[1:] & ~vowel[:-1]) + 1
    e = runs[text[runs] == ord("e")]
    before, after = text[e - 1], text[e + 1]
    inflected = ((after == ord("s")) & ~_SOUNDED_BEFORE_S[before]) | ((after == ord("d")) & ~_SOUNDED_BEFORE_D[before])
    final = ~letter[e + 1] | (inflected & ~letter[e + 2])
    not_alone = letter[e - 1] & (vowel[e - 2] | (letter[e - 2] & vowel[e - 3] & (before != ord("l"))))
    bounds = offsets_of([len(part) for part in encoded]) + 3
    words, sounded, silent = (
        np.diff(np.searchsorted(found, bounds)) for found in (word_starts, runs, e[final & not_alone])
    )
    return words.astype(np.float32), (sounded - silent).astype(np.float32)


def segment_sums(segments: Sequence[Segment], lemmas: Lemmas) -> Floats:
    """A row of `SUMS` for each segment."""
    sentences, owners = lemmas.sentences()
    scores = bundled_vagueness().scores(sentences)
    by_sentence = (np.bincount(owners, weights, len(lemmas)) for weights in (None, scores))
    return np.column_stack([*words_and_syllables([segment.text for segment in segments]), *by_sentence])


def grade_and_vagueness(sums: Floats) -> tuple[float | None, float | None]:
    """The Flesch-Kincaid grade and the sentences' mean vagueness, from the total of some segments' `SUMS`."""
    words, syllables, sentences, total_vagueness = map(float, sums)
    if not (words and sentences):
        return None, None
    return round(0.39 * words / sentences + 11.8 * syllables / words - 15.59, 1), round(total_vagueness / sentences, 3)
