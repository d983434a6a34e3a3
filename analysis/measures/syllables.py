"""Counts the words and the syllables of English tokens, for the reading grade."""

import re
from collections.abc import Sequence

import numpy as np

from policytopics.corpus.arrays import Flags, Ints, offsets_of

# Spaces around the text, so that looking a few letters back or ahead needs no check.
_MARGIN = b"   "
_CLITIC = re.compile(r"[nN]?['’]")


def _among(letters: bytes) -> Flags:
    table = np.zeros(256, dtype=bool)
    table[list(letters)] = True
    return table


_LETTER, _VOWEL = _among(b"abcdefghijklmnopqrstuvwxyz'"), _among(b"aeiouy")
_SOUNDED_BEFORE_S, _SOUNDED_BEFORE_D = _among(b"cghsxz"), _among(b"dt")


def words_and_syllables(texts: Sequence[str]) -> tuple[Ints, Ints]:
    """Count both in each token. A syllable is a run of vowels, unless it is the silent e of "share" or "shared"."""
    # The "n't" of "don't" is a token, and no further word.
    whole = ("" if _CLITIC.match(text) else text for text in texts)
    encoded = [text.replace("’", "'").encode("ascii", "ignore").lower() + b" " for text in whole]
    characters = np.frombuffer(_MARGIN + b"".join(encoded) + _MARGIN, np.uint8)
    offsets = offsets_of([len(text) for text in encoded]) + len(_MARGIN)

    def count_by_text(positions: Ints) -> Ints:
        return np.diff(np.searchsorted(positions, offsets))

    vowel_runs = _run_starts(_VOWEL[characters])
    words = count_by_text(_run_starts(_LETTER[characters]))
    return words, count_by_text(vowel_runs) - count_by_text(_silent_es(characters, vowel_runs))


def _run_starts(flags: Flags) -> Ints:
    return np.flatnonzero(flags[1:] & ~flags[:-1]) + 1


def _silent_es(characters: Ints, vowel_runs: Ints) -> Ints:
    """Return the runs of vowels that are an e which makes no syllable."""
    places = vowel_runs[characters[vowel_runs] == ord("e")]
    third_before, second_before, before, after, second_after = (characters[places + i] for i in (-3, -2, -1, 1, 2))
    silent_es_ending = (after == ord("s")) & ~_SOUNDED_BEFORE_S[before]
    silent_ed_ending = (after == ord("d")) & ~_SOUNDED_BEFORE_D[before]
    ends_word = ~_LETTER[after] | ((silent_es_ending | silent_ed_ending) & ~_LETTER[second_after])
    # The word has another vowel just before, as in "share" or "since". "The" has none, and "table" sounds its e.
    vowel_two_back = _VOWEL[second_before]
    vowel_three_back = _VOWEL[third_before] & _LETTER[second_before] & (before != ord("l"))
    silent: Ints = places[ends_word & _LETTER[before] & (vowel_two_back | vowel_three_back)]
    return silent
